#include "storage/table_index.h"

#include "base/arithmetic.h"
#include "storage/edges.h"
#include "storage/table_lists.h"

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
    table->number = kithi_take_number(&tables->numbers, table);
    kithi_list_table(store, table);
    tables->with_pairs += table->has_pairs;
}

static kithi_table *find_in(const kithi_map *by_hash, kithi_signature signature, uint64_t hash) {
    for (const kithi_map_entry *entry = kithi_map_find(by_hash, hash); entry;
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
    kithi_list_append(&store->tables.fresh, &table->news);
    store->tables.made_lately++;
    kithi_watch(&store->watched_tables, &table->rows);
    return table;
}

void kithi_prefetch_discard(const kithi_store *store, const kithi_table *table) {
    const size_t lines =
        kithi_min((sizeof *table + table->width * sizeof(kithi_column)) / KITHI_CACHE_LINE + 2, 8);
    const kithi_map *shard = &store->tables.by_hash[table->shard];
    const kithi_table_links *links = kithi_table_links_of(table, &table->columns[1]);
    KITHI_PREFETCH(&shard->entries[kithi_map_home(shard, table->hash)]);
    KITHI_PREFETCH(&store->tables.numbers.links.items[table->number]);
    kithi_prefetch_lines(table->columns[0].data, 2);
    kithi_prefetch_lines(kithi_table_numbered(store, links->prev), lines);
    kithi_prefetch_lines(kithi_table_numbered(store, links->next), lines);
}

void kithi_unindex_table(kithi_store *store, kithi_table *table) {
    kithi_cut_edges(store, table);
    kithi_unlist_table(store, table);
    unhash(store, table);
    store->tables.with_pairs -= table->has_pairs;
}

void kithi_free_unindexed_table(kithi_store *store, kithi_table *table) {
    kithi_tables *tables = &store->tables;
    kithi_unlink(&table->news);
    kithi_unlink(&table->rows.watch);
    kithi_return_number(&tables->numbers, table->number);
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
    return kithi_numbers_are_loose(&tables->numbers);
}

bool kithi_trim_table_index(kithi_heap *heap, kithi_tables *tables, uint32_t shards, bool now,
                            size_t *budget) {
    bool has_memory = true;
    for (; shards > 0 && *budget; shards--) {
        kithi_map *shard = &tables->by_hash[tables->next_shard++ % KITHI_COUNT_OF(tables->by_hash)];
        const size_t capacity = kithi_map_capacity(shard);
        has_memory &= kithi_map_trim(heap, shard, now || (!shard->count && !shard->was_used));
        /* It has been read through, as well as given back. */
        if (kithi_map_capacity(shard) < capacity)
            kithi_spend(budget, 4 * capacity * sizeof(kithi_map_entry));
    }
    const bool is_due = now || kithi_numbers_are_loose(&tables->numbers);
    return (!is_due || kithi_trim_numbers(heap, &tables->numbers, budget)) && has_memory;
}
