/* The calls that make, clear and free a world, and those that look over all of it. */
#include "base/pieces.h"
#include "base/thread_pool.h"
#include "query/registry.h"
#include "storage/access.h"
#include "storage/rows/capacity.h"
#include "storage/setup.h"
#include "storage/tables/table_index.h"
#include "storage/validate.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/events/observer.h"
#include "world/queue/defer.h"
#include "world/workers.h"

#include <kith/system.h>

#include <float.h>

static kith_world_desc with_defaults(const kith_world_desc *given) {
    kith_world_desc desc = given ? *given : (kith_world_desc){0};
    if (!desc.name) desc.name = "world";
    if (!desc.on_error) desc.on_error = kithi_print_error;
    if (desc.fixed_dt == 0) desc.fixed_dt = 1.0f / 60;
    if (!desc.max_fixed_steps) desc.max_fixed_steps = KITH_MAX_FIXED_STEPS;
    desc.threads = KITHI_HAS_THREADS ? (uint32_t)kithi_min(desc.threads, KITH_MAX_THREADS) : 1;
    return desc;
}

static bool check_desc(const kith_world_desc *desc, kithi_fault *fault) {
    const kith_allocator *allocator = &desc->allocator;
    if (!(desc->fixed_dt > 0 && desc->fixed_dt <= FLT_MAX))
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT,
                          .text = "fixed_dt is negative or not finite");
    const bool is_whole = allocator->alloc && allocator->free;
    const bool is_absent = !allocator->alloc && !allocator->free && !allocator->resize;
    return is_whole || is_absent ||
           KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT,
                      .text = "an allocator needs both alloc and free");
}

static kithi_core *new_core(const kith_world_desc *desc, kithi_fault *fault) {
    kithi_heap first_heap = kithi_heap_on(&desc->allocator);
    kithi_core *core = kithi_alloc_zeroed(&first_heap, sizeof *core);
    if (!kithi_allocated(fault, core && kithi_monitor_init(&core->workers.monitor))) {
        kithi_free(&first_heap, core, sizeof *core, KITHI_ALIGN);
        return NULL;
    }
    core->store.heap = first_heap;
    core->desc = *desc;
    kithi_view_init(&core->view, core, &core->store.heap);
    kithi_queries_init(&core->queries);
    kithi_list_init(&core->observers.all);
    kithi_list_init(&core->schedule.systems);
    kithi_list_init(&core->snapshots);

    kithi_heap *heap = &core->store.heap;
    core->desc.name = kithi_string_copy(heap, desc->name);
    if (kithi_allocated(fault, core->desc.name && kithi_reserve_first_loop(&core->view)) &&
        kithi_store_init(&core->store, fault))
        return core;
    kith_world_free(&core->view);
    return NULL;
}

kith_world *kith_world_new(const kith_world_desc *desc) {
    const kith_world_desc resolved = with_defaults(desc);
    kithi_fault fault;
    kithi_core *core = check_desc(&resolved, &fault) ? new_core(&resolved, &fault) : NULL;
    if (core) return &core->view;
    kithi_report_unborn(&resolved, &fault, __func__);
    return NULL;
}

void kith_world_free(kith_world *world) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_check_not_worker(world)))
        return;
    kithi_core *core = world->core;
    kithi_store *store = &core->store;
    kithi_thread_pool_free(&store->heap, core->schedule.pool);
    if (core->schedule.free_systems) core->schedule.free_systems(core);
    kithi_free_callbacks(&core->observers.all, sizeof(kith_observer));
    kithi_end_running(&core->running_system); /* after a longjmp, either may hold a context */
    kithi_end_running(&core->running_observer);
    if (core->free_snapshots) core->free_snapshots(core);
    kithi_view_free(world);
    kithi_drop_everything(store); /* a value may free a query that it keeps */
    kithi_free_workers(core);
    kithi_monitor_free(&core->workers.monitor);
    kithi_queries_free(store, &core->queries);
    KITHI_ARRAY_FREE(&store->heap, &core->schedule.timers);
    kithi_map_free(&store->heap, &core->modules.places);
    kithi_map_free(&store->heap, &core->observers.of_pairs);
    kithi_map_free(&store->heap, &core->callback_names);
    kithi_store_free(store);
    kithi_string_free(&store->heap, core->desc.name);
    kithi_free_remnants(&store->heap, SIZE_MAX);
    kithi_heap last_heap = store->heap;
    kithi_free(&last_heap, core, sizeof *core, KITHI_ALIGN);
}

