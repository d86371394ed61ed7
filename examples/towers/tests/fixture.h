/* A new game for each test, which must leave a sound world and no unexpected error. */
#ifndef TOWERS_FIXTURE_H
#define TOWERS_FIXTURE_H

#include "game/enemies.h"
#include "game/game.h"
#include "game/orders.h"

#include <criterion/criterion.h>

extern kith_world *world;
extern int errors; /* a test that provokes some takes them off again */

void open_game(void);
void close_game(void);

Match *match(void);
const Board *board(void);
Health *base_health(void);

/* Builds what must be allowed, and returns it. */
kith_entity build(TowerKind kind, int column, int row);
void play(int ticks);

#endif
