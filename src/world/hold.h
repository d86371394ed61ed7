/* What holds the queue back: open loops, and kith_defer_begin(). Letting go of the last applies
 * it, and returns how that went. */
#ifndef KITHI_WORLD_HOLD_H
#define KITHI_WORLD_HOLD_H

#include "world/view.h"

/* Returns the loop's ticket; 0 if memory runs out. Tickets count up. */
uint64_t kithi_open_loop(kith_world *world, const kith_query *query);

bool kithi_loop_is_open(const kith_world *world, uint64_t ticket);

/* Closes those loops with tickets from `first` to `last` that are still open. */
kith_status kithi_close_loops(kith_world *world, uint64_t first, uint64_t last);

#endif
