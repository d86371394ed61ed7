#include "storage/vet.h"

bool kithi_vet_id_form(kith_id id, kithi_fault *fault) {
    if (id == KITH_NULL) return KITHI_FAIL(fault, KITHI_FAULT_NULL_ID);
    if (kith_id_type(id) == KITH_BAD_PAIR) return KITHI_FAIL(fault, KITHI_FAULT_BAD_PAIR);
    if (kith_id_type(id) == KITH_NULL)
        return KITHI_FAIL(fault, KITHI_FAULT_NOT_AN_ID, .number = id);
    if (kithi_is_pair(id) || id == KITH_ANY_TYPE)
        return KITHI_FAIL(fault, KITHI_FAULT_PAIR, .id = id);
    return true;
}

kithi_type *kithi_vet_id(const kithi_store *store, kith_id id, kithi_fault *fault) {
    kithi_type *type = kithi_plain_type(store, id);
    if (!type && kithi_vet_id_form(id, fault))
        KITHI_FAIL(fault, KITHI_FAULT_UNREGISTERED, .id = id);
    return type;
}
