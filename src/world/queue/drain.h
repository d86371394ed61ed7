/* Applies the queue. */
#ifndef KITHI_WORLD_QUEUE_DRAIN_H
#define KITHI_WORLD_QUEUE_DRAIN_H

#include "storage/store.h"
#include "world/command.h"
#include "world/view.h"

/* A loop tends to queue the same move for one entity after another. The drain applies such a streak
 * a column at a time, with the result of the single calls. */

/* `b` may be NULL. */
KITHI_HOT bool kithi_are_alike(const kithi_command *a, const kithi_command *b) {
    return b && a->call == b->call && a->id == b->id;
}

/* `first` adds or removes a quiet id of a table type, on an entity of `from`. Returns the command
 * after the streak; `first` itself if it has done nothing. It needs no memory. */
kithi_command *kithi_coalesce(kithi_store *store, kithi_command *first, kithi_table *from);

/* An observer's calls come before the rest of the queue, yet they may name an entity whose spawn is
 * in that rest. Such a call waits for the spawn: the entity has not died. */

/* Moves the first command that is due behind a spawn that it needs. False if it needs none. */
bool kithi_postpone_first(const kithi_store *store, kithi_queue *queue);

/* Applies every command in order, and after each what its observers have queued. It reports every
 * failure, and returns the first of a command that no observer led to. `depth` is that of the
 * commands that are queued now.
 *
 * A command is off the queue before any callback hears of it, so after a longjmp from one another
 * drain takes up the rest. */
kith_status kithi_drain(kith_world *world, uint32_t depth);

#endif
