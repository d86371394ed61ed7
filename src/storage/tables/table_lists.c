#include "storage/tables/table_lists.h"

/* A list is known by a key: an exact id, or a type with KITH_ANY_TARGET. */
static kithi_table_list list_of(kith_id key) {
    return kith_id_target(key) == KITH_ANY_TARGET ? KITHI_WITH_ANY_PAIR : KITHI_WITH_ID;
}

KITHI_HOT bool is_exact_pair(kith_id key) {
    return kithi_is_pair(key) && list_of(key) == KITHI_WITH_ID;
}

static kithi_neighbours *neighbours_of(const kithi_table *table, kith_id key) {
    return &kithi_table_links_of(table, kithi_table_match(table, key))->lists[list_of(key)];
}

/* The list of an exact pair begins in a map of the targets, and the others in their type. */
static uint32_t first_with(const kithi_type *type, kith_id key) {
    if (!is_exact_pair(key)) return type->tables[list_of(key)].first;
    const uint32_t first = kithi_slot_map_get_inline(type->tables_by_target, kith_id_target(key));
    return first == KITHI_NONE ? 0 : first;
}

static void set_first_with(kithi_store *store, kithi_type *type, kith_id key, uint32_t first) {
    if (!is_exact_pair(key)) {
        type->tables[list_of(key)].first = first;
        return;
    }
    const kith_entity target = kith_id_target(key);
    kithi_record *record = kithi_record_of(&store->entities, target);
    if (!first) {
        kithi_slot_map_remove(&store->slot_maps, type->tables_by_target, record, target);
    } else if (!first_with(type, key)) {
        kithi_slot_map_insert(type->tables_by_target, record, target, first);
    } else {
        kithi_slot_cell_of(type->tables_by_target, target)->row = first;
    }
}

/* `column` is the table's first that has the key. */
KITHI_HOT void join_list(kithi_store *store, const kithi_table *table, const kithi_column *column,
                         kith_id key) {
    kithi_type *type = kithi_known_type(&store->types, key);
    const uint32_t next = first_with(type, key);
    kithi_table_links_of(table, column)->lists[list_of(key)] = (kithi_neighbours){0, next};
    if (next) neighbours_of(kithi_table_numbered(store, next), key)->prev = table->number;
    set_first_with(store, type, key, table->number);
    type->tables[list_of(key)].count += !is_exact_pair(key);
}

KITHI_HOT void leave_list(kithi_store *store, const kithi_table *table, const kithi_column *column,
                          kith_id key) {
    kithi_type *type = kithi_known_type(&store->types, key);
    const kithi_neighbours own = kithi_table_links_of(table, column)->lists[list_of(key)];
    if (own.next) neighbours_of(kithi_table_numbered(store, own.next), key)->prev = own.prev;
    if (own.prev) {
        neighbours_of(kithi_table_numbered(store, own.prev), key)->next = own.next;
    } else {
        set_first_with(store, type, key, own.next);
    }
    type->tables[list_of(key)].count -= !is_exact_pair(key);
}

static bool is_first_pair(const kithi_column *column) {
    return kithi_is_pair(column->id) &&
           (column[-1].type != column->type || !kithi_is_pair(column[-1].id));
}

static kith_id any_pair_like(const kithi_column *column) {
    return KITH_PAIR(kith_id_type(column->id), KITH_ANY_TARGET);
}

void kithi_list_table(kithi_store *store, const kithi_table *table) {
    for (const kithi_column *column = table->columns + 1; column != table->columns + table->width;
         column++) {
        join_list(store, table, column, column->id);
        if (is_first_pair(column)) join_list(store, table, column, any_pair_like(column));
    }
}

void kithi_unlist_table(kithi_store *store, const kithi_table *table) {
    for (const kithi_column *column = table->columns + 1; column != table->columns + table->width;
         column++) {
        leave_list(store, table, column, column->id);
        if (is_first_pair(column)) leave_list(store, table, column, any_pair_like(column));
    }
}

void kithi_list_first_under_pairs(kithi_store *store, const kithi_table *table) {
    for (const kithi_column *column = table->columns + 1; column != table->columns + table->width;
         column++) {
        if (!kithi_is_pair(column->id) ||
            !kithi_table_links_of(table, column)->lists[KITHI_WITH_ID].prev)
            continue;
        leave_list(store, table, column, column->id);
        join_list(store, table, column, column->id);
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

kithi_table *kithi_first_table_with(const kithi_store *store, kith_id key) {
    if (is_exact_pair(key) && !kithi_is_alive(store, kith_id_target(key))) return NULL;
    return kithi_table_numbered(store, first_with(kithi_known_type(&store->types, key), key));
}

kithi_table *kithi_next_table_with(const kithi_store *store, const kithi_table *table,
                                   kith_id key) {
    return kithi_table_numbered(store, neighbours_of(table, key)->next);
}

size_t kithi_count_tables_with(const kithi_store *store, kith_id key, size_t enough) {
    if (!is_exact_pair(key))
        return kithi_known_type(&store->types, key)->tables[list_of(key)].count;
    size_t count = 0;
    for (const kithi_table *table = kithi_first_table_with(store, key); table && count < enough;
         table = kithi_next_table_with(store, table, key))
        count++;
    return count;
}
