/* The life of a world's queries: making, caching, freeing and validating them. */
#ifndef KITHI_QUERY_REGISTRY_H
#define KITHI_QUERY_REGISTRY_H

#include "query/order/order.h"

void kithi_queries_init(kithi_queries *queries);
void kithi_queries_free(kithi_store *store, kithi_queries *queries);

/* NULL, with the fault, on failure. One that `is_kept` gets its cache at once. */
kith_query *kithi_query_new(kithi_store *store, kithi_queries *queries, const kith_query_desc *desc,
                            bool is_kept, kithi_fault *fault);

void kithi_query_free(kithi_store *store, kithi_queries *queries, kith_query *query);

/* Frees the queries that have waited in `freed`. */
void kithi_queries_bury(kithi_store *store, kithi_queries *queries);

/* Counts a use of a query that has no cache. The second builds one, if there is memory for it. */
void kithi_want_cache(kithi_store *store, kithi_queries *queries, kith_query *query);

/* Builds the caches that there is memory for, before work items run: they cannot build any. The
 * query that they run for has its tables already, and may never run again. */
void kithi_cache_all(kithi_store *store, kithi_queries *queries, const kith_query *running);

/* The first invariant that does not hold; NULL if all do. */
const char *kithi_validate_queries(const kithi_store *store, const kithi_queries *queries);

#endif
