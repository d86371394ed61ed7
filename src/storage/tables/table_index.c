#include "storage/tables/table_index.h"

#include "base/arithmetic.h"
#include "storage/entity_index.h"
#include "storage/tables/table_lists.h"

/* ---- By number ---- */

enum { FEWEST_KEPT = 8, LOOSE_RATIO = 4, COST_OF_A_NUMBER = 256 };

static bool extend(kithi_heap *heap, kithi_table_numbers *numbers, size_t count) {
    return KITHI_ARRAY_EXTEND(heap, &numbers->links, count) &&
           KITHI_ARRAY_EXTEND(heap, &numbers->type_masks, count) &&
           KITHI_ARRAY_EXTEND(heap, &numbers->tables, count);
}

bool kithi_table_numbers_init(kithi_heap *heap, kithi_table_numbers *numbers) {
    return extend(heap, numbers, KITHI_FIRST_TABLE);
}

void kithi_table_numbers_free(kithi_heap *heap, kithi_table_numbers *numbers) {
    KITHI_ARRAY_FREE(heap, &numbers->tables);
    KITHI_ARRAY_FREE(heap, &numbers->links);
    KITHI_ARRAY_FREE(heap, &numbers->type_masks);
}

static void list_as_free(kithi_table_numbers *numbers, uint32_t number) {
    kithi_number_link *links = numbers->links.items;
    const uint32_t prev = number < 2 * numbers->used_count ? 0 : links[0].prev;
    links[number] = (kithi_number_link){prev, links[prev].next};
    links[links[number].next].prev = links[prev].next = number;
    numbers->free_count++;
}

static void unlist(kithi_table_numbers *numbers, uint32_t number) {
    kithi_number_link *links = numbers->links.items;
    links[links[number].prev].next = links[number].next;
    links[links[number].next].prev = links[number].prev;
    numbers->free_count--;
}

bool kithi_reserve_numbers(kithi_heap *heap, kithi_table_numbers *numbers, size_t count,
                           kithi_fault *fault) {
    if (count > KITHI_TABLE_LIMIT - numbers->used_count)
        return KITHI_FAIL(fault, KITHI_FAULT_LIMIT, .text = "tables", .number = KITHI_TABLE_LIMIT);
    while (numbers->free_count < count) {
        const size_t number = numbers->tables.count;
        if (!kithi_allocated(fault, extend(heap, numbers, number + 1))) return false;
        list_as_free(numbers, (uint32_t)number);
    }
    return true;
}

static uint32_t take_number(kithi_table_numbers *numbers, struct kithi_table *table) {
    const uint32_t number = numbers->links.items[0].next;
    unlist(numbers, number);
    numbers->tables.items[number] = table;
    numbers->type_masks.items[number] = table->type_mask;
    numbers->used_count++;
    return number;
}

static void return_number(kithi_table_numbers *numbers, uint32_t number) {
    numbers->tables.items[number] = NULL;
    numbers->type_masks.items[number] = 0;
    numbers->used_count--;
    list_as_free(numbers, number);
}

static bool can_lose_the_last(const kithi_table_numbers *numbers) {
    return !numbers->tables.items[numbers->tables.count - 1];
}

static bool is_oversized(const kithi_table_numbers *numbers) {
    return numbers->tables.capacity > kithi_max(numbers->tables.count * LOOSE_RATIO, FEWEST_KEPT);
}

/* Whether the arrays of numbers could become much shorter. */
static bool numbers_are_loose(const kithi_table_numbers *numbers) {
    return is_oversized(numbers) ||
           (can_lose_the_last(numbers) && numbers->free_count > numbers->used_count * LOOSE_RATIO);
}

/* Shortens the arrays, as far as the budget, in bytes, goes. False if memory runs out. */
static bool trim_numbers(kithi_heap *heap, kithi_table_numbers *numbers, size_t *budget) {
    for (; *budget && can_lose_the_last(numbers); kithi_spend(budget, COST_OF_A_NUMBER)) {
        unlist(numbers, (uint32_t)--numbers->tables.count);
        numbers->links.count = numbers->type_masks.count = numbers->tables.count;
    }
    if (!*budget || !is_oversized(numbers)) return true;

    const size_t excess =
        numbers->tables.capacity - kithi_max(numbers->tables.count * 2, FEWEST_KEPT);
    const size_t step =
        heap->shrinks_in_place ? kithi_min(excess, *budget / COST_OF_A_NUMBER * 4 + 1) : excess;
    const size_t capacity = numbers->tables.capacity - step;
    kithi_spend(budget, step * (COST_OF_A_NUMBER / 4));
    numbers->links.count = numbers->type_masks.count = numbers->tables.count;
    return KITHI_ARRAY_RESIZE(heap, &numbers->links, capacity) &&
           KITHI_ARRAY_RESIZE(heap, &numbers->type_masks, capacity) &&
           KITHI_ARRAY_RESIZE(heap, &numbers->tables, capacity);
}

/* ---- By signature ---- */

static size_t shard_for(uint64_t hash) {
    return 1 + hash % KITHI_SHARDS;
}

static void unhash(kithi_store *store, const kithi_table *table) {
    kithi_map_remove_pointer(&store->tables.by_hash[table->shard], table->hash, table);
}

kithi_table *kithi_prepare_table(kithi_store *store, kithi_signature signature, uint64_t hash) {
    kithi_map *maps = store->tables.by_hash;
    const size_t shard = maps[0].count < KITHI_UNSHARDED_TABLES ? 0 : shard_for(hash);
    const bool has_room = kithi_reserve_table_lists(store, signature) &&
                          kithi_map_reserve(&store->heap, &maps[shard], 1);
    kithi_table *table = has_room ? kithi_table_new(&store->heap, &store->types, signature) : NULL;
    if (!table) return NULL;
    table->hash = hash;
    table->shard = (uint8_t)shard;
    kithi_map_insert(&maps[shard], hash)->pointer = table;
    return table;
}

