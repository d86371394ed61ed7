/* Applies a checked change of any kind, now: for a direct call and for the queue alike. It checks
 * the rules that the change meets, reserves, and commits. One entity is a run of one.
 *
 * Entities and targets are alive. All may take from the scratch arena, which the caller rewinds. */
#ifndef KITHI_WORLD_CHANGE_APPLY_H
#define KITHI_WORLD_CHANGE_APPLY_H

#include "storage/change/run.h"
#include "storage/change/spawn.h"
#include "world/view.h"

/* The kithi_select_* functions gather entities into runs, in the scratch arena. Each is false, with
 * the fault, if memory runs out. */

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

bool kithi_put_on_runs(kith_world *world, kithi_run *runs, kithi_value *value, bool overwrites);
bool kithi_remove_from_runs(kith_world *world, kithi_run *runs, kith_id pattern);

/* Adds the entity and the id to a fault of memory, and is false. */
bool kithi_fail_reserving(kith_world *world, kith_entity entity, kith_id id);

/* Overwrites `present`, the entity's value or NULL for a tag. It tells no observer or query. */
bool kithi_apply_overwrite(kith_world *world, kith_entity entity, kithi_value *value,
                           void *present);

/* Applies any of the calls that add an id to one entity. */
bool kithi_put_on_entity(kith_world *world, kithi_call call, kith_entity entity,
                         kithi_value *value);
bool kithi_remove_from_entity(kith_world *world, kithi_call call, kith_entity entity,
                              kith_id pattern);

/* Writes the new entities to `out`, unless that is NULL. */
bool kithi_apply_spawn(kith_world *world, kithi_spawn *spawn, kith_entity *out);

#endif
