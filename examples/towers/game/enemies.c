#include "game/enemies.h"

#include "game/dice.h"

static void make_prefab(kith_world *world, const EnemyPlan *plan) {
    const kith_entity prefab = kith_create(world);
    kith_set_name(world, prefab, plan->name);
    kith_add(world, prefab, Transform_id, NULL);
    kith_add(world, prefab, Enemy_id, &plan->enemy);
    kith_add(world, prefab, Render_id, &plan->look);
    KITH_ADD(world, prefab, Health, {plan->health, plan->health});

    const kith_entity bar = kith_create(world);
    KITH_ADD(world, bar, HealthBar, {.lift = plan->look.radius + TILE / 5});
    kith_set_parent(world, bar, prefab);
    kith_make_prefab(world, prefab);
}

void make_enemy_prefabs(kith_world *world) {
    for (int kind = 0; kind < ENEMY_KINDS; kind++) make_prefab(world, &enemy_plans[kind]);
}

kith_entity spawn_enemy(kith_world *world, EnemyKind kind, int cell, int32_t wave) {
    const EnemyPlan *plan = &enemy_plans[kind];
    uint64_t *dice = &KITH_GET_MUT(world, KITH_GLOBAL, Match)->dice;
    Enemy walker = plan->enemy;
    walker.pace = walker.speed;
    walker.lane.x = roll(dice, TILE / 2) - TILE / 4;
    walker.lane.y = roll(dice, TILE / 2) - TILE / 4;
    const int32_t health = health_in_wave(plan->health, wave);

    const kith_entity enemy = kith_clone(world, kith_find(world, plan->name));
    kith_set(world, enemy, Enemy_id, &walker);
    KITH_SET(world, enemy, Transform, {.at = plus(centre_of(cell), walker.lane)});
    KITH_SET(world, enemy, Health, {health, health});
    return enemy;
}

kith_query *new_enemy_query(kith_world *world) {
    return KITH_QUERY(world, KITH_IN(Transform), KITH_HAS(Enemy));
}

uint16_t roll_gate(uint64_t *dice) {
    const int along = roll(dice, GRID);
    const int across = roll(dice, 2) * (GRID - 1);
    return (uint16_t)(roll(dice, 2) ? cell_of(along, across) : cell_of(across, along));
}
