#include "schedule/parallel.h"

#include "base/clock.h"
#include "base/float_mode.h"
#include "base/thread_pool.h"
#include "query/changes/tracker.h"
#include "query/registry.h"
#include "schedule/order.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/queue/defer.h"
#include "world/table_events.h"
#include "world/workers.h"

#include <kith/parallel.h>

/* An item must be worth waking a thread for, even when each entity is heavy work. */
enum { FEWEST_ENTITIES_IN_AN_ITEM = 16, MOST_ITEMS_IN_A_LEVEL = 64 };

/* How many entities an item can make before it has to wait for those before it. */
enum { FEWEST_HANDLES_IN_A_BLOCK = 16, MOST_HANDLES_IN_A_BLOCK = 256, HANDLES_OF_A_SYSTEM = 64 };

typedef struct job {
    kithi_parallel_run round;
    kith_world *world; /* the owner's view */
    const kithi_task *tasks;
    uint64_t written_types; /* by any of them, as kithi_type_bit() */
    kithi_float_mode callers_mode;
    kithi_atomic next_item;
    kithi_pending_errors errors;
} job;

static size_t items_for(size_t entity_count) {
    return kithi_max(1,
                     kithi_min(entity_count / FEWEST_ENTITIES_IN_AN_ITEM, MOST_ITEMS_IN_A_LEVEL));
}

static uint32_t threads_for(const kithi_core *core, size_t item_count) {
    return (uint32_t)kithi_max(1, kithi_min(core->desc.threads, item_count));
}

static kithi_cursor *cursor_of(const kith_world *world, const kithi_task *task, size_t thread) {
    return world->cursors.items[task->first_cursor + thread];
}

/* ---- What would race between tasks ---- */

static bool would_race(const kithi_plan *plan, kith_id id, bool is_written) {
    for (uint32_t terms = is_written ? kithi_read_terms(plan) : plan->writes; terms;) {
        if (kith_id_type(plan->terms[kithi_take_bit(&terms)].id) == kith_id_type(id)) return true;
    }
    return false;
}

/* A system without a name goes by its terms. It is good until the next such call. */
static const char *name_of(kith_world *view, const kithi_task *task) {
    if (task->name) return task->name;
    return task->query ? kithi_name_of_query(view, task->query) : "no terms";
}

static bool check_neighbours(kithi_worker *worker, kith_id id, bool is_written) {
    enum { LONGEST_NAME = 100 };
    kith_world *view = &worker->view;
    const job *work = KITHI_OWNER(view->core->workers.run, job, round);
    if (!is_written && !(work->written_types & kithi_type_bit(id))) return true;
    for (const kithi_task *task = work->tasks; task; task = task->next) {
        if (task == worker->task || !task->query || !would_race(&task->query->plan, id, is_written))
            continue;
        kithi_text text = kithi_text_into(worker->rival, sizeof worker->rival, LONGEST_NAME);
        kithi_text_name(&text, name_of(view, task));
        return KITHI_FAIL(&view->fault, KITHI_FAULT_RACE, .id = id,
                          .name = name_of(view, worker->task), .text = worker->rival);
    }
    return true;
}

/* ---- On any thread ---- */

/* Calls the body for each batch of the cursor, and returns whether there was any. */
static bool run_batches(kith_world *view, kithi_cursor *cursor, kithi_task *task) {
    const kithi_body body = task->body;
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
        /* The body may have stopped the iterator, which does not end one item of several. */
        it.status = KITH_OK;
        it.priv.stage = KITH_STAGE_IN_WORK_ITEM;
        it.priv.block = shown;
        /* Nor can it move the iterator on. */
        const size_t end = shown->end;
        shown->end = shown->next;
        body.fn(&it);
        shown->end = end;
        if (it.priv.stage == KITH_STAGE_ENDED && !task->is_parallel)
            return task->was_stopped = true;
    }
    return has_had_a_batch;
}

