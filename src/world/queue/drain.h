/* Applies the queue. */
#ifndef KITHI_WORLD_QUEUE_DRAIN_H
#define KITHI_WORLD_QUEUE_DRAIN_H

#include "world/view.h"

/* Applies every command in order, and after each what its observers have queued. It reports every
 * failure, and returns the first of a command that no observer led to. `depth` is that of the
 * commands that are queued now.
 *
 * A command is off the queue before any callback hears of it, so after a longjmp from one another
 * drain takes up the rest. */
kith_status kithi_drain(kith_world *world, uint32_t depth);

#endif
