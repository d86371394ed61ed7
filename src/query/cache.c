#include "query/cache.h"

#include "base/pieces.h"
#include "query/changed.h"
#include "storage/tables/table_index.h"
#include "storage/tables/table_lists.h"

/* The key of a query that requires no id of a table. */
#define EVERY_TABLE KITH_ANY_TYPE

/* How few tables a term can be expected to have: lower is rarer. */
static uint64_t commonness(const kithi_term *term) {
    if (kithi_is_wildcard(term->id)) return UINT64_MAX;
    return kithi_is_pair(term->id) ? 0 : term->type->tables[KITHI_WITH_ID].count + 1ULL;
}

/* The rarest id that the plan requires of a table; for a wildcard, its type with KITH_ANY. Of
 * equals it takes the type registered last, which tends to stay rarer. */
static kith_id key_of(const kithi_plan *plan) {
    const kithi_term *best = NULL;
    for (uint32_t terms = plan->required & plan->in_table; terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        if (!best || commonness(term) < commonness(best) ||
            (commonness(term) == commonness(best) && term->id > best->id))
            best = term;
    }
    if (best) return kithi_is_wildcard(best->id) ? KITH_PAIR(best->id, KITH_ANY) : best->id;
    return plan->drivers && !plan->changed ? KITH_NULL : EVERY_TABLE;
}

static void file(kithi_query_table *match) {
    kithi_list_append(match->table->rows.count ? &match->query->filled : &match->query->empty,
                      &match->link);
}

/* False if memory runs out. */
static bool offer(kithi_heap *heap, kith_query *query, kithi_table *table) {
    if (!kithi_plan_admits(&query->plan, table)) return true;
    kithi_query_table *match = kithi_alloc_piece(heap, sizeof *match, KITHI_ALIGN);
    if (!match) return false;
    kithi_query_table **link = &table->matches;
    while (!query->plan.changed && *link && (*link)->query->plan.changed)
        link = &(*link)->next_of_table;
    *match = (kithi_query_table){.table = table,
                                 .query = query,
                                 .next_of_table = *link,
                                 .due_in = query->changes.last_finished};
    *link = match;
    file(match);
    return true;
}

static bool offer_existing_tables(kithi_store *store, kith_query *query) {
    kithi_table *table = NULL;
    if (kithi_is_wildcard(query->key)) {
        size_t number = 0;
        while ((table = kithi_table_after(store, &number)) && offer(&store->heap, query, table)) {
        }
    } else if (query->key) {
        table = kithi_first_table_with(store, query->key);
        while (table && offer(&store->heap, query, table))
            table = kithi_next_table_with(store, table, query->key);
    }
    return table == NULL;
}

static bool was_filled_before(const kithi_link *a, const kithi_link *b) {
    return kithi_query_table_at(a)->table->filled_at < kithi_query_table_at(b)->table->filled_at;
}

static void index_by_key(kithi_queries *queries, kith_query *query) {
    if (!query->key) return;
    kithi_map_entry *entry = kithi_map_find(&queries->by_key, query->key);
    query->next_with_key = entry ? entry->pointer : NULL;
    (entry ? entry : kithi_map_insert(&queries->by_key, query->key))->pointer = query;
}

static void unindex_by_key(kithi_queries *queries, const kith_query *query) {
    if (!query->key) return;
    kithi_map_entry *entry = kithi_map_find(&queries->by_key, query->key);
    kith_query *first = entry->pointer;
    kith_query **link = &first;
    while (*link != query) link = &(*link)->next_with_key;
    *link = query->next_with_key;
    entry->pointer = first;
    if (!first) kithi_map_remove(&queries->by_key, entry);
}

void kithi_queries_init(kithi_queries *queries) {
    kithi_list_init(&queries->living);
    kithi_list_init(&queries->freed);
}

