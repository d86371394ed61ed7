/* Vets the numbers that a caller passes as entities and ids. */
#ifndef KITHI_STORAGE_VET_H
#define KITHI_STORAGE_VET_H

#include "storage/store.h"

/* Whether it has the form of an entity, living or dead, or is null. */
static inline bool kithi_vet_handle(kith_entity entity, kithi_fault *fault) {
    return kithi_is_handle(entity) ||
           KITHI_FAIL(fault, KITHI_FAULT_NOT_AN_ENTITY, .number = entity);
}

/* Whether it has the form of an id, registered or not. */
bool kithi_vet_id_form(kith_id id, kithi_fault *fault);

/* The type of a plain id that a caller may use; else NULL. */
KITHI_HOT kithi_type *kithi_plain_type(const kithi_store *store, kith_id id) {
    return kithi_is_pair(id) || kithi_is_hidden(id) ? NULL : kithi_type_of(&store->types, id);
}

/* The type of an id that is well formed and registered; else NULL, with the fault. */
kithi_type *kithi_vet_id(const kithi_store *store, kith_id id, kithi_fault *fault);

/* Whether a value of the type may be copied from `data`. */
static inline bool kithi_vet_copy(const kithi_type *type, const void *data, kithi_fault *fault) {
    return !data || !kithi_is_move_only(type) ||
           KITHI_FAIL(fault, KITHI_FAULT_MOVE_ONLY, .id = type->desc.id);
}

#endif
