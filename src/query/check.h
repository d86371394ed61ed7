/* The invariants of the query caches, as code. */
#ifndef KITHI_QUERY_CHECK_H
#define KITHI_QUERY_CHECK_H

#include "query/cache.h"

/* The first invariant that does not hold; NULL if all do. */
const char *kithi_validate_queries(const kithi_store *store, const kithi_queries *queries);

#endif