static kith_status clear(kith_world *world, const char *call) {
    if (!kithi_admits(world, call)) return kithi_refusal(world);
    if (!kithi_check_idle(world)) return kithi_report(world, call);
    kithi_store *store = kithi_store_of(world);
    if (kithi_wants(world, KITH_ON_REMOVE) && !kithi_raise_for_everything(world))
        return kithi_conclude_change(world, call, false, false);
    size_t number = 0;
    for (kithi_table *table; (table = kithi_table_after(store, &number));) {
        if (table->has_pairs) kithi_queries_forget(&store->heap, table);
    }
    kithi_commit_clear(store);
    return kithi_conclude_change(world, call, false, true);
}

kith_status kith_world_clear(kith_world *world) {
    return clear(world, __func__);
}

/* What the observers have queued names the old handles, so it is applied before they can return. */
kith_status kith_world_reset(kith_world *world) {
    const kith_status status = clear(world, __func__);
    if (status == KITH_OK) kithi_forget_generations(kithi_store_of(world));
    return status;
}

const char *kith_world_name(const kith_world *world) {
    return world ? world->core->desc.name : NULL;
}

void *kith_world_ctx(const kith_world *world) {
    return world ? world->core->desc.ctx : NULL;
}

kith_allocator kith_world_allocator(const kith_world *world) {
    return world ? kithi_store_of(world)->heap.allocator : (kith_allocator){0};
}

/* ---- Statistics and invariants ---- */

static size_t spare_bytes(const kithi_rows *rows) {
    return kithi_rows_bytes(rows) - rows->count * kithi_row_size(rows);
}

kith_stats kith_world_stats(const kith_world *world) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_check_not_worker(world)))
        return (kith_stats){0};
    const kithi_store *store = kithi_store_of(world);
    kith_stats stats = {.types = store->types.user_count,
                        .edges = store->tables.edge_count,
                        .bytes_reserved = store->heap.bytes,
                        .dropped_seconds = world->core->schedule.dropped_seconds};
    size_t spare =
        kithi_idle_slab_bytes(&store->heap) + world->queue.arena.bytes + world->scratch.bytes +
        (store->entities.records.capacity - store->entities.records.count) * sizeof(kithi_record);

    size_t number = 0;
    for (const kithi_table *table; (table = kithi_table_after(store, &number)); stats.tables++) {
        stats.entities += table->rows.count;
        stats.empty_tables += table->rows.count == 0 && !table->is_pinned;
        spare += spare_bytes(&table->rows);
    }
    stats.entities--; /* KITH_GLOBAL */
    for (size_t i = 1; i < store->slot_maps.all.count; i++) {
        const kithi_rows *rows = kithi_rows_behind(store->slot_maps.all.items[i]);
        if (rows) spare += spare_bytes(rows);
    }
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &world->core->queries.living) stats.queries++;
    stats.bytes_used = stats.bytes_reserved - spare;
    return stats;
}

static const char *check_queue(const kith_world *world) {
    const kithi_entity_index *index = &kithi_store_of(world)->entities;
    KITHI_INVARIANT(world->is_queueing ==
                        (world->is_force_deferred || world->defers || world->open_loops),
                    "changes are queued exactly while something holds the queue");
    KITHI_INVARIANT(world->is_queueing || !world->queue.first,
                    "the queue is empty when nothing holds it");
    KITHI_INVARIANT(world->is_force_deferred || kithi_store_of(world)->marks.list.count == 0,
                    "no entity is left marked");
    if (world->is_force_deferred) return NULL; /* a drain has commands in hand */
    size_t claimed = 0;
    for (size_t slot = 0; slot < index->records.count; slot++)
        claimed += kithi_record_table(&index->records.items[slot]) == KITHI_CLAIMED_SLOT;
    for (const kithi_command *command = world->queue.first; command; command = command->next) {
        claimed -= kithi_claimed_by(command).count;
    }
    KITHI_INVARIANT(claimed == 0, "every claimed handle has a spawn in the queue");
    return NULL;
}

kith_status kith_world_validate(const kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_not_worker(world)) return kithi_report(world, __func__);
    const kithi_core *core = world->core;
    const char *broken = kithi_validate_store(&core->store);
    if (!broken) broken = kithi_validate_queries(&core->store, &core->queries);
    if (!broken) broken = check_queue(world);
    return kithi_conclude(
        world, __func__,
        !broken || KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_BROKEN, .text = broken));
}
