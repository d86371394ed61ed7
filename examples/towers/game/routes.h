/* The shortest way to the base from every cell, which all enemies share. */
#ifndef TOWERS_ROUTES_H
#define TOWERS_ROUTES_H

#include "game/components.h"

/* Sets `distance` and `next` from `tower`. A diagonal step never cuts the corner of a tower, so the
 * line from any point of a cell to any point of its next is clear. */
void find_routes(Board *board);

#endif
