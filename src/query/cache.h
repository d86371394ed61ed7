/* Queries, and the tables that each one knows.
 *
 * A match joins a query to a table that its plan admits. Those of tables with entities are kept
 * in the order in which the tables were last filled. That order owes nothing to when a query or a
 * table was made, so neither a late query nor the collector changes what a loop sees. */
#ifndef KITHI_QUERY_CACHE_H
#define KITHI_QUERY_CACHE_H

#include "query/order.h"
#include "query/plan.h"

typedef struct kithi_query_table {
    kithi_link link; /* in its query's `filled` or `empty` */
    kithi_table *table;
    kith_query *query;
    struct kithi_query_table *next_of_table; /* those of queries with `changed` terms come first */
    uint32_t due_in;                         /* the last run that found the table changed */
    bool is_written;                         /* since the last run began */
} kithi_query_table;

/* What a query with `changed` terms knew when its last run began. See changed.h. */
typedef struct kithi_changes {
    uint64_t version; /* the store's */
    uint32_t fixed_present;
    uint32_t runs, last_finished;
} kithi_changes;

struct kith_query {
    struct kithi_core *core; /* its owner, of which this layer knows nothing */
    bool is_freed;           /* it is waiting for the queue to be applied */
    kithi_link filled, empty;
    kithi_plan plan;
    kithi_changes changes;
    kithi_order order; /* for order_by_depth */

    kithi_link link; /* in one of the lists of kithi_queries */
    kith_id key;     /* a pattern that all its tables match; KITH_NULL if a sparse term can drive */
    kith_query *next_with_key;
    const char *name;
    kithi_origin origin; /* none for a system's, which goes with that */
};

typedef struct kithi_queries {
    kithi_link living, freed;
    kithi_map by_key; /* so that a new table meets only the queries that it might match */
} kithi_queries;

static inline kithi_query_table *kithi_query_table_at(const kithi_link *link) {
    return KITHI_OWNER(link, kithi_query_table, link);
}

static inline kith_query *kithi_query_at(const kithi_link *link) {
    return KITHI_OWNER(link, kith_query, link);
}

void kithi_queries_init(kithi_queries *queries);

void kithi_queries_free(kithi_store *store, kithi_queries *queries);

/* Frees those in `freed`. */
void kithi_queries_bury(kithi_store *store, kithi_queries *queries);

/* NULL on failure. */
kith_query *kithi_query_new(kithi_store *store, kithi_queries *queries, const kith_query_desc *desc,
                            const char *name, kithi_fault *fault);
void kithi_query_free(kithi_store *store, kithi_queries *queries, kith_query *query);

/* Introduces a fresh table to the queries. False if memory runs out; forget the table then. */
bool kithi_queries_meet(kithi_heap *heap, const kithi_queries *queries, kithi_table *table);

/* Files a stirred table as filled or as empty, in every query that knows it. */
void kithi_queries_refile(const kithi_table *table);

void kithi_queries_forget(kithi_heap *heap, kithi_table *table);

#endif
