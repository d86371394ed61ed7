#include "schedule/parallel.h"

#include "base/thread_pool.h"
#include "schedule/work.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/workers.h"

#include <kith/parallel.h>

/* How many entities an item can make before it has to wait for those before it. */
enum { FEWEST_HANDLES_IN_A_BLOCK = 16, MOST_HANDLES_IN_A_BLOCK = 256 };

bool kithi_check_parallel(const kith_query *query, kithi_fault *fault) {
    const kithi_plan *plan = &query->plan;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        const bool is_a_level_above = term->via && term->via == plan->ordered_by;
        const char *flaw = NULL;
        if ((term->uses & KITH_USE_SINGLE) && !is_a_level_above &&
            kithi_plan_writes(plan, term->id))
            flaw = "a parallel run cannot read, on another entity, a type that it writes";
        if ((term->uses & KITH_USE_SINGLE_MUT) && (plan->writes >> i & 1))
            flaw = "a parallel run cannot write a single value";
        if (flaw) return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = i, .text = flaw);
    }
    return true;
}

typedef struct level_job {
    kithi_core *core;
    kith_query *query;
    kithi_body body;
    size_t item_count;
    kithi_atomic next_item;
    kithi_item items[KITHI_MOST_ITEMS];
} level_job;

static void run_items(void *arg) {
    level_job *job = arg;
    for (size_t item; (item = kithi_atomic_increment(&job->next_item)) < job->item_count;) {
        kithi_worker *worker = job->core->workers.all.items[item];
        kithi_run_item(job->items[item], &worker->view, job->query, job->body);
        kithi_finish_item(worker);
    }
}

static void share(level_job *job) {
    kithi_core *core = job->core;
    const uint32_t threads = (uint32_t)kithi_min(core->desc.threads, job->item_count);
    if (threads > 1 && core->desc.dispatch) {
        core->desc.dispatch(run_items, job, threads, core->desc.dispatch_ctx);
    } else if (threads > 1 && core->schedule.pool) {
        kithi_thread_pool_share(core->schedule.pool, run_items, job, threads);
    }
    run_items(job); /* whatever is left */
}

static void run_level(kith_world *world, level_job *job, const kithi_level *level,
                      kithi_pending_errors *errors) {
    job->item_count = kithi_item_count(level);
    kithi_atomic_swap(&job->next_item, 0);
    kithi_cut_level(level, job->items);
    kithi_parallel_run run = {
        .plan = &job->query->plan,
        .item_count = job->item_count,
        .block_size = kithi_max(FEWEST_HANDLES_IN_A_BLOCK,
                                kithi_min(job->items[0].count, MOST_HANDLES_IN_A_BLOCK))};
    kithi_begin_parallel_run(world, &run);
    share(job);
    kithi_end_parallel_run(world, errors);
}

static bool ready_workers(kith_world *world, const kithi_level *levels) {
    kithi_core *core = world->core;
    size_t most_items = 0;
    for (const kithi_level *level = levels; level; level = level->next)
        most_items = kithi_max(most_items, kithi_item_count(level));
    /* Without a pool the run goes on, on this thread. */
    if (most_items > 1 && core->desc.threads > 1 && !core->desc.dispatch && !core->schedule.pool)
        core->schedule.pool = kithi_thread_pool_new(world->heap, core->desc.threads - 1);
    return kithi_allocated(&world->fault, kithi_reserve_workers(core, most_items));
}

void kithi_run_in_parallel(kith_iter *it, kithi_body body, const char *call) {
    kith_world *world = it->world;
    const kithi_arena_mark mark = world->scratch.at;
    level_job job = {.core = world->core, .query = it->priv.query, .body = body};
    const uint32_t last_finished = job.query->changes.last_finished;
    const kithi_level *levels = kithi_gather_work(it, call);
    const bool has_memory = levels && ready_workers(world, levels);
    kithi_pending_errors errors = {0};
    for (; has_memory && levels; levels = levels->next) run_level(world, &job, levels, &errors);
    kithi_arena_rewind(&world->scratch, mark);
    if (has_memory) {
        kithi_deliver_errors(world, &errors, call);
    } else {
        job.query->changes.last_finished = last_finished; /* what had changed is still unseen */
        it->status = kithi_report(world, call);
    }
}

kith_status kith_query_run_parallel(kith_world *world, kith_query *query, kith_batch_fn *fn,
                                    void *ctx) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!fn) return kithi_conclude(world, __func__, kithi_fail_null(world, "the function"));
    if (!kithi_check_not_worker(world) || !kithi_check_query(world, query) ||
        !kithi_check_parallel(query, &world->fault))
        return kithi_report(world, __func__);
    const uint64_t last_ticket = world->tickets;
    kith_iter it;
    kithi_prepare(&it, world, query, __func__);
    if (kithi_advance(&it, __func__))
        kithi_run_in_parallel(&it, (kithi_body){.fn = fn, .ctx = ctx}, __func__);
    return kithi_finish_run(&it, last_ticket);
}
