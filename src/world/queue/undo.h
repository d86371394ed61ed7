/* The undo log, by which a set is seen at once and still keeps its turn.
 *
 * Where a queued call concerns a value, a set overwrites it now, and is queued with the old value.
 * Before the queue is applied those sets are undone, latest first. Each command then has the value
 * that its set left, with whatever was written to it through pointers, and is an ordinary set. */
#ifndef KITHI_WORLD_QUEUE_UNDO_H
#define KITHI_WORLD_QUEUE_UNDO_H

#include "world/view.h"

/* Overwrites `present`, which is the entity's value or NULL for a tag, and queues the call. False,
 * with the fault and nothing changed, if memory runs out. */
bool kithi_set_undoably(kith_world *world, kithi_call call, kith_entity entity, kithi_value *value,
                        void *present);

/* Undoes the sets in the log, and empties it. */
void kithi_undo_sets(kith_world *world);

#endif
