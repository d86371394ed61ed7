/* A duel in whole numbers: two ships fire missiles that home in on each other.
 *
 * The game knows nothing of the network. All of its state is in the world, so a snapshot is all
 * that it takes to go back in time. */
#ifndef ROLLBACK_GAME_H
#define ROLLBACK_GAME_H

#include <kith/kith.h>

enum { PLAYERS = 2 };

/* The buttons that a player holds, as bits. */
enum { LEFT = 1, RIGHT = 2, FIRE = 4, ALL_BUTTONS = 7 };

typedef struct Inputs {
    uint8_t buttons[PLAYERS];
} Inputs;

kith_world *game_new(const char *name);

/* Runs one frame. */
void game_advance(kith_world *world, Inputs inputs);

#endif
