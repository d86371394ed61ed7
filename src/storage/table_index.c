#include "storage/table_index.h"

#include "storage/edges.h"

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

void kithi_list_first_under_pairs(kithi_store *store, const kithi_table *table) {
    for (const kithi_column *column = table->columns + 1; column != table->columns + table->width;
         column++) {
        if (!kithi_is_pair(column->id) || !kithi_table_links_of(table, column)->prev) continue;
        unlist_under_id(store, table, column);
        list_under_id(store, table, column);
    }
}

static bool reserve_lists(kithi_store *store, kithi_signature signature) {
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

bool kithi_reserve_tables(kithi_store *store, size_t count, kithi_fault *fault) {
    kithi_heap *heap = &store->heap;
    kithi_tables *tables = &store->tables;
    while (tables->free_numbers.count < count) {
        const size_t number = tables->by_number.count;
        if (number - KITHI_FIRST_TABLE >= KITHI_TABLE_LIMIT)
            return KITHI_FAIL(fault, KITHI_FAULT_LIMIT, .text = "tables",
                              .number = number - KITHI_FIRST_TABLE);
        if (!kithi_allocated(fault, KITHI_ARRAY_RESERVE(heap, &tables->free_numbers, number + 1) &&
                                        KITHI_ARRAY_EXTEND(heap, &tables->by_number, number + 1)))
            return false;
        tables->free_numbers.items[tables->free_numbers.count++] = (uint32_t)number;
    }
    return kithi_allocated(fault, kithi_map_reserve(heap, &tables->by_hash, count));
}

kithi_table *kithi_prepare_table(kithi_store *store, kithi_signature signature, uint64_t hash) {
    kithi_table *table = reserve_lists(store, signature)
                             ? kithi_table_new(&store->heap, &store->types, signature)
                             : NULL;
    if (table) table->hash = hash;
    return table;
}

void kithi_index_table(kithi_store *store, kithi_table *table) {
    kithi_tables *tables = &store->tables;
    table->number = tables->free_numbers.items[--tables->free_numbers.count];
    tables->by_number.items[table->number] = table;
    kithi_map_insert(&tables->by_hash, table->hash)->pointer = table;
    for (uint32_t i = 1; i < table->width; i++) list_under_id(store, table, &table->columns[i]);
    tables->with_pairs += table->has_pairs;
}

kithi_table *kithi_find_table(const kithi_store *store, kithi_signature signature, uint64_t hash) {
    const kithi_map *by_hash = &store->tables.by_hash;
    for (const kithi_map_entry *entry = kithi_map_find(by_hash, hash); entry;
         entry = kithi_map_find_next(by_hash, entry)) {
        if (kithi_table_has_signature(entry->pointer, signature)) return entry->pointer;
    }
    return NULL;
}

kithi_table *kithi_obtain_hashed_table(kithi_store *store, kithi_signature signature, uint64_t hash,
                                       kithi_fault *fault) {
    kithi_table *table = kithi_find_table(store, signature, hash);
    if (table || !kithi_reserve_tables(store, 1, fault)) return table;
    table = kithi_prepare_table(store, signature, hash);
    if (!kithi_allocated(fault, table != NULL)) return NULL;

    kithi_index_table(store, table);
    kithi_list_append(&store->tables.fresh, &table->news);
    kithi_watch(&store->watched_tables, &table->rows);
    return table;
}

void kithi_unindex_table(kithi_store *store, kithi_table *table) {
    kithi_cut_edges(store, table);
    for (uint32_t i = 1; i < table->width; i++) unlist_under_id(store, table, &table->columns[i]);
    kithi_map_remove_pointer(&store->tables.by_hash, table->hash, table);
    store->tables.with_pairs -= table->has_pairs;
}

void kithi_free_unindexed_table(kithi_store *store, kithi_table *table) {
    kithi_tables *tables = &store->tables;
    kithi_unlink(&table->news);
    kithi_unlink(&table->rows.watch);
    tables->by_number.items[table->number] = NULL;
    tables->free_numbers.items[tables->free_numbers.count++] = table->number;
    kithi_table_free(&store->heap, table);
}

kithi_table *kithi_first_table_with(const kithi_store *store, kith_id id) {
    if (kithi_is_pair(id) && !kithi_living_record(&store->entities, kith_id_target(id)))
        return NULL;
    return kithi_table_numbered(store, first_with(kithi_type_of(&store->types, id), id));
}

kithi_table *kithi_next_table_with(const kithi_store *store, const kithi_table *table, kith_id id) {
    return kithi_table_numbered(store, kithi_table_links_for(table, id)->next);
}

kithi_table *kithi_table_after(const kithi_store *store, size_t *number) {
    while (++*number < store->tables.by_number.count) {
        kithi_table *table = kithi_table_numbered(store, *number);
        if (table) return table;
    }
    return NULL;
}

bool kithi_table_index_is_loose(const kithi_tables *tables) {
    return kithi_map_is_loose(&tables->by_hash);
}

/* A table keeps its number, so only the gaps at the end can go. The others are then reused
 * lowest first, which lets more go next time. */
static bool trim_numbers(kithi_heap *heap, kithi_tables *tables) {
    while (!tables->by_number.items[tables->by_number.count - 1]) tables->by_number.count--;
    const size_t count = tables->by_number.count;
    tables->free_numbers.count = 0;
    for (size_t number = count; number-- > KITHI_FIRST_TABLE;) {
        if (!tables->by_number.items[number])
            tables->free_numbers.items[tables->free_numbers.count++] = (uint32_t)number;
    }
    return count > tables->by_number.capacity / 4 ||
           (KITHI_ARRAY_RESIZE(heap, &tables->by_number, count * 2) &&
            KITHI_ARRAY_RESIZE(heap, &tables->free_numbers, count * 2));
}

bool kithi_table_index_trim(kithi_heap *heap, kithi_tables *tables, bool now) {
    const size_t capacity = kithi_map_capacity(&tables->by_hash);
    if (!kithi_map_trim(heap, &tables->by_hash, now)) return false;
    const bool has_shrunk = kithi_map_capacity(&tables->by_hash) < capacity;
    return !(now || has_shrunk) || trim_numbers(heap, tables);
}
