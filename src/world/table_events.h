/* Passes the store's news of its tables on to the queries. */
#ifndef KITHI_WORLD_TABLE_EVENTS_H
#define KITHI_WORLD_TABLE_EVENTS_H

#include "query/cursor.h"
#include "world/view.h"

bool kithi_announce_created_tables(kith_world *world);

/* The last step of reserving, whether the others succeeded or not: the queries meet the tables
 * that were made on the way. Returns whether all went well. */
KITHI_HOT bool kithi_finish_reserving(kith_world *world, bool reserved) {
    const bool has_created = !kithi_list_is_empty(&kithi_store_of(world)->tables.created);
    return (!KITHI_UNLIKELY(has_created) || kithi_announce_created_tables(world)) && reserved;
}

/* Starts a cursor, once the queries have learnt which tables have filled or emptied. It can fail
 * only if it has to sort by depth. */
bool kithi_begin_cursor(kith_world *world, kith_iter *it, kithi_visits visits);

/* Whether a query can be seen to match nothing, at much less cost than starting a cursor. */
bool kithi_is_plainly_empty(kithi_store *store, const kith_query *query);

/* Frees an empty table. */
void kithi_retire_table(kithi_store *store, kithi_table *table);

#endif
