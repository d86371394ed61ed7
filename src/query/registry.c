#include "query/registry.h"

#include "query/changes/tracker.h"
#include "query/compile/compile.h"
#include "query/text/parse.h"
#include "storage/tables/table_index.h"
#include "storage/validate.h"

void kithi_queries_init(kithi_queries *queries) {
    kithi_list_init(&queries->living);
    kithi_list_init(&queries->freed);
}

/* Gives a new query what it owns. False if memory runs out. */
static bool furnish(kithi_store *store, kithi_queries *queries, kith_query *query, const char *name,
                    bool is_kept) {
    const kithi_plan *plan = &query->plan;
    return (!name || (query->name = kithi_string_copy(&store->heap, name))) &&
           (!kithi_has_order(plan) ||
            (query->order = kithi_alloc_zeroed(&store->heap, sizeof *query->order))) &&
           (!plan->tracks_entities || kithi_make_tracker(store, query)) &&
           (!(is_kept || plan->changed) || !kithi_needs_tables(plan) ||
            kithi_build_cache(store, queries, query));
}

static bool keep_var_names(kithi_heap *heap, kith_query *query, const kithi_var_names *names) {
    query->var_names = kithi_alloc(heap, sizeof *names, KITHI_ALIGN);
    if (query->var_names) *query->var_names = *names;
    return query->var_names != NULL;
}

kith_query *kithi_query_new(kithi_store *store, kithi_queries *queries, const kith_query_desc *desc,
                            bool is_kept, kithi_fault *fault) {
    kithi_plan plan;
    kithi_var_names var_names;
    if (!(desc->text ? kithi_compile_text(store, desc, &plan, &var_names, fault)
                     : kithi_compile(store, desc, 0, &plan, fault)))
        return NULL;
    kith_query *query = kithi_alloc(&store->heap, sizeof *query, KITHI_ALIGN);
    if (!kithi_allocated(fault, query != NULL)) return NULL;

    memset(query, 0, offsetof(kith_query, plan));
    query->plan = plan;
    kithi_list_append(&queries->living, &query->link);
    queries->uncached_count += kithi_needs_tables(&plan);
    if (kithi_flags_tables(&plan)) kithi_track_changes(store, query, true);
    if (kithi_allocated(fault, (!desc->text || keep_var_names(&store->heap, query, &var_names)) &&
                                   furnish(store, queries, query, desc->name, is_kept)))
        return query;
    kithi_query_free(store, queries, query);
    return NULL;
}

void kithi_query_free(kithi_store *store, kithi_queries *queries, kith_query *query) {
    kithi_heap *heap = &store->heap;
    if (kithi_flags_tables(&query->plan)) kithi_track_changes(store, query, false);
    kithi_free_tracker(store, query);
    kithi_trim_order(store, query, true);
    kithi_free_cache(heap, queries, query);
    queries->uncached_count -= kithi_needs_tables(&query->plan);
    kithi_unlink(&query->link);
    kithi_free(heap, query->order, sizeof *query->order, KITHI_ALIGN);
    if (query->var_names) kithi_free(heap, query->var_names, sizeof *query->var_names, KITHI_ALIGN);
    kithi_string_free(heap, query->name);
    kithi_free(heap, query, sizeof *query, KITHI_ALIGN);
}

static void free_all(kithi_store *store, kithi_queries *queries, const kithi_link *list) {
    while (!kithi_list_is_empty(list)) kithi_query_free(store, queries, kithi_query_at(list->prev));
}

void kithi_queries_bury(kithi_store *store, kithi_queries *queries) {
    free_all(store, queries, &queries->freed);
}

void kithi_queries_free(kithi_store *store, kithi_queries *queries) {
    free_all(store, queries, &queries->freed);
    free_all(store, queries, &queries->living);
    kithi_map_free(&store->heap, &queries->by_key);
}

void kithi_want_cache(kithi_store *store, kithi_queries *queries, kith_query *query) {
    if (query->cache.was_wanted && kithi_needs_tables(&query->plan))
        kithi_build_cache(store, queries, query);
    query->cache.was_wanted = true;
}

void kithi_cache_all(kithi_store *store, kithi_queries *queries, const kith_query *running) {
    for (const kithi_link *link = queries->living.prev;
         queries->uncached_count && link != &queries->living; link = link->prev) {
        kith_query *query = kithi_query_at(link);
        if (query != running && !query->cache.is_built && kithi_needs_tables(&query->plan))
            kithi_build_cache(store, queries, query);
    }
}

/* ---- Invariants ---- */

static const char *validate_list(const kith_query *query, const kithi_link *list, size_t *count) {
    const bool should_be_filled = list == &query->cache.filled;
    uint64_t last_filled_at = 0;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, list) {
        const kithi_table *table = kithi_table_at(link);
        KITHI_INVARIANT(kithi_query_table_at(link)->query == query &&
                            kithi_plan_admits(&query->plan, table),
                        "a query knows only tables that it admits");
        ++*count;
        if (kithi_is_linked(&table->event)) continue;
        KITHI_INVARIANT((table->rows.count > 0) == should_be_filled,
                        "a query knows which of its tables are empty");
        KITHI_INVARIANT(!should_be_filled || table->filled_at > last_filled_at,
                        "a query's tables are in the order of filling");
        last_filled_at = table->filled_at;
    }
    return NULL;
}

static const char *validate_cache(const kithi_store *store, const kith_query *query,
                                  size_t *entries) {
    if (!query->cache.is_built) return NULL;
    size_t known = 0;
    const char *broken = validate_list(query, &query->cache.filled, &known);
    if (!broken) broken = validate_list(query, &query->cache.empty, &known);
    if (broken) return broken;
    *entries += known;

    size_t number = 0;
    for (const kithi_table *table; (table = kithi_table_after(store, &number));)
        known -= kithi_plan_admits(&query->plan, table);
    KITHI_INVARIANT(known == 0, "a query knows every table that it admits");
    return NULL;
}

const char *kithi_validate_queries(const kithi_store *store, const kithi_queries *queries) {
    const kithi_link *const lists[] = {&queries->living, &queries->freed};
    size_t entries = 0;
    for (size_t i = 0; i < KITHI_COUNT_OF(lists); i++) {
        const kithi_link *link = NULL;
        KITHI_EACH_LINK (link, lists[i]) {
            const char *broken = validate_cache(store, kithi_query_at(link), &entries);
            if (!broken) broken = kithi_validate_order(store, kithi_query_at(link));
            if (broken) return broken;
        }
    }
    size_t number = 0;
    for (const kithi_table *table; (table = kithi_table_after(store, &number));) {
        KITHI_INVARIANT(store->tables.numbers.type_masks.items[number] == table->type_mask,
                        "a search sees each table's mask");
        for (const kithi_query_table *entry = table->queries; entry; entry = entry->next)
            KITHI_INVARIANT(entry->listed.table == table && entries-- > 0,
                            "a table's queries have it in their caches");
    }
    KITHI_INVARIANT(entries == 0, "a cached table lists its query");
    return NULL;
}
