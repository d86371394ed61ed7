/* The collector: it frees tables that have stayed empty, and shrinks what has stayed unused. */
#include "base/arithmetic.h"
#include "storage/compact.h"
#include "storage/table_index.h"
#include "world/news.h"
#include "world/report.h"
#include "world/vet.h"

enum { DEFAULT_BUDGET = 128 };

static void sweep_storage(kithi_store *store, kithi_sweep *sweep) {
    for (kithi_table *table; (table = kithi_compact_tables(store, sweep));)
        kithi_retire_table(store, table);
    kithi_compact_sets(store, sweep);
}

static bool buffers_are_loose(const kith_world *world) {
    const kithi_queue *queue = &world->queue;
    return kithi_arena_is_loose(&queue->arena) || kithi_arena_is_loose(&world->scratch) ||
           kithi_map_is_loose(&queue->losers.map) || kithi_map_is_loose(&queue->values.map) ||
           kithi_table_index_is_loose(&kithi_store_of(world)->tables);
}

static bool trim_maps(kith_world *world, bool now) {
    kithi_heap *heap = kithi_heap_of(world);
    /* The queue's maps are empty, so they need no memory. */
    kithi_map_trim(heap, &world->queue.losers.map, now);
    kithi_map_trim(heap, &world->queue.values.map, now);
    return kithi_table_index_trim(heap, &kithi_store_of(world)->tables, now);
}

/* Once in each grace period: gives back what was not used in the last one. */
static void trim_buffers(kith_world *world, kithi_sweep *sweep) {
    kithi_core *core = world->core;
    const uint32_t now = core->store.watched_tables.now;
    if (now - core->buffers_trimmed_at < KITHI_GRACE_SLICES || sweep->budget == 0) return;
    if (!kithi_arena_trim(&core->store.heap, &world->queue.arena, &sweep->budget) ||
        !kithi_arena_trim(&core->store.heap, &world->scratch, &sweep->budget)) {
        return;
    }
    if (!trim_maps(world, false)) sweep->ran_out_of_memory = true;
    core->buffers_trimmed_at = now;
}

bool kith_gc_step(kith_world *world, uint32_t budget) {
    if (!world || world->is_queueing) return false;
    kithi_store *store = kithi_store_of(world);
    store->watched_sets.now = ++store->watched_tables.now;
    kithi_sweep sweep = {.budget =
                             kithi_bytes_for(budget ? budget : DEFAULT_BUDGET, KITHI_UNIT_BYTES)};
    sweep_storage(store, &sweep);
    trim_buffers(world, &sweep);
    return !kithi_list_is_empty(&store->watched_tables.rows) ||
           !kithi_list_is_empty(&store->watched_sets.rows) ||
           (!sweep.ran_out_of_memory && buffers_are_loose(world));
}

kith_status kith_gc(kith_world *world) {
    if (!world) return KITH_ERR_ARGUMENT;
    if (!kithi_vet_idle(world)) return kithi_report(world, __func__);
    kithi_store *store = kithi_store_of(world);
    kithi_arena_free(&store->heap, &world->queue.arena);
    kithi_arena_free(&store->heap, &world->scratch);
    kithi_sweep sweep = {.is_full = true};
    kithi_watch_everything(store);
    do {
        sweep.budget = SIZE_MAX;
        sweep_storage(store, &sweep);
    } while (sweep.budget == 0);
    const bool trimmed = trim_maps(world, true);
    return kithi_conclude(world, __func__,
                          kithi_allocated(&world->fault, trimmed && !sweep.ran_out_of_memory));
}
