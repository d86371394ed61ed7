/* Destroys living entities, now, with all that dies with them. Where none needs care, that is
 * just them, and no memory is needed. Both may take from the scratch arena. */
#ifndef KITHI_WORLD_CHANGE_DESTROY_H
#define KITHI_WORLD_CHANGE_DESTROY_H

#include "storage/change/run.h"
#include "storage/relations/sources.h"
#include "world/events/observer.h"

/* Whether an entity's death takes other entities or tables with it, or an observer wants to know.
 */
KITHI_HOT bool kithi_death_needs_care(const kith_world *world, kith_entity entity) {
    const kithi_store *store = kithi_store_of(world);
    return (kithi_record_chain(kithi_record_of(&store->entities, entity)) &&
            kithi_has_dependants(store, entity)) ||
           (kithi_wants(world, KITH_ON_REMOVE) && kithi_would_be_missed(world, entity));
}

/* Destroys a list of entities. Repeats, and entities that die with one another, are fine. The list
 * is not in the store. */
bool kithi_destroy_entities(kith_world *world, const kith_entity *entities, size_t count);

bool kithi_destroy_runs(kith_world *world, const kithi_run *runs);

#endif
