#include "storage/compact.h"

#include "base/arithmetic.h"
#include "storage/access.h"
#include "storage/tables/table_index.h"

/* A look at watched rows is much cheaper than freeing a table. */
enum { GLANCE_BYTES = KITHI_UNIT_BYTES / 8 };

static kithi_rows *first_watched(const kithi_watchlist *list, const kithi_sweep *sweep) {
    if (sweep->budget == 0 || kithi_list_is_empty(&list->watched)) return NULL;
    return KITHI_OWNER(list->watched.next, kithi_rows, watch);
}

static bool is_due(const kithi_watchlist *list, uint32_t watched_at, const kithi_sweep *sweep) {
    return sweep->is_full || list->now - watched_at >= KITHI_GRACE_SLICES;
}

/* The capacity that rows should have if they need room for `needed`. */
static uint32_t fitting_capacity(const kithi_rows *rows, size_t needed, const kithi_sweep *sweep) {
    const uint32_t capacity = kithi_rows_largest_capacity(rows);
    const size_t fitting = sweep->is_full ? needed : needed * 2;
    return fitting * 2 < capacity ? (uint32_t)fitting : capacity;
}

static bool is_oversized(const kithi_rows *rows, size_t needed, const kithi_sweep *sweep) {
    return fitting_capacity(rows, needed, sweep) < kithi_rows_largest_capacity(rows);
}

static uint32_t rows_needed(const kithi_rows *rows, const kithi_sweep *sweep) {
    return sweep->is_full ? rows->count : rows->peak;
}

static bool shrinks_without_copying(const kithi_heap *heap, const kithi_rows *rows) {
    for (uint32_t i = 0; i < rows->column_count && rows->count; i++) {
        if (rows->columns[i].type->desc.hooks.move) return false;
    }
    return heap->shrinks_in_place;
}

/* Giving pages back takes time, so large rows shrink a budget's worth at a time where they can.
 * False if there is more to do. */
static bool shrink(kithi_heap *heap, kithi_rows *rows, size_t needed, kithi_sweep *sweep) {
    const uint32_t capacity = kithi_rows_largest_capacity(rows);
    const uint32_t goal = fitting_capacity(rows, needed, sweep);
    const size_t row_size = kithi_row_size(rows);
    size_t step = capacity - goal;
    if (shrinks_without_copying(heap, rows)) step = kithi_min(step, sweep->budget / row_size + 1);
    kithi_spend(&sweep->budget, kithi_bytes_for(step, row_size));
    if (kithi_rows_shrink(heap, rows, capacity - (uint32_t)step)) return capacity - step == goal;
    sweep->ran_out_of_memory = true;
    return true;
}

/* After a review: rows that might still give something back get another grace period. Without
 * memory only those that have fallen further do, so that the collector comes to an end. */
static void watch_again_if(bool might_shrink, kithi_watchlist *list, kithi_rows *rows,
                           const kithi_sweep *sweep) {
    if (might_shrink && !sweep->is_full &&
        (rows->peak > rows->count || !sweep->ran_out_of_memory)) {
        kithi_watch(list, rows);
    } else {
        kithi_unlink(&rows->watch);
    }
}

static bool table_might_shrink(const kithi_table *table, const kithi_sweep *sweep) {
    const kithi_rows *rows = &table->rows;
    return (rows->count == 0 && !table->is_pinned) || kithi_map_is_loose(&table->add_edges) ||
           is_oversized(rows, kithi_max(rows->count, 1), sweep);
}

