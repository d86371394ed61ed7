/* What the queue is going to do to an entity. kith_set() and kith_ensure() need to know. */
#ifndef KITHI_WORLD_QUEUE_PENDING_H
#define KITHI_WORLD_QUEUE_PENDING_H

#include "world/view.h"

/* Whether it may matter to a queued call when this id of a living entity is written: the call may
 * remove, overwrite or clone it, or tell an observer about the entity. When memory for finding out
 * runs out it says yes, of every entity from then on, which keeps the calls in order. */
bool kithi_queue_concerns(kith_world *world, kith_entity entity, kith_id id);

/* Whether it has a call whose entities are not known, such as a bulk call. */
bool kithi_queue_concerns_everything(kith_world *world);

/* One id of one entity, once the queue has been applied. Bulk calls, shares and links are left out.
 */
typedef struct kithi_pending_value {
    bool is_present;
    union {
        void *value;      /* the one that it will have, queued or not */
        kith_entity base; /* for pending.c alone */
    };
    kithi_clone_order *through; /* if set, `value` is an original's, which this clone will copy */
} kithi_pending_value;

/* Works out what the entity will have of an id. False if memory runs out. */
bool kithi_pending_value_of(kith_world *world, kith_entity entity, kith_id id,
                            kithi_pending_value *pending);

/* The same for the nearest of the bases that the entity will have which has the id. */
bool kithi_pending_inherited_value(kith_world *world, kith_entity entity, kith_id id,
                                   kithi_pending_value *pending);

#endif
