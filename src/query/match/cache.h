/* The cache of a query that is used more than once: the tables that its plan admits.
 *
 * Those with entities are kept in the order in which they were last filled, as a search lists them.
 * That order owes nothing to when a query or a table was made, so neither the cache nor the
 * collector changes what a loop sees. */
#ifndef KITHI_QUERY_MATCH_CACHE_H
#define KITHI_QUERY_MATCH_CACHE_H

#include "base/atomic.h"
#include "query/query.h"

/* One table in the cache of one query. */
typedef struct kithi_query_table {
    kithi_listed_table listed; /* in its query's `filled` or `empty` */
    kith_query *query;
    /* In its table's list, which ends in NULL, and whose first `prev` is its last. */
    struct kithi_query_table *prev, *next;
} kithi_query_table;

/* The same, for a query that flags tables: see changes/by_table.h. These come first in a table's
 * list. */
typedef struct kithi_tracked_table {
    kithi_query_table entry;
    uint64_t due_at;
    kithi_atomic is_written; /* since the last run began; work items set it too */
} kithi_tracked_table;

static inline kithi_query_table *kithi_query_table_at(const kithi_link *link) {
    return KITHI_OWNER(link, kithi_query_table, listed.link);
}

/* Whether a query's tables can drive it. If not, a sparse term does, and it needs no cache. */
static inline bool kithi_needs_tables(const kithi_plan *plan) {
    return plan->keyed || !plan->drivers || kithi_flags_tables(plan);
}

/* False, with no cache built, if memory runs out. */
bool kithi_build_cache(kithi_store *store, kithi_queries *queries, kith_query *query);

/* Harmless if it has none. */
void kithi_free_cache(kithi_heap *heap, kithi_queries *queries, kith_query *query);

/* Introduces a created table to the caches. False if memory runs out; forget the table then. */
bool kithi_queries_meet(kithi_heap *heap, const kithi_queries *queries, kithi_table *table);

/* Files a dirty table as filled or as empty, in every cache that has it. */
void kithi_queries_refile(const kithi_table *table);

/* Takes a table out of every cache. */
void kithi_queries_forget(kithi_heap *heap, kithi_table *table);

#endif
