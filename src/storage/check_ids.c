#include "storage/check_ids.h"

#include <kith/query.h>

bool kithi_check_id_form(kith_id id, kithi_id_kinds kinds, kithi_fault *fault) {
    const kith_entity target = kith_id_target(id);
    const bool has_bad_target =
        target && (target < KITH_GLOBAL || (!kithi_is_handle(target) && target < KITH_ANY_OBJECT));
    if (id == KITH_NULL) return KITHI_FAIL(fault, KITHI_FAULT_NULL_ID);
    if (kith_id_type(id) == KITH_NULL)
        return KITHI_FAIL(fault, KITHI_FAULT_NOT_AN_ID, .number = id);
    if (kith_id_type(id) == KITH_BAD_PAIR || has_bad_target)
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_PAIR);
    if (!(kinds & KITHI_EXACT_IDS) && target)
        return KITHI_FAIL(fault, KITHI_FAULT_NOT_PLAIN, .id = id);
    if (!(kinds & KITHI_TYPE_PATTERNS) && kithi_is_wildcard(id))
        return KITHI_FAIL(fault, KITHI_FAULT_WILDCARD, .id = id);
    return true;
}

bool kithi_check_registered(const kithi_store *store, kith_id id, kithi_fault *fault) {
    if (kith_id_type(id) == KITH_EQUALS)
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT,
                          .text = "KITH_EQUALS is only for the id of a term");
    return kith_id_type(id) == KITH_ANY_TYPE ||
           (!kithi_is_hidden(id) && kithi_type_of(&store->types, id)) ||
           KITHI_FAIL(fault, KITHI_FAULT_UNREGISTERED, .id = id);
}

bool kithi_check_id(const kithi_store *store, kith_id id, kithi_id_kinds kinds,
                    kithi_fault *fault) {
    return kithi_check_id_form(id, kinds, fault) && kithi_check_registered(store, id, fault);
}

bool kithi_check_making(const kithi_type *type, const void *data, bool is_owned,
                        kithi_fault *fault) {
    return kithi_can_make(type, data, is_owned) ||
           KITHI_FAIL(fault, data ? KITHI_FAULT_MOVE_ONLY : KITHI_FAULT_NO_INITIAL_VALUE,
                      .id = type->desc.id);
}
