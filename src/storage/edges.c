#include "storage/edges.h"

#include "storage/table_index.h"

/* The signature of `table`, with `id` put in if it is absent and taken out if it is present. */
static kithi_signature toggled(kith_id *ids, const kithi_table *table, kith_id id) {
    const size_t count = table->width - 1;
    kithi_table_write_signature(table, ids);
    size_t at = 0;
    while (at < count && ids[at] < id) at++;
    if (at < count && ids[at] == id) {
        memmove(ids + at, ids + at + 1, (count - at - 1) * sizeof *ids);
        return (kithi_signature){ids, count - 1};
    }
    memmove(ids + at + 1, ids + at, (count - at) * sizeof *ids);
    ids[at] = id;
    return (kithi_signature){ids, count + 1};
}

static kithi_table_links *links_for(const kithi_table *larger, kith_id id) {
    return kithi_table_links_of(larger, kithi_table_column(larger, id));
}

static bool join(kithi_store *store, kithi_table *smaller, kithi_table *larger, kith_id id) {
    if (!kithi_map_reserve(&store->heap, &smaller->add_edges, 1)) return false;
    kithi_map_insert(&smaller->add_edges, id)->pointer = larger;
    links_for(larger, id)->without = smaller->number;
    store->tables.edge_count++;
    return true;
}

kithi_table *kithi_make_edge(kithi_store *store, kithi_table *from, kith_id id,
                             kithi_fault *fault) {
    if (!kithi_allocated(fault, KITHI_ARRAY_RESERVE(&store->heap, &store->signature, from->width)))
        return NULL;
    kithi_table *to = kithi_obtain_table(store, toggled(store->signature.items, from, id), fault);
    if (!to) return NULL;
    const bool joined =
        to->width > from->width ? join(store, from, to, id) : join(store, to, from, id);
    return kithi_allocated(fault, joined) ? to : NULL;
}

void kithi_cut_edges(kithi_store *store, kithi_table *table) {
    const kithi_map_entry *edge = table->add_edges.entries;
    for (uint32_t left = table->add_edges.count; left; edge++) {
        if (!edge->key) continue;
        links_for(edge->pointer, edge->key)->without = 0;
        store->tables.edge_count--;
        left--;
    }
    for (uint32_t i = 1; i < table->width; i++) {
        const kithi_column *column = &table->columns[i];
        kithi_table *smaller =
            kithi_table_numbered(store, kithi_table_links_of(table, column)->without);
        if (!smaller) continue;
        kithi_map_remove_pointer(&smaller->add_edges, column->id, table);
        store->tables.edge_count--;
        if (kithi_map_is_loose(&smaller->add_edges))
            kithi_keep_watching(&store->watched_tables, &smaller->rows);
    }
}
