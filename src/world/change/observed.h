/* The fast paths of storage/change/fast_path.h, for the simple ids that are observed or tracked:
 * the same changes, with their events. Each is a try, for a call that is not queued. Transitions
 * and old values need memory, and are left to the general path. */
#ifndef KITHI_WORLD_CHANGE_OBSERVED_H
#define KITHI_WORLD_CHANGE_OBSERVED_H

#include "world/view.h"

typedef enum kithi_try {
    KITHI_NOT_TRIED, /* nothing has happened, and the general path takes the call */
    KITHI_DONE,
    KITHI_CUT_SHORT /* by kith_unwind(), with the fault */
} kithi_try;

/* Each takes any numbers. */

kithi_try kithi_try_observed_put(kith_world *world, kithi_call call, kith_entity entity, kith_id id,
                                 const void *data, bool is_owned);
kithi_try kithi_try_observed_remove(kith_world *world, kith_entity entity, kith_id id);

/* It takes an entity that is no target, so that nothing else dies or changes with it. */
kithi_try kithi_try_observed_destroy(kith_world *world, kith_entity entity);

#endif
