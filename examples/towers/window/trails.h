/* The ways that the coming enemies will take, as dots that march from their gates to the base. */
#ifndef TOWERS_TRAILS_H
#define TOWERS_TRAILS_H

#include "window/session.h"

void draw_trails(const Session *session, const Board *board, SDL_Color colour);

/* Lists the cells at which the coming enemies will enter, and returns how many there are. */
int coming_gates(const kith_world *world, int gates[MOST_GATES]);

#endif
