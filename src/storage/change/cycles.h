/* Keeps a relation acyclic: a pair closes a cycle if its target leads to its source.
 *
 * A plain search settles that, at the cost of the lesser of what lies above the target and below
 * the source. Where both are large again and again, the relation gets levels: a number for each
 * entity, which is greater than its targets'. A pair that agrees with them needs no search, and any
 * other only one among the levels between its ends.
 *
 * Levels are a cache, and decide nothing that a caller can see. Invariant: the targets of an entity
 * that has a level have lower ones. Only the check gives an entity a level, so spawns and removals
 * keep that true without knowing of it. */
#ifndef KITHI_STORAGE_CHANGE_CYCLES_H
#define KITHI_STORAGE_CHANGE_CYCLES_H

#include "storage/change/put.h"
#include "storage/relations/sources.h"

bool kithi_has_level(const kithi_store *store, const kithi_type *relation, kith_entity entity);

/* Whether a new pair needs no check: nothing leads to its source, which has no level to keep. */
KITHI_HOT bool kithi_adds_a_leaf(const kithi_store *store, const kithi_type *relation,
                                 kith_entity source, kith_entity target) {
    return source != target &&
           kithi_slot_map_get(kithi_targets_map(relation), source) == KITHI_NONE &&
           !(KITHI_UNLIKELY(store->levels) && kithi_has_level(store, relation, source));
}

/* False, with the fault, if a put of a pair would close a cycle. Every pair that a living entity
 * gains passes through this or kithi_adds_a_leaf(). It uses the store's marks. */
bool kithi_check_acyclic(kithi_store *store, const kithi_put *put, kithi_fault *fault);

/* Whether the invariant holds. */
bool kithi_levels_are_in_order(const kithi_store *store);

/* For a change that replaces the pairs or the handles. It keeps the memory. */
void kithi_forget_levels(kithi_store *store);

/* Frees the levels that no check has used since the last trim; with `now`, all. */
void kithi_trim_levels(kithi_store *store, bool now);

#endif
