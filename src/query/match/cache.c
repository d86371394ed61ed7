#include "query/match/cache.h"

#include "base/pieces.h"
#include "query/match/search.h"

/* The key of a query that requires no id of a table. */
#define EVERY_TABLE KITH_ANY_TYPE

static size_t size_of_entry(const kith_query *query) {
    return kithi_flags_tables(&query->plan) ? sizeof(kithi_tracked_table)
                                            : sizeof(kithi_query_table);
}

static void file(kithi_query_table *entry) {
    kithi_cache *cache = &entry->query->cache;
    kithi_list_append(entry->listed.table->rows.count ? &cache->filled : &cache->empty,
                      &entry->listed.link);
}

static void join_table(kithi_query_table *entry, kithi_table *table) {
    kithi_query_table *first = table->queries;
    entry->prev = first ? first->prev : entry;
    if (first) first->prev = entry;
    if (first && !kithi_flags_tables(&entry->query->plan)) {
        entry->prev->next = entry;
    } else {
        entry->next = first;
        table->queries = entry;
    }
}

/* False if memory runs out. */
static bool add_entry(kithi_heap *heap, kith_query *query, kithi_table *table) {
    kithi_query_table *entry = kithi_alloc_piece(heap, size_of_entry(query), KITHI_ALIGN);
    if (!entry) return false;
    const kithi_query_table fresh = {.listed = {.table = table}, .query = query};
    if (kithi_flags_tables(&query->plan)) {
        *(kithi_tracked_table *)entry = (kithi_tracked_table){.entry = fresh};
    } else {
        *entry = fresh;
    }
    join_table(entry, table);
    file(entry);
    return true;
}

static void free_entry(kithi_heap *heap, kithi_query_table *entry) {
    kithi_query_table **first = &entry->listed.table->queries;
    (entry->next ? entry->next : *first)->prev = entry->prev;
    *(entry == *first ? first : &entry->prev->next) = entry->next;
    kithi_unlink(&entry->listed.link);
    kithi_free_piece(heap, entry, size_of_entry(entry->query), KITHI_ALIGN);
}

static void free_entries(kithi_heap *heap, const kithi_cache *cache) {
    while (!kithi_list_is_empty(&cache->filled))
        free_entry(heap, kithi_query_table_at(cache->filled.next));
    while (!kithi_list_is_empty(&cache->empty))
        free_entry(heap, kithi_query_table_at(cache->empty.next));
}

/* A table offers each of its ids, and each of its types with KITH_ANY. */
static kith_id key_of(const kithi_store *store, const kithi_plan *plan) {
    size_t count = 0;
    const kith_id key = kithi_rarest_key(store, plan, &count);
    if (!key) return EVERY_TABLE;
    return kithi_is_wildcard(key) ? KITH_PAIR(key, KITH_ANY) : key;
}

static void join_key(kithi_map *by_key, kith_query *query) {
    kithi_map_entry *entry = kithi_map_find(by_key, query->cache.key);
    kith_query *first = entry ? entry->pointer : NULL;
    query->cache.next_with_key = first;
    if (first) first->cache.prev_with_key = query;
    (entry ? entry : kithi_map_insert(by_key, query->cache.key))->pointer = query;
}

static void leave_key(kithi_map *by_key, const kithi_cache *cache) {
    if (cache->next_with_key) cache->next_with_key->cache.prev_with_key = cache->prev_with_key;
    if (cache->prev_with_key) {
        cache->prev_with_key->cache.next_with_key = cache->next_with_key;
        return;
    }
    kithi_map_entry *entry = kithi_map_find(by_key, cache->key);
    entry->pointer = cache->next_with_key;
    if (!entry->pointer) kithi_map_remove(by_key, entry);
}

static bool was_filled_before(const kithi_link *a, const kithi_link *b) {
    return kithi_table_at(a)->filled_at < kithi_table_at(b)->filled_at;
}

bool kithi_build_cache(kithi_store *store, kithi_queries *queries, kith_query *query) {
    kithi_cache *cache = &query->cache;
    if (!kithi_map_reserve(&store->heap, &queries->by_key, 1)) return false;
    kithi_list_init(&cache->filled);
    kithi_list_init(&cache->empty);
    kithi_search search = kithi_begin_search(store, &query->plan);
    for (kithi_table *table; (table = kithi_search_on(&search));) {
        if (add_entry(&store->heap, query, table)) continue;
        free_entries(&store->heap, cache);
        return false;
    }
    kithi_list_sort(&cache->filled, was_filled_before);
    cache->key = key_of(store, &query->plan);
    join_key(&queries->by_key, query);
    cache->is_built = true;
    queries->uncached_count--;
    return true;
}

void kithi_free_cache(kithi_heap *heap, kithi_queries *queries, kith_query *query) {
    if (!query->cache.is_built) return;
    free_entries(heap, &query->cache);
    leave_key(&queries->by_key, &query->cache);
    query->cache = (kithi_cache){0};
    queries->uncached_count++;
}

static bool offer_to_key(kithi_heap *heap, const kithi_queries *queries, kith_id key,
                         kithi_table *table) {
    const kithi_map_entry *entry = kithi_map_find(&queries->by_key, key);
    for (kith_query *query = entry ? entry->pointer : NULL; query;
         query = query->cache.next_with_key) {
        if (kithi_plan_admits(&query->plan, table) && !add_entry(heap, query, table)) return false;
    }
    return true;
}

bool kithi_queries_meet(kithi_heap *heap, const kithi_queries *queries, kithi_table *table) {
    for (uint32_t i = 1; i < table->width; i++) {
        const kithi_column *column = &table->columns[i];
        const bool is_first_of_type = column[-1].type != column->type;
        if (!offer_to_key(heap, queries, column->id, table) ||
            (is_first_of_type &&
             !offer_to_key(heap, queries, KITH_PAIR(column->id, KITH_ANY), table)))
            return false;
    }
    return offer_to_key(heap, queries, EVERY_TABLE, table);
}

void kithi_queries_refile(const kithi_table *table) {
    for (kithi_query_table *entry = table->queries; entry; entry = entry->next) file(entry);
}

void kithi_queries_forget(kithi_heap *heap, kithi_table *table) {
    while (table->queries) free_entry(heap, table->queries);
}
