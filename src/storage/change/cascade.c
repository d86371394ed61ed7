#include "storage/change/cascade.h"

#include "base/sort.h"
#include "storage/change/commit.h"
#include "storage/relations/sources.h"
#include "storage/tables/table_index.h"
#include "storage/tables/table_lists.h"

/* The order of death decides which handles are issued next. Taking the highest slot first makes
 * it the same for any storage, and tends to take each row from the end of its table. */
static bool sort_doomed(kithi_heap *heap, kithi_marks *marks, size_t first) {
    const size_t count = marks->list.count - first;
    if (count < 2) return true;
    if (!KITHI_ARRAY_RESERVE(heap, &marks->list, marks->list.count + count)) return false;
    kith_entity *doomed = marks->list.items + first;
    kithi_sort_by_bits(doomed, doomed + count, count, KITHI_MAX_SLOTS - 1);
    for (size_t low = 0, high = count - 1; low < high; low++, high--) {
        const kith_entity swapped = doomed[low];
        doomed[low] = doomed[high];
        doomed[high] = swapped;
    }
    return true;
}

/* The place of the first of the doomed, from `at` on, that is a target; else their count. */
static KITHI_NOINLINE size_t next_target(const kithi_store *store, size_t at) {
    const kithi_marks *marks = &store->marks;
    while (at < marks->list.count && !kithi_next_targets_map(store, NULL, marks->list.items[at]))
        at++;
    return at;
}

bool kithi_doom(kithi_store *store, kith_entity entity, bool keeps_order) {
    kithi_marks *marks = &store->marks;
    const size_t first = marks->list.count;
    if (!kithi_mark(&store->heap, marks, &entity, 1)) return false;
    for (size_t i = first; (i = next_target(store, i)) < marks->list.count; i++) {
        const kith_entity target = marks->list.items[i];
        const kithi_type *type = NULL;
        for (kith_id after = KITH_NULL;
             (type = kithi_lowest_relation_to(store, target, after, true)); after = type->desc.id) {
            if (!kithi_mark_sources(store, kithi_targets_map(type), target)) return false;
        }
    }
    if (keeps_order && !KITHI_ARRAY_RESERVE(&store->heap, &marks->order, marks->list.count))
        return false;
    for (size_t i = marks->list.count; keeps_order && i-- > first;)
        marks->order.items[marks->order.count++] = marks->list.items[i];
    return sort_doomed(&store->heap, marks, first);
}

typedef struct dying_table {
    kithi_link link;
    kithi_run run;
} dying_table;

static kithi_run *run_at(const kithi_link *link) {
    return &KITHI_OWNER(link, dying_table, link)->run;
}

static bool was_filled_before(const kithi_link *a, const kithi_link *b) {
    return run_at(a)->table->filled_at < run_at(b)->table->filled_at;
}

static bool names_the_doomed(const kithi_store *store, kith_id id) {
    return kithi_is_pair(id) && kithi_is_marked(&store->marks, kith_id_target(id));
}

/* A table may name several of the doomed, and is listed for the first. */
static bool is_first_doomed_id(const kithi_store *store, const kithi_table *table, kith_id id) {
    const kithi_column *column = table->columns + 1;
    while (!names_the_doomed(store, column->id)) column++;
    return column->id == id;
}

static bool list_tables_with(kithi_store *store, kithi_arena *arena, kith_id pair,
                             kithi_link *list) {
    for (kithi_table *table = kithi_first_table_with(store, pair); table;
         table = kithi_next_table_with(store, table, pair)) {
        kithi_prefetch_lines(table, 6);
        if (!is_first_doomed_id(store, table, pair)) continue;
        kithi_prefetch_discard(store, table);
        dying_table *dying = kithi_arena_take(&store->heap, arena, sizeof *dying, KITHI_ALIGN);
        if (!dying) return false;
        *dying = (dying_table){.run = {.table = table}};
        kithi_list_push(list, &dying->link);
    }
    return true;
}

static bool list_dying_tables(kithi_store *store, kithi_arena *arena, kithi_link *list) {
    if (!store->tables.with_pairs) return true;
    for (size_t i = 0; (i = next_target(store, i)) < store->marks.list.count; i++) {
        const kith_entity target = store->marks.list.items[i];
        for (const kithi_slot_map *map = NULL;
             (map = kithi_next_targets_map(store, map, target));) {
            if (map->role == KITHI_MAP_TABLES &&
                !list_tables_with(store, arena, KITH_PAIR(map->type->desc.id, target), list))
                return false;
        }
    }
    /* Survivors arrive in the order of their tables, which must owe nothing to the collector. */
    if (list->next != list->prev) kithi_list_sort(list, was_filled_before);
    return true;
}

static bool route_survivors(kithi_store *store, kithi_run *run, kithi_fault *fault) {
    const kith_entity *entities = kithi_run_entities(run);
    for (uint32_t row = 0; row < run->table->rows.count; row++)
        run->count += !kithi_is_marked(&store->marks, entities[row]);
    if (run->count == 0) return true;

    kith_id *ids = kithi_draft_signature(store, run->table, fault);
    if (!ids) return false;
    size_t kept = 0;
    for (size_t i = 0; i < run->table->width - 1; i++) {
        if (!names_the_doomed(store, ids[i])) ids[kept++] = ids[i];
    }
    run->to = kithi_obtain_table(store, (kithi_signature){ids, kept}, fault);
    return run->to != NULL;
}

bool kithi_reserve_cascade(kithi_store *store, kithi_arena *arena, kithi_run **dying_tables,
                           kithi_fault *fault) {
    kithi_link list;
    kithi_list_init(&list);
    if (!kithi_allocated(fault, list_dying_tables(store, arena, &list))) return false;
    kithi_run **end = dying_tables;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &list) {
        kithi_run *run = *end = run_at(link);
        end = &run->next;
        if (!route_survivors(store, run, fault)) return false;
    }
    *end = NULL;
    return kithi_allocated(fault, kithi_reserve_moves(&store->heap, *dying_tables, KITHI_NO_PINS));
}

void kithi_commit_cascade(kithi_store *store, const kithi_run *dying_tables) {
    for (const kithi_run *run = dying_tables; run; run = run->next)
        kithi_unindex_table(store, run->table);
    kithi_commit_destroy_each(store, store->marks.list.items, store->marks.list.count);
    for (const kithi_run *run = dying_tables; run; run = run->next) {
        if (run->to) kithi_move_run(store, run);
        kithi_free_unindexed_table(store, run->table);
    }
}
