#include "schedule/parallel.h"

#include "base/float_mode.h"
#include "base/thread_pool.h"
#include "query/registry.h"
#include "schedule/system.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/workers.h"

#include <kith/parallel.h>

/* An item must be worth waking a thread for, even when each entity is heavy work. */
enum { FEWEST_ENTITIES_IN_AN_ITEM = 16 };

/* How many entities an item can make before it has to wait for those before it. */
enum { FEWEST_HANDLES_IN_A_BLOCK = 16, MOST_HANDLES_IN_A_BLOCK = 256 };

/* The items that may run at once: all of them, or those of one depth. */
typedef struct level_job {
    kithi_core *core;
    kithi_body body;
    kithi_float_mode callers_mode;
    kithi_cursor *const *cursors; /* one for each thread */
    size_t item_count;
    kithi_driver items[KITHI_MOST_ITEMS];
    kithi_atomic next_cursor, next_item, has_had_a_batch, has_failed;
} level_job;

static size_t items_for(size_t entity_count) {
    return kithi_max(1, kithi_min(entity_count / FEWEST_ENTITIES_IN_AN_ITEM, KITHI_MOST_ITEMS));
}

static uint32_t threads_for(const kithi_core *core, size_t item_count) {
    return (uint32_t)kithi_max(1, kithi_min(core->desc.threads, item_count));
}

/* Calls the body for each batch of the cursor, and returns whether there was any. */
static bool run_item(kith_world *view, kithi_cursor *cursor, kithi_body body) {
    const kithi_defer_mark mark = kithi_mark_defers(view);
    struct kith_block *shown = &cursor->block.shown;
    bool has_had_a_batch = false;
    kith_iter it;
    it.world = view;
    it.ctx = body.ctx;
    it.dt = body.dt;
    it.priv.query = cursor->query;
    it.priv.ticket = shown->ticket;
    for (const struct kith_batch *batch; (batch = kithi_next_batch(cursor));
         has_had_a_batch = true) {
        it.entities = batch->entities;
        it.count = batch->count;
        it.priv.at = shown->next - 1;
        /* The body may have stopped the iterator, which does not end the item. */
        it.status = KITH_OK;
        it.priv.stage = KITH_STAGE_IN_WORK_ITEM;
        it.priv.block = shown;
        /* Nor can it move the iterator on. */
        const size_t end = shown->end;
        shown->end = shown->next;
        body.fn(&it);
        shown->end = end;
    }
    kithi_rewind_defers(view, mark);
    return has_had_a_batch;
}

/* Takes items until none is left. Each starts in the caller's floating-point mode, whatever the
 * thread or the item before it has set, or the results would depend on who took which. */
static void run_items(void *arg) {
    level_job *job = arg;
    kithi_cursor *cursor = NULL;
    kithi_float_mode threads_mode;
    for (size_t item; (item = kithi_atomic_increment(&job->next_item)) < job->item_count;) {
        kithi_worker *worker = job->core->workers.all.items[item];
        if (!cursor) {
            cursor = job->cursors[kithi_atomic_increment(&job->next_cursor)];
            kithi_get_float_mode(&threads_mode);
        }
        kithi_set_float_mode(&job->callers_mode);
        cursor->block.driver = job->items[item];
        cursor->walker.heap = &worker->heap; /* a search takes memory on this thread */
        if (run_item(&worker->view, cursor, job->body))
            kithi_atomic_swap(&job->has_had_a_batch, true);
        cursor->walker.heap = cursor->heap;
        if (kithi_cursor_has_failed(cursor)) kithi_atomic_swap(&job->has_failed, true);
        kithi_finish_item(worker);
    }
    if (cursor) kithi_set_float_mode(&threads_mode);
}

static void share(level_job *job) {
    kithi_core *core = job->core;
    const uint32_t threads = threads_for(core, job->item_count);
    if (threads > 1 && core->desc.dispatch) {
        core->desc.dispatch(run_items, job, threads, core->desc.dispatch_ctx);
    } else if (threads > 1 && core->schedule.pool) {
        kithi_thread_pool_share(core->schedule.pool, run_items, job, threads);
    }
    run_items(job); /* whatever is left */
}