kithi_table *kithi_compact_tables(kithi_store *store, kithi_sweep *sweep) {
    kithi_watchlist *list = &store->watched_tables;
    for (kithi_rows *rows; (rows = first_watched(list, sweep));) {
        kithi_table *table = KITHI_OWNER(rows, kithi_table, rows);
        kithi_spend(&sweep->budget, GLANCE_BYTES);
        if (!table_might_shrink(table, sweep)) {
            kithi_unlink(&rows->watch);
            continue;
        }
        if (!is_due(list, rows->watched_at, sweep)) break;

        const size_t needed = kithi_max(rows_needed(rows, sweep), table->is_pinned);
        if (!shrink(&store->heap, rows, needed, sweep)) break;
        if (needed == 0) {
            kithi_spend(&sweep->budget, KITHI_UNIT_BYTES - GLANCE_BYTES);
            return table;
        }
        if (!kithi_map_trim(&store->heap, &table->add_edges, sweep->is_full))
            sweep->ran_out_of_memory = true;
        if (!kithi_map_settle(&store->heap, &table->add_edges, &sweep->budget)) break;
        watch_again_if(table_might_shrink(table, sweep), list, rows, sweep);
    }
    return NULL;
}

static void compact_sets(kithi_store *store, kithi_sweep *sweep) {
    kithi_watchlist *list = &store->watched_sets;
    for (kithi_rows *rows; (rows = first_watched(list, sweep));) {
        kithi_spend(&sweep->budget, GLANCE_BYTES);
        if (is_oversized(rows, rows->count, sweep) &&
            (!is_due(list, rows->watched_at, sweep) ||
             !shrink(&store->heap, rows, rows_needed(rows, sweep), sweep))) {
            break;
        }
        watch_again_if(is_oversized(rows, rows->count, sweep), list, rows, sweep);
    }
}

/* Returns whether the map might give back more later. */
static bool trim_slot_map(kithi_store *store, kithi_slot_map *map, kithi_sweep *sweep) {
    const bool has_empty_pages =
        kithi_slot_map_trim(&store->heap, &store->slot_maps, map, &store->entities,
                            sweep->is_full ? 0 : KITHI_GRACE_SLICES, &sweep->budget);
    if (map->role != KITHI_MAP_SOURCES) return has_empty_pages;
    kithi_map *by_pair = &kithi_pool_of_map(map)->by_pair;
    if (!kithi_map_trim(&store->heap, by_pair, sweep->is_full)) sweep->ran_out_of_memory = true;
    kithi_map_settle(&store->heap, by_pair, &sweep->budget);
    return has_empty_pages || (kithi_map_is_loose(by_pair) && !sweep->ran_out_of_memory);
}

static void compact_slot_maps(kithi_store *store, kithi_sweep *sweep) {
    kithi_watchlist *list = &store->slot_maps.with_spare_room;
    while (sweep->budget && !kithi_list_is_empty(&list->watched)) {
        kithi_slot_map *map = KITHI_OWNER(list->watched.next, kithi_slot_map, watch);
        if (!is_due(list, map->watched_at, sweep)) break;
        const bool might_shrink = trim_slot_map(store, map, sweep);
        if (might_shrink && sweep->budget == 0) break;
        kithi_spend(&sweep->budget, GLANCE_BYTES + map->pages.count * sizeof(kithi_slot_page));
        kithi_unlink(&map->watch);
        if (might_shrink && !sweep->is_full) kithi_keep_watching_map(&store->slot_maps, map);
    }
}

void kithi_compact_the_rest(kithi_store *store, kithi_sweep *sweep) {
    compact_sets(store, sweep);
    compact_slot_maps(store, sweep);
}

void kithi_tick(kithi_store *store) {
    store->slot_maps.with_spare_room.now = store->watched_sets.now = ++store->watched_tables.now;
}

bool kithi_is_watching_anything(const kithi_store *store) {
    return !kithi_list_is_empty(&store->watched_tables.watched) ||
           !kithi_list_is_empty(&store->watched_sets.watched) ||
           !kithi_list_is_empty(&store->slot_maps.with_spare_room.watched);
}

void kithi_watch_everything(kithi_store *store) {
    size_t number = 0;
    for (kithi_table *table; (table = kithi_table_after(store, &number));)
        kithi_keep_watching(&store->watched_tables, &table->rows);
    for (size_t i = 1; i < store->slot_maps.all.count; i++) {
        kithi_slot_map *map = store->slot_maps.all.items[i];
        kithi_rows *rows = kithi_rows_behind(map);
        kithi_keep_watching_map(&store->slot_maps, map);
        if (rows) kithi_keep_watching(&store->watched_sets, rows);
    }
}
