#include "query/match/search.h"

#include "storage/tables/table_lists.h"

/* A step along a list misses the cache, where the next mask does not. */
enum { MASKS_FOR_A_STEP = 32 };

static kith_id key_of_term(kith_id id) {
    const bool is_any_pair = kithi_is_wildcard(id) && kith_id_target(id) != KITH_ANY;
    return is_any_pair ? KITH_PAIR(kith_id_type(id), KITH_ANY_TARGET) : id;
}

static bool is_exact_pair(kith_id id) {
    return kithi_is_pair(id) && !kithi_is_wildcard(id);
}

kith_id kithi_rarest_key(const kithi_store *store, const kithi_plan *plan, size_t *count) {
    kith_id rarest = KITH_NULL;
    *count = SIZE_MAX;
    /* The tables of an exact pair must be walked to be counted, so those go last, with a bound. */
    for (int pairs = 0; pairs < 2; pairs++) {
        for (uint32_t terms = plan->keyed; terms;) {
            const kith_id key =
                key_of_term(kithi_own_pattern(&plan->terms[kithi_take_bit(&terms)]));
            if (is_exact_pair(key) != pairs) continue;
            const size_t tables = kith_id_target(key) == KITH_ANY
                                      ? SIZE_MAX
                                      : kithi_count_tables_with(store, key, *count);
            /* Of equals, a pair or the type registered last tends to stay rarer. */
            if (tables > *count || (tables == *count && (pairs ? tables > 0 : key < rarest)))
                continue;
            rarest = key;
            *count = tables;
        }
    }
    return rarest;
}

kithi_search kithi_begin_search(const kithi_store *store, const kithi_plan *plan) {
    size_t count = 0;
    const kith_id key = kithi_rarest_key(store, plan, &count);
    /* A mask does not tell a type's targets apart, so it may let far more tables through than a
     * pair's list has. */
    const size_t masks = store->tables.numbers.type_masks.count;
    if (count > masks / (kithi_is_pair(key) ? 2 : MASKS_FOR_A_STEP))
        return (kithi_search){.store = store, .plan = plan};
    return (kithi_search){store, plan, key, kithi_first_table_with(store, key), 0};
}

static kithi_table *next_candidate(kithi_search *search) {
    const kithi_store *store = search->store;
    if (search->key) {
        kithi_table *table = search->next;
        if (table) search->next = kithi_next_table_with(store, table, search->key);
        return table;
    }
    const uint64_t *masks = store->tables.numbers.type_masks.items;
    const size_t count = store->tables.numbers.type_masks.count;
    const uint64_t needed = search->plan->type_mask;
    size_t number = search->number;
    while (number < count && (needed & ~masks[number])) number++;
    search->number = number + 1;
    return number < count ? kithi_table_numbered(store, number) : NULL;
}

kithi_table *kithi_search_on(kithi_search *search) {
    kithi_table *table = next_candidate(search);
    while (table && !kithi_plan_admits(search->plan, table)) table = next_candidate(search);
    return table;
}

/* Puts a list of `count` tables in the order of their filling. False if memory runs out. */
static bool sort_by_filling(kithi_heap *heap, kithi_arena *arena, kithi_link *list, size_t count) {
    const kithi_arena_mark mark = arena->at;
    kithi_keyed *items = kithi_arena_take(heap, arena, 2 * count * sizeof *items, KITHI_ALIGN);
    if (!items) return false;
    kithi_keyed *item = items;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, list)
        *item++ = (kithi_keyed){kithi_table_at(link)->filled_at, (uintptr_t)kithi_table_at(link)};
    kithi_sort_keyed(items, items + count, count, UINT64_MAX, 0);
    item = items;
    KITHI_EACH_LINK (link, list)
        KITHI_OWNER(link, kithi_listed_table, link)->table =
            kithi_address_at(NULL, (size_t)item++->value);
    kithi_arena_rewind(arena, mark);
    return true;
}

bool kithi_list_tables(const kithi_store *store, const kithi_plan *plan, kithi_heap *heap,
                       kithi_arena *arena, kithi_link *list) {
    kithi_search search = kithi_begin_search(store, plan);
    size_t count = 0;
    uint64_t last_filled_at = 0;
    bool is_sorted = true;
    kithi_list_init(list);
    for (kithi_table *table; (table = kithi_search_on(&search));) {
        if (table->rows.count == 0) continue;
        kithi_listed_table *item = kithi_arena_take(heap, arena, sizeof *item, KITHI_ALIGN);
        if (!item) return false;
        *item = (kithi_listed_table){.table = table};
        kithi_list_push(list, &item->link);
        is_sorted &= table->filled_at > last_filled_at;
        last_filled_at = table->filled_at;
        count++;
    }
    return is_sorted || sort_by_filling(heap, arena, list, count);
}
