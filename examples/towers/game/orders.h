/* What a player can do between two ticks. An order that is refused changes nothing. */
#ifndef TOWERS_ORDERS_H
#define TOWERS_ORDERS_H

#include "game/balance.h"

typedef enum {
    ALLOWED,
    GAME_IS_LOST,
    TOO_DEAR,
    ON_THE_EDGE,
    CELL_IS_TAKEN,
    ENEMY_IN_THE_WAY,
    WALLS_THE_BASE_IN,
    WALLS_AN_ENEMY_IN,
    NO_TOWER_HERE,
    AT_TOP_LEVEL,
    WAVE_UNDER_WAY,
} Verdict;

/* In words for the player. */
const char *explain(Verdict verdict);

/* What build_tower() would answer. If that is ALLOWED, `after` has the routes as they would be. */
Verdict judge_site(kith_world *world, TowerKind kind, int cell, Board *after);

/* A tower with a weapon can take the place of a wall, which is sold. */
Verdict build_tower(kith_world *world, TowerKind kind, int cell);
Verdict upgrade_tower(kith_world *world, int cell);
Verdict sell_tower(kith_world *world, int cell);

/* Ends the break before the next wave, for a piece of gold for each second that was left. */
Verdict call_wave(kith_world *world);

#endif