/* `cursor` is NULL for a system without terms. */
static void run_item(kithi_worker *worker, kithi_cursor *cursor) {
    kithi_task *task = worker->task;
    kith_world *view = &worker->view;
    const kithi_defer_mark mark = kithi_mark_defers(view);
    bool has_had_a_batch = true;
    if (cursor) {
        cursor->block.driver = worker->driver;
        cursor->walker.heap = &worker->heap; /* a search takes memory on this thread */
        has_had_a_batch = run_batches(view, cursor, task);
        cursor->walker.heap = cursor->heap;
        if (kithi_cursor_has_failed(cursor)) kithi_atomic_swap(&task->has_failed, true);
    } else {
        task->body.fn(&(kith_iter){.world = view, .dt = task->body.dt, .ctx = task->body.ctx});
    }
    if (has_had_a_batch) kithi_atomic_swap(&task->has_had_a_batch, true);
    kithi_rewind_defers(view, mark);
}

/* Takes items until none is left. Each starts in the caller's floating-point mode, whatever the
 * thread or the item before it has set, or the results would depend on who took which. */
static void run_items(void *arg) {
    job *work = arg;
    const kithi_core *core = work->world->core;
    kithi_task *task = NULL;
    kithi_cursor *cursor = NULL;
    kithi_float_mode threads_mode;
    for (size_t item; (item = kithi_atomic_increment(&work->next_item)) < work->round.item_count;) {
        kithi_worker *worker = core->workers.all.items[item];
        if (!task) kithi_get_float_mode(&threads_mode);
        if (!task || task != worker->task) {
            task = worker->task;
            cursor = task->query
                         ? cursor_of(work->world, task, kithi_atomic_increment(&task->next_cursor))
                         : NULL;
        }
        const char *zone = task->is_concurrent ? kithi_zone_of(task->name) : "work item";
        kithi_mark_zone(core, zone, true);
        kithi_set_float_mode(&work->callers_mode);
        const double started_at = task->is_concurrent ? kithi_now() : 0;
        run_item(worker, cursor);
        if (task->is_concurrent) worker->seconds = kithi_now() - started_at;
        kithi_mark_zone(core, zone, false);
        kithi_finish_item(worker);
    }
    if (task) kithi_set_float_mode(&threads_mode);
}

/* ---- Rounds ---- */

static void share(job *work) {
    const kithi_core *core = work->world->core;
    const uint32_t threads = threads_for(core, work->round.item_count);
    if (threads > 1 && core->desc.dispatch) {
        core->desc.dispatch(run_items, work, threads, core->desc.dispatch_ctx);
    } else if (threads > 1 && core->schedule.pool) {
        kithi_thread_pool_share(core->schedule.pool, run_items, work, threads);
    }
    run_items(work); /* whatever is left */
}

/* Runs the items that have been added since the last round. */
static void run_round(job *work) {
    if (work->round.item_count) {
        kithi_atomic_swap(&work->next_item, 0);
        kithi_begin_parallel_run(work->world, &work->round);
        share(work);
        kithi_end_parallel_run(work->world, &work->errors);
    }
    for (size_t i = 0; i < work->round.item_count; i++) {
        const kithi_worker *worker = work->world->core->workers.all.items[i];
        if (worker->task->is_concurrent) worker->task->seconds += worker->seconds;
    }
    work->round = (kithi_parallel_run){.check_neighbours = work->round.check_neighbours};
}

/* Its block of handles follows those before it. */
static kithi_worker *add_item(job *work, kithi_task *task, size_t block_size) {
    kithi_worker *worker = work->world->core->workers.all.items[work->round.item_count++];
    worker->task = task;
    worker->plan = task->query ? &task->query->plan : NULL;
    worker->block = (kithi_claims){.start = work->round.overflow.start};
    worker->block_size = block_size;
    work->round.overflow.start += block_size;
    return worker;
}

/* A system that is one item has its block even when it has nothing to do, so that its neighbours'
 * handles do not depend on how that was found out. */
static void add_whole(job *work, kithi_task *task) {
    kithi_driver *driver = task->has_loop ? &cursor_of(work->world, task, 0)->block.driver : NULL;
    if (driver && kithi_driver_has_more(driver)) {
        add_item(work, task, HANDLES_OF_A_SYSTEM)->driver = *driver;
    } else if (!task->query) {
        add_item(work, task, HANDLES_OF_A_SYSTEM);
    } else {
        work->round.overflow.start += HANDLES_OF_A_SYSTEM;
    }
}