void kithi_abandon_table(kithi_store *store, kithi_table *table) {
    unhash(store, table);
    kithi_table_free(&store->heap, table);
}

void kithi_index_table(kithi_store *store, kithi_table *table) {
    kithi_tables *tables = &store->tables;
    table->number = take_number(&tables->numbers, table);
    kithi_list_table(store, table);
    tables->with_pairs += table->has_pairs;
}

static kithi_table *find_in(const kithi_map *by_hash, kithi_signature signature, uint64_t hash) {
    for (const kithi_map_entry *entry = kithi_map_find_inline(by_hash, hash); entry;
         entry = kithi_map_find_next(by_hash, entry)) {
        if (kithi_table_has_signature(entry->pointer, signature)) return entry->pointer;
    }
    return NULL;
}

kithi_table *kithi_find_table(const kithi_store *store, kithi_signature signature, uint64_t hash) {
    kithi_table *table = find_in(&store->tables.by_hash[0], signature, hash);
    return table ? table : find_in(&store->tables.by_hash[shard_for(hash)], signature, hash);
}

kithi_table *kithi_obtain_hashed_table(kithi_store *store, kithi_signature signature, uint64_t hash,
                                       kithi_fault *fault) {
    kithi_table *table = kithi_find_table(store, signature, hash);
    if (table || !kithi_reserve_numbers(&store->heap, &store->tables.numbers, 1, fault))
        return table;
    table = kithi_prepare_table(store, signature, hash);
    if (!kithi_allocated(fault, table != NULL)) return NULL;

    kithi_index_table(store, table);
    kithi_list_append(&store->tables.created, &table->event);
    store->tables.made_lately++;
    kithi_watch(&store->watched_tables, &table->rows);
    return table;
}

void kithi_prefetch_discard(const kithi_store *store, const kithi_table *table) {
    const size_t lines =
        kithi_min((sizeof *table + table->width * sizeof(kithi_column)) / KITHI_CACHE_LINE + 2, 8);
    const kithi_map *shard = &store->tables.by_hash[table->shard];
    const kithi_neighbours *links =
        &kithi_table_links_of(table, &table->columns[1])->lists[KITHI_WITH_ID];
    KITHI_PREFETCH(&shard->entries[kithi_map_home(shard, table->hash)]);
    KITHI_PREFETCH(&store->tables.numbers.links.items[table->number]);
    KITHI_PREFETCH(&store->tables.numbers.type_masks.items[table->number]);
    KITHI_PREFETCH(table->rows.watch.prev);
    KITHI_PREFETCH(table->rows.watch.next);
    kithi_prefetch_lines(table->columns[0].data, 2);
    kithi_prefetch_lines(kithi_table_numbered(store, links->prev), lines);
    kithi_prefetch_lines(kithi_table_numbered(store, links->next), lines);
    if (table->rows.count)
        KITHI_PREFETCH(kithi_record_of(&store->entities, kithi_row_entities(&table->rows)[0]));
}

/* Cuts every edge of a table that is about to be freed. */
static void cut_edges(kithi_store *store, kithi_table *table) {
    kithi_map_settle(&store->heap, &table->add_edges, &(size_t){SIZE_MAX});
    const kithi_map_entry *edge = table->add_edges.entries;
    for (uint32_t left = table->add_edges.count; left; edge++) {
        if (!edge->key) continue;
        kithi_table_links_for(edge->pointer, edge->key)->without = 0;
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

void kithi_unindex_table(kithi_store *store, kithi_table *table) {
    cut_edges(store, table);
    kithi_unlist_table(store, table);
    unhash(store, table);
    store->tables.with_pairs -= table->has_pairs;
}

void kithi_free_unindexed_table(kithi_store *store, kithi_table *table) {
    kithi_tables *tables = &store->tables;
    store->last_left = store->root;
    kithi_unlink(&table->event);
    kithi_unlink(&table->rows.watch);
    return_number(&tables->numbers, table->number);
    kithi_table_free(&store->heap, table);
}

kithi_table *kithi_table_after(const kithi_store *store, size_t *number) {
    while (++*number < store->tables.numbers.tables.count) {
        kithi_table *table = kithi_table_numbered(store, *number);
        if (table) return table;
    }
    return NULL;
}

bool kithi_table_index_is_loose(const kithi_tables *tables) {
    for (size_t i = 0; i < KITHI_COUNT_OF(tables->by_hash); i++) {
        const kithi_map *shard = &tables->by_hash[i];
        if (kithi_map_is_loose(shard) || (shard->entries && !shard->count)) return true;
    }
    return numbers_are_loose(&tables->numbers);
}

bool kithi_trim_table_index(kithi_heap *heap, kithi_tables *tables, uint32_t shards, bool now,
                            size_t *budget) {
    bool has_memory = true;
    for (; shards > 0 && *budget; shards--) {
        kithi_map *shard = &tables->by_hash[tables->next_shard++ % KITHI_COUNT_OF(tables->by_hash)];
        const size_t capacity = kithi_map_capacity(shard);
        has_memory &= kithi_map_trim(heap, shard, now || (!shard->count && !shard->was_used));
        /* A shard that shrinks has been read through, as well as given back. */
        if (kithi_map_capacity(shard) < capacity)
            kithi_spend(budget, 4 * capacity * sizeof(kithi_map_entry));
        kithi_map_settle(heap, shard, budget);
    }
    const bool is_due = now || numbers_are_loose(&tables->numbers);
    return (!is_due || trim_numbers(heap, &tables->numbers, budget)) && has_memory;
}
