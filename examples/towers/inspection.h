/* --inspect: the game's page in a browser. */
#ifndef TOWERS_INSPECTION_H
#define TOWERS_INSPECTION_H

#include "run.h"

/* Prints the URL. False, with the reason on stderr, if there can be no inspector. */
bool inspection_begin(kith_world *world, Settings *settings);

/* Before each tick: whether to play it. It is always true without --inspect. */
bool inspection_allows_tick(const Settings *settings);

void inspection_end(const Settings *settings);

#endif
