#include "fixture.h"

#include "game/autoplayer.h"

TestSuite(fight, .init = open_game, .fini = close_game);

Test(fight, an_enemy_finds_the_way_round_a_wall_and_bites_the_base) {
    for (int column = 8; column < 22; column++) build(WALL_TOWER, column, 10);
    const kith_entity enemy = spawn_enemy(world, RUNNER, cell_of(15, 8), 1);
    for (int tick = 0; tick < 10 * SECOND && kith_alive(world, enemy); tick++) {
        cr_assert_not(board()->tower[cell_at(KITH_GET(world, enemy, Transform)->at)]);
        play(1);
    }
    cr_expect_not(kith_alive(world, enemy));
    cr_expect_eq(base_health()->now, BASE_HEALTH - 1);
    cr_expect_eq(match()->kills, 0);
}

Test(fight, a_kill_pays_its_bounty) {
    build(GUN_TOWER, 8, 6);
    const int64_t gold = match()->gold;
    spawn_enemy(world, GRUNT, cell_of(6, 6), 1);
    play(3 * SECOND);
    cr_expect_eq(match()->kills, 1);
    cr_expect_eq(match()->gold, gold + enemy_plans[GRUNT].enemy.bounty);
}

Test(fight, a_projectile_and_a_health_bar_die_with_their_enemy_but_not_the_tower) {
    const kith_entity tower = build(CANNON_TOWER, 10, 6);
    const kith_entity enemy = spawn_enemy(world, GRUNT, cell_of(6, 6), 1);
    play(2);
    kith_entity shot = KITH_NULL;
    kith_entity bar = KITH_NULL;
    cr_assert_eq(kith_target(world, tower, Targets_id), enemy);
    cr_assert_eq(kith_sources(world, enemy, Chases_id, &shot, 1), 1);
    cr_assert_eq(kith_children(world, enemy, &bar, 1), 1);

    KITH_GET_MUT(world, enemy, Health)->now = 0;
    play(1);
    cr_expect_not(kith_alive(world, shot));
    cr_expect_not(kith_alive(world, bar));
    cr_expect(kith_alive(world, tower));
    cr_expect_eq(kith_target(world, tower, Targets_id), KITH_NULL);
}

Test(fight, frost_strikes_a_group_once_and_wears_off) {
    build(FROST_TOWER, 8, 6);
    const kith_entity first = spawn_enemy(world, BRUTE, cell_of(6, 6), 1);
    const kith_entity second = spawn_enemy(world, BRUTE, cell_of(6, 6), 1);
    const kith_entity far = spawn_enemy(world, BRUTE, cell_of(1, 1), 1);
    play(SECOND / 2);
    cr_expect(kith_has(world, first, Slowed_id) && kith_has(world, second, Slowed_id));
    cr_expect_not(kith_has(world, far, Slowed_id));
    const Health *health = KITH_GET(world, first, Health);
    cr_expect_eq(health->most - health->now, tower_plans[FROST_TOWER].weapon.shot.blast.damage);
    cr_expect_eq(KITH_GET(world, first, Enemy)->pace, enemy_plans[BRUTE].enemy.speed / 2);

    sell_tower(world, cell_of(8, 6));
    play(2 * SECOND);
    cr_expect_not(kith_has(world, first, Slowed_id));
    cr_expect_eq(KITH_GET(world, first, Enemy)->pace, enemy_plans[BRUTE].enemy.speed);
}

Test(fight, a_lost_game_stands_still_until_it_is_restarted) {
    build(WALL_TOWER, 5, 5);
    play(90 * SECOND);
    cr_assert(game_is_lost(world));
    const uint64_t lost = kith_world_hash(world);
    play(SECOND);
    cr_expect_eq(build_tower(world, GUN_TOWER, cell_of(9, 9)), GAME_IS_LOST);
    cr_expect_eq(sell_tower(world, cell_of(5, 5)), GAME_IS_LOST);
    cr_expect_eq(kith_world_hash(world), lost);

    game_start(world, 2, 0);
    cr_expect_eq(base_health()->now, BASE_HEALTH);
    cr_expect_eq(match()->gold, FIRST_GOLD);
    cr_expect_eq(count_enemies(world), 0);
    cr_expect_not(board()->tower[cell_of(5, 5)]);
    play(FIRST_BREAK);
    cr_expect_eq(count_enemies(world), 1);
}

Test(fight, the_scripted_player_lasts_four_to_eight_minutes) {
    cr_assert_eq(autoplay(world, (uint64_t)8 * 60 * SECOND), KITH_OK);
    cr_expect(game_is_lost(world));
    cr_expect_gt(match()->tick / SECOND / 60, 3);
}
