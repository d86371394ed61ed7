#include "storage/tables/table_lists.h"

static kithi_table_links *links_in(const kithi_store *store, uint32_t number, kith_id id) {
    return kithi_table_links_for(kithi_table_numbered(store, number), id);
}

/* The list of a plain id begins in its type, and that of a pair in a map of the targets. */
static uint32_t first_with(const kithi_type *type, kith_id id) {
    if (!kithi_is_pair(id)) return type->first_table;
    const uint32_t first = kithi_slot_map_get(type->tables_by_target, kith_id_target(id));
    return first == KITHI_NONE ? 0 : first;
}

static void set_first_with(kithi_store *store, kithi_type *type, kith_id id, uint32_t first) {
    const kith_entity target = kith_id_target(id);
    kithi_record *record = kithi_record_of(&store->entities, target);
    if (!target) {
        type->first_table = first;
    } else if (!first) {
        kithi_slot_map_remove(&store->slot_maps, type->tables_by_target, record, target);
    } else if (!first_with(type, id)) {
        kithi_slot_map_insert(type->tables_by_target, record, target, first);
    } else {
        kithi_slot_cell_of(type->tables_by_target, target)->row = first;
    }
}

static void list_under_id(kithi_store *store, const kithi_table *table,
                          const kithi_column *column) {
    kithi_type *type = kithi_type_of(&store->types, column->id);
    kithi_table_links *links = kithi_table_links_of(table, column);
    links->prev = 0;
    links->next = first_with(type, column->id);
    if (links->next) links_in(store, links->next, column->id)->prev = table->number;
    set_first_with(store, type, column->id, table->number);
    type->table_count += !kithi_is_pair(column->id);
}

static void unlist_under_id(kithi_store *store, const kithi_table *table,
                            const kithi_column *column) {
    kithi_type *type = kithi_type_of(&store->types, column->id);
    const kithi_table_links *links = kithi_table_links_of(table, column);
    if (links->next) links_in(store, links->next, column->id)->prev = links->prev;
    if (links->prev) {
        links_in(store, links->prev, column->id)->next = links->next;
    } else {
        set_first_with(store, type, column->id, links->next);
    }
    type->table_count -= !kithi_is_pair(column->id);
}

void kithi_list_table(kithi_store *store, const kithi_table *table) {
    for (uint32_t i = 1; i < table->width; i++) list_under_id(store, table, &table->columns[i]);
}

void kithi_unlist_table(kithi_store *store, const kithi_table *table) {
    for (uint32_t i = 1; i < table->width; i++) unlist_under_id(store, table, &table->columns[i]);
}

void kithi_list_first_under_pairs(kithi_store *store, const kithi_table *table) {
    for (const kithi_column *column = table->columns + 1; column != table->columns + table->width;
         column++) {
        if (!kithi_is_pair(column->id) || !kithi_table_links_of(table, column)->prev) continue;
        unlist_under_id(store, table, column);
        list_under_id(store, table, column);
    }
}

bool kithi_reserve_table_lists(kithi_store *store, kithi_signature signature) {
    for (size_t i = 0; i < signature.count; i++) {
        const kith_id id = signature.ids[i];
        if (kithi_is_pair(id) &&
            !kithi_slot_map_reserve(&store->heap,
                                    kithi_known_type(&store->types, id)->tables_by_target,
                                    kith_id_target(id)))
            return false;
    }
    return true;
}

kithi_table *kithi_first_table_with(const kithi_store *store, kith_id id) {
    if (kithi_is_pair(id) && !kithi_is_alive(store, kith_id_target(id))) return NULL;
    return kithi_table_numbered(store, first_with(kithi_type_of(&store->types, id), id));
}

kithi_table *kithi_next_table_with(const kithi_store *store, const kithi_table *table, kith_id id) {
    return kithi_table_numbered(store, kithi_table_links_for(table, id)->next);
}
