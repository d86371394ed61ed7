/* What holds the queue back: open loops, kith_defer_begin(), and a firm hold.
 * Letting go of the last applies the queue, and returns how that went. */
#ifndef KITHI_WORLD_HOLD_H
#define KITHI_WORLD_HOLD_H

#include "world/report.h"

/* Returns the loop's ticket; 0 if memory runs out. Tickets count up. */
uint64_t kithi_open_loop(kith_world *world, const kith_query *query);

bool kithi_loop_is_open(const kith_world *world, uint64_t ticket);

/* Closes those loops with tickets from `first` to `last` that are still open. */
kith_status kithi_close_loops(kith_world *world, uint64_t first, uint64_t last);

/* What was open before a user's function ran. */
typedef struct kithi_holds {
    uint64_t tickets;
    size_t defers;
} kithi_holds;

static inline kithi_holds kithi_holds_of(const kith_world *world) {
    return (kithi_holds){world->tickets, world->defers};
}

/* Closes whatever has been opened since. */
kith_status kithi_restore_holds(kith_world *world, kithi_holds holds);

/* Holds the queue for a system or an observer, in a way that nothing it calls can undo. */
static inline void kithi_hold_firmly(kith_world *world) {
    world->is_queueing = world->is_held_firmly = true;
}

/* Ends that hold for a system, and closes whatever has been opened since `holds`. */
kith_status kithi_release_firm_hold(kith_world *world, kithi_holds holds);

/* Ends it for the observers of a direct call, and applies what they have queued. */
void kithi_apply_reactions(kith_world *world);

/* The end of a call that changes entities, and may have set observers off if it was not queued. */
KITHI_HOT kith_status kithi_conclude_change(kith_world *world, const char *call, bool was_queued,
                                            bool succeeded) {
    if (KITHI_UNLIKELY(world->is_queueing && !was_queued)) kithi_apply_reactions(world);
    return kithi_conclude(world, call, succeeded);
}

#endif
