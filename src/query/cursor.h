/* The cursor turns a query into batches.
 *
 * A driver yields rows: the query's tables, or the smallest sparse set that it requires. Probes
 * answer the remaining terms for one entity, and the batch is then stretched over the rows that
 * follow for as long as every answer carries on. With nothing to probe, a batch is a table. */
#ifndef KITHI_QUERY_CURSOR_H
#define KITHI_QUERY_CURSOR_H

#include "query/cache.h"

/* The queries have seen every stirred table, and the store keeps its structure from here on. */
void kithi_cursor_start(kith_iter *it, const kithi_store *store);

/* Fills in the next batch; false if there is none. */
bool kithi_cursor_next(kith_iter *it, const kithi_store *store);

#endif