/* Adds items for the driver's next `count` entities. */
static void add_level(job *work, kithi_task *task, kithi_driver *driver, size_t count,
                      bool has_blocks) {
    const size_t item_count = items_for(count);
    const size_t largest_item = (count + item_count - 1) / item_count;
    const size_t block_size =
        kithi_max(FEWEST_HANDLES_IN_A_BLOCK, kithi_min(largest_item, MOST_HANDLES_IN_A_BLOCK));
    kithi_atomic_swap(&task->next_cursor, 0);
    for (size_t i = 0; i < item_count; i++)
        add_item(work, task, has_blocks ? block_size : 0)->driver =
            kithi_split_driver(driver, count / item_count + (i < count % item_count));
}

/* A restore makes everything count as changed. So that this leaves no trace in the handles of a
 * group, a task with `changed` terms has no blocks there, and its depths end no other's round. */
static void add_levels(job *work, kithi_task *task) {
    const kithi_plan *plan = &task->query->plan;
    const bool has_blocks = !task->is_concurrent || !plan->changed;
    const bool stands_apart = !has_blocks && plan->ordered_by;
    if (stands_apart) run_round(work);
    if (!task->has_loop) return;
    kithi_driver driver = cursor_of(work->world, task, 0)->block.driver;
    for (size_t count, level = 0; (count = kithi_count_level(&driver)) > 0; level++) {
        if (level) run_round(work);
        add_level(work, task, &driver, count, has_blocks);
    }
    if (stands_apart) run_round(work);
}

/* A tracker finds each depth only when the one before it has run. */
static bool finds_depths_as_it_goes(const kithi_task *task) {
    return task->query && task->query->tracker && task->query->plan.ordered_by;
}

static bool has_run_to_its_end(kithi_task *task) {
    return task->has_loop && !task->was_stopped && !kithi_atomic_load(&task->has_failed);
}

/* As in add_levels(), the task stands apart from its group. */
static void run_tracked_levels(job *work, kithi_task *task) {
    run_round(work);
    if (!task->has_loop) return;
    kithi_cursor *first = cursor_of(work->world, task, 0);
    do {
        kithi_driver driver = first->block.driver;
        const size_t count = kithi_count_level(&driver);
        kithi_atomic_swap(&task->next_cursor, 0);
        if (count && task->is_parallel) add_level(work, task, &driver, count, !task->is_concurrent);
        if (count && !task->is_parallel) add_item(work, task, 0)->driver = driver;
        run_round(work);
    } while (has_run_to_its_end(task) &&
             kithi_next_tracked_level(kithi_store_of(work->world), first));
    if (kithi_cursor_has_failed(first)) kithi_atomic_swap(&task->has_failed, true);
}

static void add_task(job *work, kithi_task *task) {
    if (finds_depths_as_it_goes(task)) {
        run_tracked_levels(work, task);
    } else {
        (task->is_parallel ? add_levels : add_whole)(work, task);
    }
}

/* ---- Starting and finishing, on the owner's thread ---- */

static size_t most_items_in_a_level(const kithi_task *task, kithi_driver driver) {
    if (!task->is_parallel) return 1;
    if (finds_depths_as_it_goes(task)) return items_for(task->query->order->index.entities.count);
    size_t most = 0;
    for (size_t count; (count = kithi_count_level(&driver)) > 0;) {
        most = kithi_max(most, items_for(count));
        if (driver.kind != KITHI_DRIVE_ARRAY) break;
        kithi_split_driver(&driver, count);
    }
    return most;
}

/* Opens a task's loop, and one like it for each further thread. Adds the most items that it can
 * have in a round to `*item_count`. False if memory runs out. */
