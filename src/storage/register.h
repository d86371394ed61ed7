/* Turns descriptors into types. */
#ifndef KITHI_STORAGE_REGISTER_H
#define KITHI_STORAGE_REGISTER_H

#include "storage/store.h"

/* Checks a user's descriptor, and makes its type or renews its namesake. NULL on failure. */
kithi_type *kithi_register_type(kithi_store *store, const kith_type_desc *desc, kithi_origin origin,
                                kithi_fault *fault);

/* Makes a type of a descriptor that is valid and resolved, with a free id. NULL on failure. */
kithi_type *kithi_define_type(kithi_store *store, const kith_type_desc *desc, kithi_origin origin,
                              kithi_fault *fault);

/* Frees a type, and drops its sparse values. Ignores NULL. */
void kithi_type_free(kithi_heap *heap, kithi_type *type);

#endif
