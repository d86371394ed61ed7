/* What holds the queue back: open loops, kith_defer_begin(), and a forced defer. Ending
 * the last applies the queue, and returns how that went. */
#ifndef KITHI_WORLD_QUEUE_DEFER_H
#define KITHI_WORLD_QUEUE_DEFER_H

#include "world/errors/report.h"
#include "world/loops.h"

/* Closes those loops with tickets from `first` to `last` that are still open. */
kith_status kithi_close_loops(kith_world *world, uint64_t first, uint64_t last);

/* Ends the forced defer of a system, and closes whatever has been opened since `mark`. */
kith_status kithi_end_forced_defer(kith_world *world, kithi_defer_mark mark);

/* Ends that of the observers of a direct call, and applies what they have queued. */
void kithi_apply_reactions(kith_world *world);

/* The end of a call that changes entities, and may have set observers off if it was not queued. */
KITHI_HOT kith_status kithi_conclude_change(kith_world *world, const char *call, bool was_queued,
                                            bool succeeded) {
    if (KITHI_UNLIKELY(world->is_queueing && !was_queued)) kithi_apply_reactions(world);
    return kithi_conclude(world, call, succeeded);
}

/* The end of a restore or a load, which raises KITH_ON_RESET if it has succeeded. */
kith_status kithi_conclude_reset(kith_world *world, const char *call, bool succeeded);

/* Ends one kith_defer_begin(), which is open. */
kith_status kithi_end_defer(kith_world *world);

/* Queues a checked call or carries it out, and reports a failure. `value` may be NULL. */
kith_status kithi_submit(kith_world *world, kithi_command *command, kithi_value *value);

#endif