kith_query *kithi_query_new(kithi_store *store, kithi_queries *queries, const kith_query_desc *desc,
                            const char *name, kithi_fault *fault) {
    kithi_heap *heap = &store->heap;
    kithi_plan plan;
    if (!kithi_make_plan(store, desc, &plan, fault)) return NULL;
    kith_query *query = kithi_map_reserve(heap, &queries->by_key, 1)
                            ? kithi_alloc(heap, sizeof *query, KITHI_ALIGN)
                            : NULL;
    if (!kithi_allocated(fault, query != NULL)) return NULL;

    *query = (kith_query){.plan = plan, .key = key_of(&plan)};
    kithi_list_init(&query->filled);
    kithi_list_init(&query->empty);
    kithi_list_append(&queries->living, &query->link);
    index_by_key(queries, query);
    kithi_count_trackers(store, &plan, true);
    query->name = kithi_string_copy(heap, name);
    if (!kithi_allocated(fault, query->name && offer_existing_tables(store, query))) {
        kithi_query_free(store, queries, query);
        return NULL;
    }
    kithi_list_sort(&query->filled, was_filled_before);
    return query;
}

static void free_match(kithi_heap *heap, kithi_query_table **link) {
    kithi_query_table *match = *link;
    *link = match->next_of_table;
    kithi_unlink(&match->link);
    kithi_free_piece(heap, match, sizeof *match, KITHI_ALIGN);
}

static void free_matches(kithi_heap *heap, const kithi_link *list) {
    while (!kithi_list_is_empty(list)) {
        const kithi_query_table *match = kithi_query_table_at(list->next);
        kithi_query_table **link = &match->table->matches;
        while (*link != match) link = &(*link)->next_of_table;
        free_match(heap, link);
    }
}

void kithi_query_free(kithi_store *store, kithi_queries *queries, kith_query *query) {
    kithi_heap *heap = &store->heap;
    kithi_count_trackers(store, &query->plan, false);
    free_matches(heap, &query->filled);
    free_matches(heap, &query->empty);
    unindex_by_key(queries, query);
    kithi_unlink(&query->link);
    kithi_order_free(heap, &query->order);
    kithi_string_free(heap, query->name);
    kithi_free(heap, query, sizeof *query, KITHI_ALIGN);
}

static void free_newest_first(kithi_store *store, kithi_queries *queries, const kithi_link *list) {
    while (!kithi_list_is_empty(list)) kithi_query_free(store, queries, kithi_query_at(list->prev));
}

void kithi_queries_free(kithi_store *store, kithi_queries *queries) {
    size_t number = 0;
    for (kithi_table *table; (table = kithi_table_after(store, &number));)
        kithi_queries_forget(&store->heap, table);
    free_newest_first(store, queries, &queries->freed);
    free_newest_first(store, queries, &queries->living);
    kithi_map_free(&store->heap, &queries->by_key);
}

void kithi_queries_bury(kithi_store *store, kithi_queries *queries) {
    free_newest_first(store, queries, &queries->freed);
}

static bool offer_to_key(kithi_heap *heap, const kithi_queries *queries, kith_id key,
                         kithi_table *table) {
    const kithi_map_entry *entry = kithi_map_find(&queries->by_key, key);
    for (kith_query *query = entry ? entry->pointer : NULL; query; query = query->next_with_key) {
        if (!offer(heap, query, table)) return false;
    }
    return true;
}

bool kithi_queries_meet(kithi_heap *heap, const kithi_queries *queries, kithi_table *table) {
    for (uint32_t i = 1; i < table->width; i++) {
        const kithi_column *column = &table->columns[i];
        const bool is_first_of_type = column[-1].type != column->type;
        if (!offer_to_key(heap, queries, column->id, table) ||
            (is_first_of_type &&
             !offer_to_key(heap, queries, KITH_PAIR(column->id, KITH_ANY), table))) {
            return false;
        }
    }
    return offer_to_key(heap, queries, EVERY_TABLE, table);
}

void kithi_queries_refile(const kithi_table *table) {
    for (kithi_query_table *match = table->matches; match; match = match->next_of_table)
        file(match);
}

void kithi_queries_forget(kithi_heap *heap, kithi_table *table) {
    while (table->matches) free_match(heap, &table->matches);
}
