#include "storage/tables/edges.h"

#include "storage/tables/table_index.h"

kith_id *kithi_draft_signature(kithi_store *store, const kithi_table *table, kithi_fault *fault) {
    if (!kithi_allocated(fault, KITHI_ARRAY_RESERVE(&store->heap, &store->signature, table->width)))
        return NULL;
    kithi_table_write_signature(table, store->signature.items);
    return store->signature.items;
}

kithi_table *kithi_table_except(kithi_store *store, const kithi_table *from, kith_id pattern,
                                kith_id added, kithi_fault *fault) {
    kith_id *ids = kithi_draft_signature(store, from, fault);
    if (!ids) return NULL;
    size_t count = 0;
    for (size_t i = 0; i < from->width - 1; i++) {
        const bool may_match =
            kithi_spans_types(pattern) || kith_id_type(ids[i]) == kith_id_type(pattern);
        if (!may_match || !kithi_matches(pattern, ids[i], kithi_type_of(&store->types, ids[i])))
            ids[count++] = ids[i];
    }
    if (added) {
        size_t at = count++;
        for (; at > 0 && ids[at - 1] > added; at--) ids[at] = ids[at - 1];
        ids[at] = added;
    }
    return kithi_obtain_table(store, (kithi_signature){ids, count}, fault);
}

static bool join(kithi_store *store, kithi_table *smaller, kithi_table *larger, kith_id id) {
    if (!kithi_map_reserve(&store->heap, &smaller->add_edges, 1)) return false;
    kithi_map_insert(&smaller->add_edges, id)->pointer = larger;
    kithi_table_links_for(larger, id)->without = smaller->number;
    store->tables.edge_count++;
    return true;
}

kithi_table *kithi_follow_edge(kithi_store *store, kithi_table *from, kith_id id,
                               kithi_fault *fault) {
    const kithi_column *column = kithi_table_column(from, id);
    const bool adds = column == NULL;
    kithi_table *to =
        adds ? kithi_known_table_with(from, id) : kithi_known_table_without(store, from, column);
    if (to) return to;

    to = kithi_table_except(store, from, id, adds ? id : KITH_NULL, fault);
    if (!to) return NULL;
    /* Many a pair is added only once, so its edge waits for a second use. */
    if (adds && kithi_is_pair(id) && !to->filled_at) return to;
    return kithi_allocated(fault, adds ? join(store, from, to, id) : join(store, to, from, id))
               ? to
               : NULL;
}
