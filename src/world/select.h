/* Gathers entities into runs, in the scratch arena, for a change to all of them. Each is false,
 * with the fault, if memory runs out. */
#ifndef KITHI_WORLD_SELECT_H
#define KITHI_WORLD_SELECT_H

#include "storage/run.h"
#include "world/view.h"

/* The matches of a query, each once, in its order. */
bool kithi_select_matches(kith_world *world, kith_query *query, kithi_run **runs);

/* A living entity and its descendants. */
bool kithi_select_tree(kith_world *world, kith_entity root, kithi_run **runs);

/* One living entity, which needs no memory. The run points at `*entity`. */
static inline kithi_run kithi_select_one(const kith_world *world, const kith_entity *entity) {
    const kithi_store *store = kithi_store_of(world);
    return (kithi_run){.table = kithi_table_of(store, kithi_record_of(&store->entities, *entity)),
                       .entities = entity,
                       .count = 1};
}

#endif
