/* What the queue is going to do to an entity. kith_set() and kith_ensure() need to know. */
#ifndef KITHI_WORLD_FORESIGHT_H
#define KITHI_WORLD_FORESIGHT_H

#include "world/view.h"

/* Whether a queued call might remove something from the entity. When memory for finding out runs
 * out it says yes, which is always safe. */
bool kithi_queue_may_remove_from(kith_world *world, kith_entity entity);

/* The latest word of the queue on one id of one entity. Bulk calls are left out. */
typedef struct kithi_forecast {
    kith_entity entity;
    kith_id id;
    bool is_present;
    void *value; /* the queued value, if it is present and not a tag */
} kithi_forecast;

/* Sets `*forecast`, to NULL if the queue leaves the id as it is. False if memory runs out. */
bool kithi_forecast_for(kith_world *world, kith_entity entity, kith_id id,
                        const kithi_forecast **forecast);

#endif
