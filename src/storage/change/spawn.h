/* New entities, made straight in their table. Reserved and committed as in commit.h. */
#ifndef KITHI_STORAGE_CHANGE_SPAWN_H
#define KITHI_STORAGE_CHANGE_SPAWN_H

#include "storage/store.h"
#include "storage/tables/table.h"

#include <kith/entity.h>

typedef struct kithi_spawn {
    kithi_value *values; /* sorted by id; reserving may reorder those of one type */
    size_t value_count;
    uint32_t count;             /* of entities; not 0 */
    const kith_entity *claimed; /* their handles, if the queue has issued them already */
    kithi_table *table;         /* set by reserving */
} kithi_spawn;

/* Sorts the values by id. Each remembers its place in the caller's list. */
void kithi_sort_values(kithi_value *values, size_t count);

/* Finds a spawn's table, and makes room. The targets of its pairs are alive or claimed. */
bool kithi_reserve_spawn(kithi_store *store, kithi_spawn *spawn, kithi_fault *fault);

/* Returns the entities, as they lie in their table. */
const kith_entity *kithi_commit_spawn(kithi_store *store, const kithi_spawn *spawn);

/* Remembers the table of a spawn that took the general path, for kithi_try_spawn(). */
void kithi_remember_spawn(kithi_store *store, const kithi_spawn *spawn);

/* The fast path: spawns one entity like one that was spawned lately, if there is room. The values
 * are a caller's, not yet checked. `claimed` is its handle, if the queue has issued that already.
 * KITH_NULL if it has done nothing. */
kith_entity kithi_try_spawn(kithi_store *store, const kith_value *values, size_t count,
                            kith_entity claimed);

#endif
