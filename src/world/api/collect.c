/* The collector: it frees tables that have stayed empty, and shrinks what has stayed unused. */
#include "world/api/collect.h"

#include "base/arithmetic.h"
#include "base/pieces.h"
#include "query/changes/tracker.h"
#include "query/order/order.h"
#include "storage/change/cycles.h"
#include "storage/compact.h"
#include "storage/relations/sources.h"
#include "storage/tables/table_index.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/table_events.h"
#include "world/workers.h"

enum { DEFAULT_BUDGET = 32 };

static void sweep_storage(kithi_store *store, kithi_sweep *sweep) {
    for (kithi_table *table; (table = kithi_compact_tables(store, sweep));)
        kithi_retire_table(store, table);
    kithi_compact_the_rest(store, sweep);
    /* Each shard has its turn about once in a grace period. */
    const uint32_t shards = sweep->is_full ? 1 + KITHI_SHARDS : KITHI_SHARDS / KITHI_GRACE_SLICES;
    if (!kithi_trim_table_index(&store->heap, &store->tables, shards, sweep->is_full,
                                &sweep->budget))
        sweep->ran_out_of_memory = true;
    kithi_free_spare_slabs(&store->heap, sweep->is_full, &sweep->budget);
}

static bool buffers_are_loose(const kith_world *world) {
    const kithi_store *store = kithi_store_of(world);
    for (size_t i = 0; i < world->cursors.count; i++) {
        const kithi_walker *walker = &world->cursors.items[i]->walker;
        if (kithi_arena_is_loose(&walker->arena) || kithi_arena_is_loose(&walker->memo))
            return true;
    }
    return kithi_queue_is_loose(&world->queue) || kithi_arena_is_loose(&world->scratch) ||
           kithi_table_index_is_loose(&store->tables) || kithi_map_is_loose(&store->names) ||
           kithi_marks_are_loose(&store->marks) || store->levels ||
           kithi_has_spare_slabs(&store->heap);
}

static bool trim_indexes(kith_world *world, bool now) {
    kithi_store *store = kithi_store_of(world);
    kithi_heap *heap = &store->heap;
    kithi_trim_queue(heap, &world->queue, now);
    kithi_trim_levels(store, now);
    kithi_marks_trim(heap, &store->marks, now);
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &world->core->queries.living) {
        kithi_trim_order(store, kithi_query_at(link), now);
        kithi_trim_tracker(store, kithi_query_at(link), now);
    }
    kithi_journal_trim(heap, &store->journal, &store->types);
    return kithi_map_trim(heap, &store->names, now);
}

/* False if the budget ran out first. */
static bool trim_cursors(kithi_heap *heap, const kith_world *view, size_t *budget) {
    for (size_t i = 0; i < view->cursors.count; i++) {
        kithi_walker *walker = &view->cursors.items[i]->walker;
        if (!kithi_arena_trim(heap, &walker->arena, budget) ||
            !kithi_arena_trim(heap, &walker->memo, budget))
            return false;
    }
    return true;
}

/* Likewise. */
static bool trim_arenas(kithi_heap *heap, kith_world *view, size_t *budget) {
    return kithi_arena_trim(heap, &view->queue.arena, budget) &&
           kithi_arena_trim(heap, &view->scratch, budget) && trim_cursors(heap, view, budget);
}

static bool trim_views(kithi_core *core, size_t *budget) {
    for (size_t i = 0; i < core->workers.all.count; i++) {
        kithi_worker *worker = core->workers.all.items[i];
        if (!trim_arenas(&core->store.heap, &worker->view, budget)) return false;
        kithi_map_trim(&core->store.heap, &worker->handles, false);
    }
    return trim_arenas(&core->store.heap, &core->view, budget);
}

/* Once in each grace period: gives back what was not used in the last one. */
static void trim_buffers(kith_world *world, kithi_sweep *sweep) {
    kithi_core *core = world->core;
    const uint32_t now = core->store.watched_tables.now;
    if (now - core->buffers_trimmed_at < KITHI_GRACE_SLICES || sweep->budget == 0) return;
    if (!trim_views(core, &sweep->budget)) return;
    if (!trim_indexes(world, false)) sweep->ran_out_of_memory = true;
    kithi_age_spare_slabs(&core->store.heap);
    core->buffers_trimmed_at = now;
}

bool kithi_collect(kith_world *world, uint32_t budget) {
    kithi_store *store = kithi_store_of(world);
    kithi_mark_zone(world->core, "collector", true);
    kithi_tick(store);
    /* So it keeps up, however fast tables come and go. */
    const size_t units = budget ? budget : DEFAULT_BUDGET + 2 * (size_t)store->tables.made_lately;
    store->tables.made_lately = 0;
    kithi_sweep sweep = {.budget = kithi_bytes_for(units, KITHI_UNIT_BYTES)};
    kithi_heap *heap = &store->heap;
    if (heap->remnants) kithi_free_remnants(heap, sweep.budget);
    heap->leaves_remnants = heap->shrinks_in_place;
    sweep_storage(store, &sweep);
    trim_buffers(world, &sweep);
    kithi_map_settle(heap, &store->names, &sweep.budget);
    heap->leaves_remnants = false;
    kithi_mark_zone(world->core, "collector", false);
    return !sweep.ran_out_of_memory;
}

bool kith_gc_step(kith_world *world, uint32_t budget) {
    if (!kithi_admits(world, __func__) || world->is_queueing) return false;
    const bool had_memory = kithi_collect(world, budget);
    return kithi_is_watching_anything(kithi_store_of(world)) || world->heap->remnants ||
           (had_memory && buffers_are_loose(world));
}

/* The first cursor keeps what the queries were promised: see kithi_make_query(). */
static void shrink_cursors(kith_world *world) {
    const bool has_queries = !kithi_list_is_empty(&world->core->queries.living);
    for (size_t i = has_queries; i < world->cursors.count; i++)
        KITHI_ARRAY_FREE(world->heap, &world->cursors.items[i]->lanes);
    /* The first trim marks every chunk as unused. */
    for (int trims = 0; trims < 2; trims++) trim_cursors(world->heap, world, &(size_t){SIZE_MAX});
}

kith_status kith_gc(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_idle(world)) return kithi_report(world, __func__);
    kithi_store *store = kithi_store_of(world);
    kithi_mark_zone(world->core, "collector", true);
    kithi_free_remnants(&store->heap, SIZE_MAX);
    kithi_free_workers(world->core);
    kithi_arena_free(&store->heap, &world->queue.arena);
    kithi_arena_free(&store->heap, &world->scratch);
    shrink_cursors(world);
    kithi_sweep sweep = {.is_full = true};
    kithi_watch_everything(store);
    do {
        sweep.budget = SIZE_MAX;
        sweep_storage(store, &sweep);
    } while (sweep.budget == 0);
    const bool trimmed = trim_indexes(world, true);
    kithi_mark_zone(world->core, "collector", false);
    return kithi_conclude(world, __func__,
                          kithi_allocated(&world->fault, trimmed && !sweep.ran_out_of_memory));
}
