/* The loops that are open in a view. Each holds the queue back, and is known by a ticket. */
#ifndef KITHI_WORLD_LOOPS_H
#define KITHI_WORLD_LOOPS_H

#include "world/view.h"

/* Returns the loop's ticket; 0 if memory runs out. Tickets count up. */
uint64_t kithi_open_loop(kith_world *world, const kith_query *query);

bool kithi_loop_is_open(const kith_world *world, uint64_t ticket);

/* Forgets those loops with tickets from `first` to `last` that are still open. The queue is left
 * as it is. */
void kithi_drop_loops(kith_world *world, uint64_t first, uint64_t last);

/* What was open before a user's function ran. */
typedef struct kithi_defer_mark {
    uint64_t tickets;
    size_t defers;
} kithi_defer_mark;

static inline kithi_defer_mark kithi_mark_defers(const kith_world *world) {
    return (kithi_defer_mark){world->tickets, world->defers};
}

/* Closes whatever has been opened since. The queue is left as it is. */
void kithi_rewind_defers(kith_world *world, kithi_defer_mark mark);

/* Holds the queue for a system or an observer, in a way that nothing it calls can undo. */
static inline void kithi_force_defer(kith_world *world) {
    world->is_queueing = world->is_force_deferred = true;
}

#endif
