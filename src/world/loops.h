/* The runs of queries in a view, each on one of its cursors. A run that calls a user's code is an
 * open loop, which holds the queue back, and is known by a ticket. */
#ifndef KITHI_WORLD_LOOPS_H
#define KITHI_WORLD_LOOPS_H

#include "world/view.h"

/* Gives a new view a cursor, with room to list some tens of tables. False if memory runs out. */
bool kithi_reserve_first_loop(kith_world *world);

/* A cursor that no open loop has. NULL, with the fault, on failure. */
kithi_cursor *kithi_spare_cursor(kith_world *world);

bool kithi_has_loop_over(const kith_world *view, const kith_query *query);

/* What a run is for. */
typedef struct kithi_request {
    kith_query *query;
    kithi_purpose purpose;
    bool ignores_order;
    size_t effort;                          /* the most candidates to try; 0 for no limit */
    const struct kith_narrowing *narrowing; /* NULL if it is not narrowed */
} kithi_request;

/* Starts a run on the spare cursor, after bringing the query's cache and order up to date. It is
 * good until the next run starts, unless it is made a loop. NULL, with the fault, on failure. */
kithi_cursor *kithi_start_run(kith_world *world, const kithi_request *request);

/* Notes whether it was memory or effort that a run has run out of, and is false. */
KITHI_COLD bool kithi_fail_run(kith_world *world, const kithi_cursor *cursor);

/* For a run that has given its last batch. False, with the fault, if it has ended early. */
static inline bool kithi_check_run(kith_world *world, const kithi_cursor *cursor) {
    return !KITHI_UNLIKELY(kithi_cursor_has_failed(cursor)) || kithi_fail_run(world, cursor);
}

/* Makes a loop of the spare cursor, and returns its ticket. Tickets count up from 1. */
uint64_t kithi_open_loop(kith_world *world);

/* Makes the next kith_next() of each open loop call the library, which can then refuse it. */
void kithi_pause_loops(kith_world *world);

/* Closes those loops with tickets from `first` to `last` that are still open. The queue is left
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
static inline void kithi_rewind_defers(kith_world *world, kithi_defer_mark mark) {
    if (world->defers > mark.defers) world->defers = mark.defers;
    if (world->open_loops && world->tickets != mark.tickets)
        kithi_drop_loops(world, mark.tickets + 1, UINT64_MAX);
}

/* Holds the queue back for a system or an observer, in a way that nothing it calls can undo. */
static inline void kithi_force_defer(kith_world *world) {
    world->is_queueing = world->is_force_deferred = true;
}

#endif
