/* The values that sets overwrite, for the observers that ask for them.
 *
 * They are kept in the scratch arena until their events are over. The queue holds them meanwhile,
 * where a longjmp cannot lose them. A set that is made before its turn leaves its old value in its
 * command instead. */
#ifndef KITHI_WORLD_EVENTS_OLD_VALUE_H
#define KITHI_WORLD_EVENTS_OLD_VALUE_H

#include "world/view.h"

static inline bool kithi_keeps_old_values(const kith_world *world, const kithi_type *type) {
    return KITHI_UNLIKELY(kithi_events_of(&kithi_store_of(world)->types, type) &
                          KITHI_WANTS_OLD_VALUES);
}

/* Moves `present` to `old`, and makes `value` in its place. `old` and `spare` are raw memory. */
void kithi_exchange_value(kithi_value *value, void *present, void *old, void *spare);

/* Raises KITH_ON_SET, as kithi_raise() does. Without an old value, the present one stands in. */
bool kithi_raise_set(kith_world *world, kith_entity entity, kith_id id, const void *old);

/* Overwrites `present`, which is not what `value` moves, and keeps the old value in the queue's
 * hands. False, with the fault, if memory runs out. */
bool kithi_overwrite_keeping(kith_world *world, kithi_value *value, void *present);

/* Takes room for this many old values of a type, and keeps none yet. False likewise. */
bool kithi_reserve_old_values(kith_world *world, kithi_type *type, size_t count);

/* Keeps one more, of a value that is about to be dropped. The type has copies or initial values. */
void kithi_keep_old_value(kithi_queue *queue, void *present);

#endif
