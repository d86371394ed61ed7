/* Checks the numbers that a caller passes as entities and ids. */
#ifndef KITHI_STORAGE_CHECK_IDS_H
#define KITHI_STORAGE_CHECK_IDS_H

#include "storage/store.h"

/* The ids that a call takes beside plain ones, as bits. */
typedef enum kithi_id_kinds {
    KITHI_PLAIN_IDS = 0,
    KITHI_EXACT_IDS = 1,     /* pairs */
    KITHI_TYPE_PATTERNS = 2, /* KITH_ANY_TYPE */
    KITHI_PATTERNS = 3       /* pairs, and every wildcard */
} kithi_id_kinds;

/* Whether a number has the form of an entity, living or dead, or is null. */
static inline bool kithi_check_handle(kith_entity entity, kithi_fault *fault) {
    return kithi_is_handle(entity) ||
           KITHI_FAIL(fault, KITHI_FAULT_NOT_AN_ENTITY, .number = entity);
}

/* Whether a number has the form of an id of these kinds, registered or not. */
bool kithi_check_id_form(kith_id id, kithi_id_kinds kinds, kithi_fault *fault);

/* Whether a well formed id's type is registered, or is KITH_ANY_TYPE. */
bool kithi_check_registered(const kithi_store *store, kith_id id, kithi_fault *fault);

bool kithi_check_id(const kithi_store *store, kith_id id, kithi_id_kinds kinds, kithi_fault *fault);

/* The type of an id that needs no more checks and knows no rules: the plain component of a
 * registered type that is not shared. Else NULL. The calls on one entity have a fast path for
 * these. */
KITHI_HOT kithi_type *kithi_simple_type(const kithi_store *store, kith_id id) {
    kithi_type *type = kithi_type_of(&store->types, id);
    return type && type->simple_id == id ? type : NULL;
}

/* The same for a quiet id: a simple one whose changes nobody observes or tracks, of a type that is
 * not symmetric. */
KITHI_HOT kithi_type *kithi_quiet_type(const kithi_store *store, kith_id id) {
    kithi_type *type = kithi_type_of(&store->types, id);
    return type && type->quiet_id == id ? type : NULL;
}

/* The same for a simple id that is not inheritable, so that a look-up ends at the entity. */
KITHI_HOT kithi_type *kithi_uninherited_type(const kithi_store *store, kith_id id) {
    kithi_type *type = kithi_type_of(&store->types, id);
    return type && type->uninherited_id == id ? type : NULL;
}

bool kithi_check_making(const kithi_type *type, const void *data, bool is_owned,
                        kithi_fault *fault);

#endif