/* Runs the driver's next `count` entities. */
static void run_level(kith_world *world, level_job *job, kithi_driver *driver, size_t count,
                      kithi_pending_errors *errors) {
    const size_t item_count = job->item_count = items_for(count);
    for (size_t i = 0; i < item_count; i++)
        job->items[i] = kithi_split_driver(driver, count / item_count + (i < count % item_count));
    kithi_atomic_swap(&job->next_item, 0);
    kithi_atomic_swap(&job->next_cursor, 0);

    const size_t largest_item = (count + item_count - 1) / item_count;
    kithi_parallel_run run = {
        .plan = job->cursors[0]->block.plan,
        .item_count = item_count,
        .block_size =
            kithi_max(FEWEST_HANDLES_IN_A_BLOCK, kithi_min(largest_item, MOST_HANDLES_IN_A_BLOCK))};
    kithi_begin_parallel_run(world, &run);
    share(job);
    kithi_end_parallel_run(world, errors);
}

static size_t most_items_in_a_level(kithi_driver driver) {
    size_t most = 0;
    for (size_t count; (count = kithi_count_level(&driver)) > 0;) {
        most = kithi_max(most, items_for(count));
        if (driver.kind != KITHI_DRIVE_ARRAY) break;
        kithi_split_driver(&driver, count);
    }
    return most;
}

/* Readies a view for each item, and for each further thread a loop like the latest, `first`. False,
 * with the fault, if memory runs out. */
static bool ready_workers(kith_world *world, const kithi_cursor *first, size_t item_count) {
    kithi_core *core = world->core;
    const uint32_t threads = threads_for(core, item_count);
    /* Without a pool the run goes on, on this thread. */
    if (threads > 1 && !core->desc.dispatch)
        core->schedule.pool = kithi_thread_pool_ensure(
            world->heap, core->schedule.pool, core->desc.threads - 1, core->desc.thread_stack);
    kithi_cache_all(&core->store, &core->queries, first->query);
    for (uint32_t i = 1; i < threads; i++) {
        kithi_cursor *cursor = kithi_spare_cursor(world);
        if (!cursor || !kithi_allocated(&world->fault, kithi_copy_cursor(cursor, first)))
            return false;
        kithi_open_loop(world);
    }
    return kithi_allocated(&world->fault, kithi_reserve_workers(core, item_count));
}

bool kithi_run_in_parallel(kith_iter *it, kithi_body body, const char *call) {
    kith_world *world = it->world;
    const size_t outer_loops = world->open_loops;
    if (it->status != KITH_OK || !kithi_start_loop(it, call)) return false;
    kithi_cursor *first = kithi_cursor_showing(it->priv.block);
    kithi_driver driver = first->block.driver;
    const size_t most_items = most_items_in_a_level(driver);
    if (most_items && !ready_workers(world, first, most_items)) {
        it->status = kithi_report(world, call);
        return false;
    }

    level_job job = {
        .core = world->core, .body = body, .cursors = world->cursors.items + outer_loops};
    kithi_get_float_mode(&job.callers_mode);
    kithi_pending_errors errors = {0};
    for (size_t count; (count = kithi_count_level(&driver)) > 0;)
        run_level(world, &job, &driver, count, &errors);
    const bool is_whole = !kithi_atomic_load(&job.has_failed);
    if (is_whole && first->changes.query) kithi_finish_changed_run(&first->changes, first->query);
    kithi_deliver_errors(world, &errors, call);
    if (!kithi_allocated(&world->fault, is_whole)) it->status = kithi_report(world, call);
    return kithi_atomic_load(&job.has_had_a_batch);
}

kith_status kith_query_run_parallel(kith_world *world, kith_query *query, kith_batch_fn *fn,
                                    void *ctx) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!fn) return kithi_conclude(world, __func__, kithi_fail_null(world, "the function"));
    if (!kithi_check_not_worker(world) || !kithi_check_query(world, query) ||
        !kithi_check_parallel(query, &world->fault))
        return kithi_report(world, __func__);
    kithi_tidy_systems(world->core); /* a work item may list them */
    const uint64_t last_ticket = world->tickets;
    kith_iter it;
    kithi_prepare(&it, world, query, __func__);
    kithi_run_in_parallel(&it, (kithi_body){.fn = fn, .ctx = ctx}, __func__);
    return kithi_finish_run(&it, last_ticket);
}