static bool start_task(kith_world *world, kithi_task *task, size_t *item_count) {
    *item_count += !task->query;
    if (!task->query ||
        (task->is_concurrent && kithi_is_plainly_empty(kithi_store_of(world), task->query)))
        return true;
    const kithi_cursor *first = kithi_start_run(world, &(kithi_request){.query = task->query});
    if (!first) return false;
    task->first_cursor = world->open_loops;
    kithi_open_loop(world);
    const size_t most_items = most_items_in_a_level(task, first->block.driver);
    for (uint32_t i = 1; i < threads_for(world->core, most_items); i++) {
        kithi_cursor *cursor = kithi_spare_cursor(world);
        if (!cursor || !kithi_copy_cursor(cursor, first)) return false;
        kithi_open_loop(world);
    }
    *item_count += most_items;
    return task->has_loop = true;
}

/* Readies the threads, the views, and the caches of whatever the items may iterate. False if memory
 * runs out. */
static bool ready_workers(kith_world *world, const kith_query *running, size_t item_count) {
    kithi_core *core = world->core;
    /* Without a pool the run goes on, on this thread. */
    if (threads_for(core, item_count) > 1 && !core->desc.dispatch)
        core->schedule.pool = kithi_thread_pool_ensure(
            world->heap, core->schedule.pool, core->desc.threads - 1, core->desc.thread_stack);
    kithi_settle_tables(&core->store);
    kithi_cache_all(&core->store, &core->queries, running);
    return kithi_reserve_workers(core, item_count);
}

/* Returns how many of the tasks have run out of memory. */
static size_t finish_tasks(kith_world *world, kithi_task *tasks) {
    size_t failures = 0;
    for (kithi_task *task = tasks; task; task = task->next) {
        failures += kithi_atomic_load(&task->has_failed);
        if (!has_run_to_its_end(task)) continue;
        kithi_cursor *first = cursor_of(world, task, 0);
        if (first->changes.query) kithi_finish_changed_run(&first->changes, first->query);
        if (first->query->tracker) kithi_next_tracked_level(kithi_store_of(world), first);
    }
    return failures;
}

kith_status kithi_run_tasks(kith_world *world, kithi_task *tasks, const char *call) {
    job work = {.round.check_neighbours = tasks->next ? check_neighbours : NULL,
                .world = world,
                .tasks = tasks};
    size_t item_count = 0;
    for (kithi_task *task = tasks; task; task = task->next) {
        if (task->is_due && !start_task(world, task, &item_count))
            kithi_atomic_swap(&task->has_failed, true);
        for (uint32_t terms = task->query ? task->query->plan.writes : 0; terms;)
            work.written_types |=
                kithi_type_bit(task->query->plan.terms[kithi_take_bit(&terms)].id);
    }
    size_t failures = item_count && !ready_workers(world, tasks->query, item_count);
    if (!failures) {
        kithi_get_float_mode(&work.callers_mode);
        for (kithi_task *task = tasks; task; task = task->next) {
            if (task->is_due) add_task(&work, task);
        }
        run_round(&work);
        failures = finish_tasks(world, tasks);
    }

    /* The error callback may end the tasks. */
    kithi_deliver_errors(world, &work.errors, call);
    for (size_t i = 0; i < failures; i++)
        kithi_conclude(world, call, kithi_allocated(&world->fault, false));
    return failures ? KITH_ERR_MEMORY : KITH_OK;
}

kith_status kith_query_run_parallel(kith_world *world, kith_query *query, kith_batch_fn *fn,
                                    void *ctx) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!fn) return kithi_conclude(world, __func__, kithi_fail_null(world, "the function"));
    if (!kithi_check_not_worker(world) || !kithi_check_startable(world, query) ||
        !kithi_check_parallel(query, &world->fault))
        return kithi_report(world, __func__);
    kithi_tidy_systems(world->core); /* a work item may list them */
    const uint64_t last_ticket = world->tickets;
    kithi_task task = {
        .query = query, .body = {.fn = fn, .ctx = ctx}, .is_due = true, .is_parallel = true};
    const kith_status ran = kithi_run_tasks(world, &task, __func__);
    const kith_status applied = kithi_close_loops(world, last_ticket + 1, UINT64_MAX);
    return ran == KITH_OK ? applied : ran;
}
