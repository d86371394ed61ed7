/* The cursor turns a query into batches.
 *
 * A driver yields segments of entities (driver.h). Probes answer the remaining terms for the
 * first of them (probe.h), and the batch is stretched over those that follow for as long as every
 * answer carries on (stretch.h). With nothing to probe, it takes a shorter way (paths.h). A batch
 * whose wildcards have further matches is then yielded again for each. */
#ifndef KITHI_QUERY_CURSOR_H
#define KITHI_QUERY_CURSOR_H

#include "query/cache.h"

typedef enum kithi_visits {
    KITHI_VISIT_EVERY_MATCH,
    KITHI_VISIT_UNNOTICED, /* the same, but nobody is going to write */
    KITHI_VISIT_ONCE,      /* each entity, whatever its wildcards match */
    KITHI_VISIT_ONCE_UNORDERED
} kithi_visits;

/* The cursor is large, and the rest of it is left for kithi_cursor_start() to fill. */
static inline void kithi_cursor_init(kith_iter *it, kith_query *query) {
    it->priv.query = query;
    it->priv.narrowed = 0;
    it->priv.term_count = 0;
}

/* The queries have seen every stirred table, the query's order is fresh if it is to be used, and
 * the store keeps its structure from here on. */
void kithi_cursor_start(kith_iter *it, const kithi_store *store, kithi_visits visits);

/* Fills in the next batch; false if there is none. */
static inline bool kithi_cursor_next(kith_iter *it) {
    return it->priv.next(it);
}

#endif
