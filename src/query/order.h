/* The matches of a query with order_by_depth, sorted. It is derived from the store, and made
 * again when that has changed. */
#ifndef KITHI_QUERY_ORDER_H
#define KITHI_QUERY_ORDER_H

#include "query/replay.h"
#include "storage/store.h"

#include <kith/query.h>

typedef struct kithi_order {
    KITHI_ARRAY(kith_entity) entities; /* by depth, then in the query's own order */
    KITHI_ARRAY(uint32_t) level_ends;  /* where each depth ends among them */
    kithi_map depths;                  /* of the targets that were met while sorting */
    kithi_replay replay;
    uint64_t version; /* the store's, when it was made; 0: not made */
    bool is_fleeting; /* it has been used only once */
    bool was_used;    /* since the last trim */
} kithi_order;

/* The queries have seen every stirred table. With `may_replay` the batches are written down too,
 * unless the order is likely to be used only once. False if memory runs out. */
bool kithi_refresh_order(kithi_store *store, kith_query *query, bool may_replay);

/* Frees it if it is stale and was not used since the last trim; with `now`, regardless. */
void kithi_order_trim(kithi_store *store, kithi_order *order, bool now);

/* It can be made again afterwards. */
void kithi_order_free(kithi_heap *heap, kithi_order *order);

#endif
