/* Keeps the index of a query with order_by_depth or a sort up to date.
 *
 * The journal says which slots have changed. Those, the subtrees of those that have moved, and the
 * entities that look at them through `via`, are taken out of the index; the ones that match are put
 * back. Keys may have been written through any pointer, so all are read again. The index is made
 * anew only at first, and when more has changed than the journal holds. Either way it depends on
 * the state alone, so no snapshot needs to carry it.
 *
 * The index leaves a plan's `remote` terms to each run, so it may have entities that do not match.
 */
#ifndef KITHI_QUERY_ORDER_ORDER_H
#define KITHI_QUERY_ORDER_ORDER_H

#include "query/run/cursor.h"

/* No loop is going through the index, and the queries have seen every dirty table. It uses the
 * cursor for its own runs. False if memory runs out, and then the order is freed. */
bool kithi_refresh_order(kithi_store *store, kith_query *query, kithi_cursor *cursor);

/* Gives back what an order has not needed since the last trim; with `now`, all its memory. */
void kithi_trim_order(kithi_store *store, kith_query *query, bool now);

/* The first invariant that does not hold; NULL if all do. */
const char *kithi_validate_order(const kithi_store *store, const kith_query *query);

#endif
