/* The rules that a change to relations must keep: who may be a source and a target, one target for
 * an exclusive relation, no cycle in an acyclic one, and unique names among siblings. */
#ifndef KITHI_STORAGE_CHANGE_RULES_H
#define KITHI_STORAGE_CHANGE_RULES_H

#include "storage/change/cycles.h"
#include "storage/change/put.h"
#include "storage/relations/names.h"
#include "storage/relations/sources.h"

/* KITH_GLOBAL must never die with a target. */
KITHI_HOT bool kithi_can_be_source(const kithi_type *relation, kith_entity source) {
    return !KITHI_UNLIKELY(source == KITH_GLOBAL) ||
           relation->desc.on_target_destroyed != KITH_CLEANUP_DESTROY;
}

/* A target is alive, and is an object only for a shared type. */
KITHI_HOT bool kithi_can_be_target(const kithi_store *store, const kithi_type *relation,
                                   kith_entity target) {
    const kithi_record *record = kithi_current_record(&store->entities, target);
    if (KITHI_UNLIKELY(!record)) return false;
    return !KITHI_UNLIKELY(kithi_record_table(record) <= KITHI_OBJECT_TABLE) ||
           (kithi_record_table(record) == KITHI_OBJECT_TABLE && relation->desc.shared);
}

/* Whether a change to pairs of this type may give a name other siblings. */
KITHI_HOT bool kithi_may_move_names(const kithi_store *store, kith_id type) {
    return type == KITH_CHILD_OF && store->names.count;
}

/* For the fast path: whether a new pair keeps the rules without a search or a move of a name. The
 * caller looks for a rival in an exclusive relation. */
KITHI_HOT bool kithi_rules_allow_at_once(const kithi_store *store, const kithi_type *relation,
                                         kith_entity source, kith_entity target) {
    return kithi_can_be_source(relation, source) && kithi_can_be_target(store, relation, target) &&
           (!relation->desc.acyclic || kithi_adds_a_leaf(store, relation, source, target)) &&
           !(kithi_may_move_names(store, relation->desc.id) && kithi_name_of(store, source));
}

/* The checks below are false, with the fault, if a change would break a rule. */

static inline bool kithi_rules_allow_source(const kithi_type *relation, kith_entity source,
                                            kithi_fault *fault) {
    return kithi_can_be_source(relation, source) ||
           KITHI_FAIL(fault, KITHI_FAULT_GLOBAL,
                      .text = "the source of a pair that would destroy it");
}

/* The value is a pair that is being added, whose target is alive. A symmetric pair's target is a
 * source too. */
bool kithi_rules_allow_target(const kithi_store *store, const kithi_value *value,
                              kithi_fault *fault);

/* The put is of a pair, whose target is alive. */
bool kithi_rules_allow_put(kithi_store *store, const kithi_put *put, kithi_fault *fault);

bool kithi_rules_allow_removal(kithi_store *store, const kithi_run *runs, kith_id pattern,
                               kithi_fault *fault);

#endif
