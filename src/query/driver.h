/* Drivers: where the entities that a cursor looks at come from. Each yields every match at least
 * once, in segments that lie side by side in memory. */
#ifndef KITHI_QUERY_DRIVER_H
#define KITHI_QUERY_DRIVER_H

#include "query/probe.h"

typedef enum kithi_driver {
    KITHI_DRIVE_TABLES,      /* the query's tables */
    KITHI_DRIVE_PAIR_TABLES, /* the tables with the pair that a term was narrowed to */
    KITHI_DRIVE_PLAIN,       /* a sparse type's plain values, and then its pairs for KITH_ANY */
    KITHI_DRIVE_PAIRS,       /* a sparse type's pairs */
    KITHI_DRIVE_SOURCES,     /* the sources of one sparse pair */
    KITHI_DRIVE_ORDER,       /* the query's matches, a depth at a time */
    KITHI_DRIVE_NOTHING
} kithi_driver;

/* Picks the driver with the fewest entities to look at. The choice depends only on the entities,
 * so the order does too. */
void kithi_choose_driver(kith_cursor *cursor, const kithi_store *store, bool is_ordered);

/* Whether its tables are all empty, or a sparse type that it requires is. */
bool kithi_has_nothing_to_drive(const kith_query *query);

/* Sets `entities`, `row` and `end` to the next segment, which may be empty. False at the end. */
bool kithi_next_segment(kith_cursor *cursor, const kithi_store *store);

/* The query's next table; NULL at the end. */
KITHI_HOT const kithi_table *kithi_take_table(kith_cursor *cursor) {
    const kithi_link *end = &cursor->query->filled;
    const kithi_link *link = cursor->next_match;
    if (link == end) return NULL;
    cursor->next_match = link->next;
    /* Two tables ahead, so that the next one's columns can be asked for in their turn. */
    const kithi_link *ahead = link->next->next;
    if (link->next != end && ahead != end) {
        const kithi_table *coming = kithi_query_table_at(ahead)->table;
        KITHI_PREFETCH(ahead->next);
        kithi_prefetch_table(coming);
    }
    return kithi_query_table_at(link)->table;
}

#endif
