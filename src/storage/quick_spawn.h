/* The fast path of a spawn: one entity, like one that was spawned lately, where there is room.
 *
 * The store remembers tables by a sum of their ids, which needs no sorting. That is only a guess.
 * Finding a column for every id proves it, and that the targets are alive. */
#ifndef KITHI_STORAGE_QUICK_SPAWN_H
#define KITHI_STORAGE_QUICK_SPAWN_H

#include "storage/spawn.h"

#include <kith/entity.h>

/* For a spawn that took the general path. */
void kithi_remember_spawn(kithi_store *store, const kithi_spawn *spawn);

/* The values are a caller's, not vetted. KITH_NULL if it has done nothing. */
kith_entity kithi_try_spawn(kithi_store *store, const kith_value *values, size_t count);

#endif
