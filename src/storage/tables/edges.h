/* The edge graph: which table an entity moves to when it gains or loses one id.
 *
 * An edge is only a cache. It joins two tables that differ by one id, and both of its ends are
 * made and cut together: the smaller table's map, and the larger table's link for that id. */
#ifndef KITHI_STORAGE_TABLES_EDGES_H
#define KITHI_STORAGE_TABLES_EDGES_H

#include "storage/store.h"
#include "storage/tables/table.h"

/* The table that differs from `from` by `id`. It makes that, and the edge, if need be. NULL on
 * failure. */
kithi_table *kithi_follow_edge(kithi_store *store, kithi_table *from, kith_id id,
                               kithi_fault *fault);

/* The other ends of a table's edges; NULL where there is none yet. */

KITHI_HOT kithi_table *kithi_known_table_with(const kithi_table *from, kith_id id) {
    const kithi_map_entry *edge = kithi_map_find_inline(&from->add_edges, id);
    return edge ? edge->pointer : NULL;
}

KITHI_HOT kithi_table *kithi_known_table_without(const kithi_store *store, const kithi_table *from,
                                                 const kithi_column *column) {
    return kithi_table_numbered(store, kithi_table_links_of(from, column)->without);
}

/* The table without the ids that a pattern matches, and with `added` unless that is null. It
 * makes no edge. NULL on failure. */
kithi_table *kithi_table_except(kithi_store *store, const kithi_table *from, kith_id pattern,
                                kith_id added, kithi_fault *fault);

/* A table's ids, in the store's room for a signature, which has one to spare. NULL on failure. */
kith_id *kithi_draft_signature(kithi_store *store, const kithi_table *table, kithi_fault *fault);

#endif
