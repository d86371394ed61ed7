#include "fixture.h"

TestSuite(orders, .init = open_game, .fini = close_game);

static void expect_refusal(TowerKind kind, int cell, Verdict verdict) {
    const uint64_t before = kith_world_hash(world);
    cr_expect_eq(build_tower(world, kind, cell), verdict, "expected: %s", explain(verdict));
    cr_expect_eq(kith_world_hash(world), before);
}

Test(orders, a_tower_costs_gold_and_a_sale_refunds_three_quarters) {
    const kith_entity tower = build(GUN_TOWER, 5, 5);
    cr_expect_eq(match()->gold, FIRST_GOLD - 20);
    cr_expect_eq(board()->distance[cell_of(5, 5)], NO_ROUTE);

    cr_expect_eq(sell_tower(world, cell_of(5, 5)), ALLOWED);
    cr_expect_eq(match()->gold, FIRST_GOLD - 20 + 15);
    cr_expect_not(kith_alive(world, tower));
    cr_expect_neq(board()->distance[cell_of(5, 5)], NO_ROUTE);
    cr_expect_eq(sell_tower(world, cell_of(5, 5)), NO_TOWER_HERE);
}

Test(orders, the_last_piece_of_gold_can_be_spent_but_no_more) {
    match()->gold = 19;
    expect_refusal(GUN_TOWER, cell_of(5, 5), TOO_DEAR);
    match()->gold = 20;
    build(GUN_TOWER, 5, 5);
    cr_expect_eq(upgrade_tower(world, cell_of(5, 5)), TOO_DEAR);
    cr_expect_eq(match()->gold, 0);
}

Test(orders, upgrades_strengthen_a_tower_and_count_in_its_refund) {
    const kith_entity tower = build(GUN_TOWER, 5, 5);
    cr_expect_eq(upgrade_tower(world, cell_of(5, 5)), ALLOWED);
    cr_expect_eq(upgrade_tower(world, cell_of(5, 5)), ALLOWED);
    cr_expect_eq(upgrade_tower(world, cell_of(5, 5)), AT_TOP_LEVEL);
    cr_expect_gt(KITH_GET(world, tower, Weapon)->shot.blast.damage,
                 tower_plans[GUN_TOWER].weapon.shot.blast.damage);

    const int64_t spent = FIRST_GOLD - match()->gold;
    cr_expect_eq(spent, 20 + 25 + 56);
    sell_tower(world, cell_of(5, 5));
    cr_expect_eq(match()->gold, FIRST_GOLD - spent + spent * 3 / 4);
}

Test(orders, only_a_wall_can_be_built_over) {
    const kith_entity wall = build(WALL_TOWER, 5, 5);
    expect_refusal(WALL_TOWER, cell_of(5, 5), CELL_IS_TAKEN);
    build(GUN_TOWER, 5, 5);
    cr_expect_not(kith_alive(world, wall));
    cr_expect_eq(match()->gold, FIRST_GOLD - 2 + 1 - 20);
    expect_refusal(CANNON_TOWER, cell_of(5, 5), CELL_IS_TAKEN);
    expect_refusal(GUN_TOWER, cell_of(14, 15), CELL_IS_TAKEN);
    expect_refusal(GUN_TOWER, cell_of(GRID - 1, 7), ON_THE_EDGE);
}

Test(orders, the_base_cannot_be_walled_in_even_with_open_corners) {
    for (int i = 14; i <= 15; i++) {
        build(WALL_TOWER, i, 13);
        build(WALL_TOWER, i, 16);
        build(WALL_TOWER, 13, i);
    }
    build(WALL_TOWER, 16, 14);
    expect_refusal(WALL_TOWER, cell_of(16, 15), WALLS_THE_BASE_IN);
}

Test(orders, an_enemy_cannot_be_built_on_or_walled_in_but_an_empty_cell_can) {
    const kith_entity enemy = spawn_enemy(world, GRUNT, cell_of(5, 5), 1);
    expect_refusal(WALL_TOWER, cell_of(5, 5), ENEMY_IN_THE_WAY);
    build(WALL_TOWER, 4, 5);
    build(WALL_TOWER, 6, 5);
    build(WALL_TOWER, 5, 4);
    expect_refusal(WALL_TOWER, cell_of(5, 6), WALLS_AN_ENEMY_IN);
    kith_destroy(world, enemy);
    build(WALL_TOWER, 5, 6);
}

Test(orders, a_wave_that_is_called_early_pays_for_the_time_once) {
    cr_expect_eq(call_wave(world), ALLOWED);
    cr_expect_eq(call_wave(world), ALLOWED);
    cr_expect_eq(match()->gold, FIRST_GOLD + FIRST_BREAK / SECOND);
    play(1);
    cr_expect_eq(count_enemies(world), 1);
    cr_expect_eq(call_wave(world), WAVE_UNDER_WAY);
}
