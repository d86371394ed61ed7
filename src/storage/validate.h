/* The invariants of the store, as code. */
#ifndef KITHI_STORAGE_VALIDATE_H
#define KITHI_STORAGE_VALIDATE_H

#include "storage/store.h"

/* Returns from a function that gives the first broken invariant, or NULL. */
#define KITHI_INVARIANT(condition, words) \
    if (!(condition)) return words

/* The first invariant that does not hold; NULL if all do. */
const char *kithi_validate_store(const kithi_store *store);

#endif
