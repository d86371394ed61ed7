#include "game/balance.h"

/* Lengths and speeds are given in tenths of a cell, and of a cell a second. */
#define LENGTH(tenths) (TILE * (tenths) / 10)
#define SPEED(tenths) (LENGTH(tenths) / SECOND)

const TowerPlan tower_plans[TOWER_KINDS] = {
    [GUN_TOWER] = {"gun", "quick, one enemy", .cost = 20, .look = {GUN, TILE / 2, 0x6EE7A0},
                   .weapon = {.range = LENGTH(36),
                              .reload = 18,
                              .shot = {SPEED(160), {.damage = 6}}}},
    [FROST_TOWER] = {"frost", "slows a group", .cost = 30, .look = {FROST, TILE / 2, 0x7DD8FF},
                     .weapon = {.range = LENGTH(32),
                                .reload = 55,
                                .shot = {SPEED(110),
                                         {.damage = 3, .radius = LENGTH(13), .chill = 100}}}},
    [CANNON_TOWER] = {"cannon", "far, hits a group", .cost = 50,
                      .look = {CANNON, TILE / 2, 0xFFB454},
                      .weapon = {.range = LENGTH(52),
                                 .reload = 85,
                                 .shot = {SPEED(100), {.damage = 30, .radius = LENGTH(14)}}}},
    [WALL_TOWER] = {"wall", "drag to lay a maze", .cost = 2, .look = {WALL, TILE / 2, 0x7C89A6}},
};

int32_t upgrade_cost(const Tower *tower) {
    return tower->worth * 5 / 4;
}

int32_t refund_for(const Tower *tower) {
    return tower->worth * REFUND_PERCENT / 100;
}

Weapon upgraded(Weapon weapon) {
    weapon.range += LENGTH(5);
    weapon.shot.blast.damage = weapon.shot.blast.damage * 9 / 4;
    weapon.shot.blast.chill = weapon.shot.blast.chill * 3 / 2;
    return weapon;
}

const EnemyPlan enemy_plans[ENEMY_KINDS] = {
    [GRUNT] = {"grunt",
               30,
               {.speed = SPEED(18), .bounty = 7, .bite = 1},
               {ORB, LENGTH(3), 0xFF6B7A}},
    [RUNNER] = {"runner",
                17,
                {.speed = SPEED(33), .bounty = 5, .bite = 1},
                {DART, LENGTH(4), 0xFFE066}},
    [BRUTE] = {"brute",
               100,
               {.speed = SPEED(13), .bounty = 14, .bite = 2},
               {BLOCK, LENGTH(5), 0xC58BFF}},
    [BOSS] = {"boss",
              450,
              {.speed = SPEED(11), .bounty = 80, .bite = 6},
              {STAR, LENGTH(7), 0xFF5FC8}},
};

/* Waves stop growing here, far beyond any player, so that no number overflows. */
static int32_t capped(int32_t wave) {
    return wave < 99 ? wave : 99;
}

int32_t size_of_wave(int32_t wave) {
    return 5 + 2 * capped(wave);
}

int32_t gates_of_wave(int32_t wave) {
    const int32_t gates = 1 + wave / 4;
    return gates < MOST_GATES ? gates : MOST_GATES;
}

int32_t health_in_wave(int32_t health, int32_t wave) {
    const int32_t past = capped(wave) - 1;
    const int32_t percent = 100 + 20 * past + 6 * past * past + past * past * past / 5;
    return health * percent / 100;
}

EnemyKind kind_in_wave(int32_t wave, int32_t left) {
    if (wave % 5 == 0 && left < wave / 5) return BOSS;
    if (wave % 3 == 0) return left % 4 ? RUNNER : GRUNT;
    if (wave >= 4 && left % (wave % 4 ? 6 : 3) == 0) return BRUTE;
    return wave >= 7 && left % 3 == 1 ? RUNNER : GRUNT;
}
