/* The numbers that make the game easy or hard. */
#ifndef TOWERS_BALANCE_H
#define TOWERS_BALANCE_H

#include "game/components.h"

enum {
    FIRST_GOLD = 150,
    BASE_HEALTH = 20,
    REFUND_PERCENT = 75,
    TOP_LEVEL = 3,
    FIRST_BREAK = 20 * SECOND, /* before the first wave */
    BREAK = 12 * SECOND,       /* from a wave's last enemy to the next wave */
    WAVE_SPAN = 9 * SECOND,    /* from its first enemy to its last */
};

typedef enum { GUN_TOWER, FROST_TOWER, CANNON_TOWER, WALL_TOWER, TOWER_KINDS } TowerKind;

typedef struct {
    const char *name, *summary;
    int32_t cost;
    Render look;
    Weapon weapon; /* with no range, it has none */
} TowerPlan;

extern const TowerPlan tower_plans[TOWER_KINDS];

int32_t upgrade_cost(const Tower *tower);
int32_t refund_for(const Tower *tower);
Weapon upgraded(Weapon weapon);

typedef enum { GRUNT, RUNNER, BRUTE, BOSS, ENEMY_KINDS } EnemyKind;

typedef struct {
    const char *name;
    int32_t health; /* in the first wave */
    Enemy enemy;
    Render look;
} EnemyPlan;

extern const EnemyPlan enemy_plans[ENEMY_KINDS];

/* Waves count from 1. */
int32_t size_of_wave(int32_t wave);
int32_t gates_of_wave(int32_t wave);
int32_t health_in_wave(int32_t health, int32_t wave);
/* Who comes when `left` of the wave are yet to follow. */
EnemyKind kind_in_wave(int32_t wave, int32_t left);

#endif
