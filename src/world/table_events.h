/* Tells the queries of the tables that the store has created, filled or emptied. */
#ifndef KITHI_WORLD_TABLE_EVENTS_H
#define KITHI_WORLD_TABLE_EVENTS_H

#include "world/view.h"

/* False, with the fault, if memory runs out; the tables that no query has met are freed then. */
bool kithi_announce_created_tables(kith_world *world);

/* The last step of reserving, whether the others succeeded or not: the queries meet the tables
 * that were made on the way. Returns whether all went well. */
KITHI_HOT bool kithi_finish_reserving(kith_world *world, bool reserved) {
    const bool has_created = !kithi_list_is_empty(&kithi_store_of(world)->tables.created);
    return (!KITHI_UNLIKELY(has_created) || kithi_announce_created_tables(world)) && reserved;
}

/* Tells the caches which tables have filled or emptied. It comes before any look at a cache. */
void kithi_settle_tables(kithi_store *store);

/* Whether a query can be seen to match nothing, at much less cost than starting a cursor. */
bool kithi_is_plainly_empty(kithi_store *store, const kith_query *query);

/* Frees an empty table. */
void kithi_retire_table(kithi_store *store, kithi_table *table);

/* Frees the tables whose pairs name a claimed handle, which is being given up. */
void kithi_retire_tables_naming(kithi_store *store, kith_entity claimed);

#endif
