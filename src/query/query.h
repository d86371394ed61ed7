/* A query: its plan, and all that it derives from the store. Each part is kept by the file that its
 * comment names. */
#ifndef KITHI_QUERY_QUERY_H
#define KITHI_QUERY_QUERY_H

#include "base/paged.h"
#include "base/sort.h"
#include "query/compile/plan.h"

/* A table in a list of those that a query matches. */
typedef struct kithi_listed_table {
    kithi_link link;
    kithi_table *table;
} kithi_listed_table;

static inline kithi_table *kithi_table_at(const kithi_link *link) {
    return KITHI_OWNER(link, kithi_listed_table, link)->table;
}

/* See match/cache.h. */
typedef struct kithi_cache {
    bool is_built;
    bool was_wanted; /* by an earlier use of the query */
    kithi_link filled, empty;
    kith_id key; /* under which new tables find the query */
    kith_query *prev_with_key, *next_with_key;
} kithi_cache;

/* See changes/by_table.h. The times are of the store's clock. */
typedef struct kithi_changes {
    uint64_t last_begun, last_finished; /* of runs that were not narrowed */
    uint64_t all_due_at;
    kithi_journal_reader reader;
    uintptr_t inherited_writes; /* the sum of kithi_type::writes, as it last saw them */
    uint32_t fixed_present;     /* the `from` terms that were present at `last_begun` */
} kithi_changes;

/* See order/index.h. */
typedef struct kithi_index {
    KITHI_ARRAY(kith_entity) entities;
    KITHI_ARRAY(uint32_t) depths; /* these two are empty without order_by_depth */
    KITHI_ARRAY(kith_entity) targets;
    KITHI_ARRAY(uint64_t) keys; /* empty unless the query is sorted */
    KITHI_ARRAY(kithi_keyed) edits;
} kithi_index;

/* See order/order.h. */
typedef struct kithi_order {
    kithi_index index;
    kithi_paged depths;                   /* see order/depth.h */
    KITHI_ARRAY(uint64_t) touched, moved; /* room for a repair to work in */
    kithi_journal_reader reader;
    uint32_t fixed_present;
    uint64_t parallel_run; /* the last one in whose work items it was brought up to date */
    size_t most_edits;     /* since the last trim */
    size_t candidates;     /* the entities that were looked at to make it */
    bool is_made, was_used;
    bool is_half_done; /* stays set if a compare function leaves a refresh by a jump */
} kithi_order;

/* See text/parse.h. A variable that the text does not have has an empty name. */
enum { KITHI_LONGEST_VAR_NAME = 63 };
typedef struct kithi_var_names {
    char of[KITH_MAX_VARS][KITHI_LONGEST_VAR_NAME + 1];
} kithi_var_names;

struct kith_query {
    struct kithi_core *core; /* its owner, of which this layer knows nothing */
    bool is_freed;           /* it is waiting for the queue to be applied */
    kithi_link link;         /* in one of the lists of kithi_queries */
    const char *name;        /* NULL if it goes by its terms */
    kithi_origin origin;     /* none for a system's, which goes with that */
    kithi_cache cache;
    kithi_changes changes;
    struct kithi_tracker *tracker; /* see changes/tracker.h; NULL if it has none */
    kithi_order *order;            /* NULL if it has none */
    kithi_var_names *var_names;    /* NULL unless it was made from text */
    kithi_plan plan;
};

/* The queries of a world. */
typedef struct kithi_queries {
    kithi_link living, freed;
    kithi_map by_key; /* the cached ones, so that a new table meets only those that it may match */
    size_t uncached_count;
} kithi_queries;

static inline kith_query *kithi_query_at(const kithi_link *link) {
    return KITHI_OWNER(link, kith_query, link);
}

#endif
