/* The invariants of what lies outside the tables, as code: sets, pools, objects and names. */
#ifndef KITHI_STORAGE_CHECK_SPARSE_H
#define KITHI_STORAGE_CHECK_SPARSE_H

#include "storage/store.h"

/* The first invariant that does not hold; NULL if all do. It adds up the slot maps' cells. */
const char *kithi_check_sparse(const kithi_store *store, size_t *cells);

#endif
