#include "schedule/step.h"

#include "base/clock.h"
#include "schedule/order.h"
#include "schedule/parallel.h"
#include "schedule/timer.h"
#include "world/api/collect.h"
#include "world/errors/check_args.h"
#include "world/queue/defer.h"
#include "world/table_events.h"

#include <float.h>
#include <limits.h>

/* One call that runs systems. */
typedef struct pass {
    kith_world *world;
    const char *call;
    uint64_t newest_system; /* those made later wait for the next pass */
    kith_status first_failure;
} pass;

static void note_status(pass *step, kith_status status) {
    if (step->first_failure == KITH_OK) step->first_failure = status;
}

KITHI_HOT bool is_due(const pass *step, const kith_system *system) {
    const bool has_had_its_start = system->has_started && system->listed_phase == KITH_PHASE_START;
    return system->stats.enabled && !has_had_its_start &&
           system->callback.serial <= step->newest_system;
}

/* ---- Running a system ---- */

/* Reading the clock twice costs as much as a small system. So until somebody asks for a system's
 * figures, a short one is timed only now and then, and taken to last as long in between. */
static bool is_worth_timing(kithi_core *core, const kith_system *system) {
    enum { SAMPLED_EVERY = 32 };
    const double short_run = 5e-6;
    const kith_system_stats *stats = &system->stats;
    return stats->last_seconds == 0 || stats->last_seconds > short_run ||
           stats->runs % SAMPLED_EVERY == 0 || kithi_atomic_load(&core->schedule.is_profiled);
}

/* The time of one run. It starts when there is something to do, so a serial system that matches
 * nothing does not even read the clock. */
typedef struct stopwatch {
    bool is_used, has_started;
    double started_at;
} stopwatch;

static void start(stopwatch *watch) {
    watch->has_started = true;
    if (watch->is_used) watch->started_at = kithi_now();
}

static void note_time(kith_system_stats *stats, const stopwatch *watch) {
    if (!watch->has_started) {
        stats->last_seconds = 0;
    } else if (watch->is_used) {
        stats->last_seconds = kithi_now() - watch->started_at;
    }
    stats->total_seconds += stats->last_seconds;
}

static KITHI_NOINLINE kith_status run_in_parallel(const pass *step, const kith_system *system,
                                                  float dt, stopwatch *watch) {
    kithi_task task = {.query = system->query,
                       .body = {system->fn, system->callback.context.ctx, dt},
                       .is_due = true,
                       .is_parallel = true};
    start(watch);
    const kith_status status = kithi_run_tasks(step->world, &task, step->call);
    watch->has_started = kithi_atomic_load(&task.has_had_a_batch);
    return status;
}

/* Calls a system's function, and leaves its loop open. */
KITHI_HOT kith_status run_function(const pass *step, const kith_system *system, float dt,
                                   stopwatch *watch) {
    /* It may be replaced as it runs, which takes effect next time. */
    const kithi_body body = {system->fn, system->callback.context.ctx, dt};
    kith_iter it;
    if (!system->query) {
        it = (kith_iter){.world = step->world, .dt = dt, .ctx = body.ctx};
        start(watch);
        body.fn(&it);
        return KITH_OK;
    }
    if (system->stats.parallel) return run_in_parallel(step, system, dt, watch);
    kithi_prepare(&it, step->world, system->query, step->call);
    if (!kithi_advance(&it, step->call)) return it.status;
    start(watch);
    it.ctx = body.ctx;
    it.dt = dt;
    do {
        body.fn(&it);
    } while (kithi_advance(&it, step->call));
    return it.status;
}

static void count_run(kith_system *system) {
    system->has_started |= system->listed_phase == KITH_PHASE_START;
    system->stats.runs++;
}

KITHI_HOT bool is_idle(const pass *step, const kith_system *system) {
    return system->query && kithi_is_plainly_empty(kithi_store_of(step->world), system->query);
}

/* kith_unwind() was called during a system, and then there was no jump. That ended the step, so
 * systems may have been freed or moved since. Returns the link of the one that comes next: the one
 * after it, or if it has gone, the first that ranks after it. */
static KITHI_COLD const kithi_link *rejoin_step(kithi_core *core, int phase, kithi_rank rank) {
    const kith_system last = {.listed_phase = phase, .callback.rank = rank};
    const kithi_link *const systems = &core->schedule.systems;
    kithi_tidy_systems(core);
    core->schedule.is_stepping = true;
    const kithi_link *next = systems;
    for (const kithi_link *link = systems->prev; link != systems; link = link->prev) {
        if (kithi_runs_before(&last, kithi_system_at(link))) {
            next = link;
        } else if (!kithi_runs_before(kithi_system_at(link), &last)) {
            return link->next;
        }
    }
    return next;
}

/* Returns the link of the system that comes next. */
KITHI_HOT const kithi_link *run_plain_system(pass *step, kith_system *system, float dt) {
    kith_world *world = step->world;
    count_run(system);
    if (is_idle(step, system)) {
        system->stats.last_seconds = 0;
        return system->callback.link.next;
    }

    const int phase = system->listed_phase;
    const kithi_rank rank = system->callback.rank;
    const uint64_t unwinds = world->unwinds;
    const kithi_defer_mark mark = kithi_mark_defers(world);
    stopwatch watch = {.is_used = is_worth_timing(world->core, system)};
    if (!system->is_immediate) kithi_force_defer(world);
    world->core->running_system.callback = &system->callback;
    const kith_status ran = run_function(step, system, dt, &watch);
    kithi_end_running(&world->core->running_system);
    const kith_status applied = kithi_end_forced_defer(world, mark);
    note_status(step, ran == KITH_OK ? applied : ran);
    if (world->unwinds != unwinds) return rejoin_step(world->core, phase, rank);

    note_time(&system->stats, &watch);
    return system->callback.link.next;
}

/* ---- Running a group ---- */

/* A run of concurrent systems, or of one other that is not plain. Its members are chained by their
 * tasks. Any code of a user's may call kith_unwind(), and none of them may be touched after that.
 */
typedef struct group {
    pass *step;
    kith_system *first;
    uint64_t unwinds;
    bool is_concurrent;
    bool has_begun; /* for any member */
    stopwatch watch;
} group;

static bool is_unwound(const group *run) {
    return run->step->world->unwinds != run->unwinds;
}

/* NULL after the last. */
static kith_system *next_member(const group *run, const kith_system *member) {
    return is_unwound(run) || !member->task.next
               ? NULL
               : KITHI_OWNER(member->task.next, kith_system, task);
}

static const char *zone_of(const group *run) {
    if (run->is_concurrent) return "concurrent systems";
    return kithi_zone_of(is_unwound(run) ? NULL : run->first->callback.name);
}

/* Keeps a system's context alive, until another's code runs. */
static void enter(kith_system *system) {
    kithi_running *running = &system->callback.core->running_system;
    if (running->callback != &system->callback) kithi_end_running(running);
    running->callback = &system->callback;
}

/* Asks a member's `when` and its timer, and calls its `begin` if they let it run. */
static void begin_member(group *run, kith_system *system, float dt) {
    kith_world *world = run->step->world;
    kithi_task *task = &system->task;
    /* One that an earlier member has replaced may conflict with the others by now. */
    if (!task->is_due || !(task->is_due = is_due(run->step, system))) return;
    task->body = (kithi_body){system->fn, system->callback.context.ctx, dt};
    enter(system);
    const bool is_wanted = !system->when || system->when(world, task->body.ctx);
    if (is_unwound(run)) return;
    task->is_due = task->is_due && is_wanted &&
                   (!system->timer_key || kithi_advance_timer(system, &task->body.dt));
    if (!task->is_due) return;

    if (!run->has_begun) kithi_mark_zone(world->core, zone_of(run), true);
    run->has_begun = true;
    if (system->begin || system->end) start(&run->watch);
    count_run(system);
    system->owed_end = system->end;
    if (system->begin) system->begin(world, task->body.ctx);
}

static kith_status run_functions(group *run) {
    kith_system *first = run->first;
    if (!run->is_concurrent) {
        stopwatch own = {.is_used = !run->watch.has_started};
        const kith_status status = first->task.is_due && !is_idle(run->step, first)
                                       ? run_function(run->step, first, first->task.body.dt, &own)
                                       : KITH_OK;
        if (own.is_used) run->watch = own;
        return status;
    }
    for (kith_system *system = first; system; system = next_member(run, system)) {
        system->task.query = system->query;
        system->task.name = system->callback.name;
        system->task.is_parallel = system->stats.parallel && system->query;
    }
    return kithi_run_tasks(run->step->world, &first->task, run->step->call);
}

static void end_members(const group *run) {
    for (kith_system *system = run->first; system; system = next_member(run, system)) {
        kithi_task *task = &system->task;
        if (run->is_concurrent && task->is_due) {
            system->stats.last_seconds =
                kithi_atomic_load(&task->has_had_a_batch) ? task->seconds : 0;
            system->stats.total_seconds += system->stats.last_seconds;
        }
        if (!system->owed_end) continue;
        enter(system);
        system->owed_end(run->step->world, task->body.ctx);
    }
}

/* Chains the members of a group, and returns the last. */
static const kith_system *gather_members(const group *run) {
    for (kith_system *system = run->first, *next = NULL;; system = next) {
        next = kithi_next_in_group(system);
        system->task = (kithi_task){
            .next = next ? &next->task : NULL, .is_due = true, .is_concurrent = run->is_concurrent};
        system->owed_end = NULL;
        if (!next) return system;
    }
}

/* Runs the group of a system that is not plain. Returns the link of the system that comes next. */
static KITHI_COLD const kithi_link *run_group(pass *step, const kith_system *any, float dt) {
    kith_world *world = step->world;
    kithi_core *core = world->core;
    group run = {.step = step,
                 .first = kithi_first_of_group(any),
                 .unwinds = world->unwinds,
                 .is_concurrent = any->stats.concurrent,
                 .watch.is_used = true};
    const kith_system *last = gather_members(&run);
    const int phase = last->listed_phase;
    const kithi_rank rank = last->callback.rank;
    const kithi_defer_mark mark = kithi_mark_defers(world);
    const bool is_immediate = any->is_immediate;
    if (!is_immediate) kithi_force_defer(world);

    for (kith_system *system = run.first; system; system = next_member(&run, system))
        begin_member(&run, system, dt);
    if (run.has_begun && !is_unwound(&run)) note_status(step, run_functions(&run));
    if (run.has_begun && !is_unwound(&run)) {
        if (!is_immediate) kithi_rewind_defers(world, mark);
        end_members(&run);
    }
    kithi_end_running(&core->running_system);

    const bool has_queue = world->queue.first != NULL;
    if (has_queue) kithi_mark_zone(core, "queue", true);
    note_status(step, kithi_end_forced_defer(world, mark));
    if (has_queue) kithi_mark_zone(core, "queue", false);
    if (run.has_begun) kithi_mark_zone(core, zone_of(&run), false);
    if (is_unwound(&run)) return rejoin_step(core, phase, rank);
    if (run.has_begun && !run.is_concurrent) note_time(&run.first->stats, &run.watch);
    return last->callback.link.next;
}

/* ---- Steps ---- */

static void run_phases(pass *step, int first, int last, float dt) {
    const kithi_link *const systems = &step->world->core->schedule.systems;
    for (const kithi_link *link = systems->next; link != systems;) {
        kith_system *system = kithi_system_at(link);
        if (system->listed_phase > last) return;
        if (system->listed_phase < first || !is_due(step, system)) {
            link = link->next;
        } else {
            link = KITHI_UNLIKELY(!system->is_plain) ? run_group(step, system, dt)
                                                     : run_plain_system(step, system, dt);
        }
    }
}

KITHI_NOINLINE bool kithi_check_stepping(kith_world *world, float number, const char *flaw) {
    if (!(number >= 0 && number <= FLT_MAX))
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT, .text = flaw);
    if (world->core->schedule.is_stepping)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY,
                          .text = "systems cannot be run from inside a system");
    return kithi_check_idle(world);
}

static bool check_dt(kith_world *world, float dt) {
    return kithi_check_stepping(world, dt, "dt is negative or not finite");
}

static pass begin_pass(kith_world *world, const char *call) {
    kithi_tidy_systems(world->core);
    world->core->schedule.is_stepping = true;
    return (pass){world, call, world->core->callback_clock, KITH_OK};
}

static kith_status end_pass(const pass *step) {
    step->world->core->schedule.is_stepping = false;
    kithi_tidy_systems(step->world->core);
    return step->first_failure;
}

static uint32_t take_fixed_steps(kithi_core *core, float dt) {
    /* In floats, three steps of 0.01 are a little more than 0.03. */
    const double rounding = 1e-4;
    const double fixed_dt = (double)core->desc.fixed_dt;
    double *owed = &core->schedule.time_owed;
    *owed += (double)dt;
    const double due = *owed / fixed_dt + rounding;
    /* A save that was made with another fixed_dt can leave it any number. */
    const uint32_t most = core->desc.max_fixed_steps;
    if (due >= most + 1.0 || due <= -1) {
        if (due > 0) core->schedule.dropped_seconds += *owed - most * fixed_dt;
        *owed = 0;
        return due > 0 ? most : 0;
    }
    const uint32_t steps = (uint32_t)due;
    *owed -= steps * fixed_dt;
    return steps;
}

kith_status kith_step(kith_world *world, float dt) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!check_dt(world, dt)) return kithi_report(world, __func__);
    kithi_core *core = world->core;
    pass step = begin_pass(world, __func__);
    run_phases(&step, INT_MIN, KITH_PHASE_FIXED - 1, dt);
    for (uint32_t left = take_fixed_steps(core, dt); left > 0; left--)
        run_phases(&step, KITH_PHASE_FIXED, KITH_PHASE_FIXED, core->desc.fixed_dt);
    run_phases(&step, KITH_PHASE_FIXED + 1, INT_MAX, dt);
    if (!core->desc.manual_gc) kithi_collect(world, 0);
    return end_pass(&step);
}

kith_status kith_run_phases(kith_world *world, int first, int last, float dt) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const bool are_in_order =
        first <= last || KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT,
                                    .text = "the first phase is after the last");
    if (!are_in_order || !check_dt(world, dt)) return kithi_report(world, __func__);
    pass step = begin_pass(world, __func__);
    run_phases(&step, first, last, dt);
    return end_pass(&step);
}

float kith_fixed_fraction(const kith_world *world) {
    if (!kithi_admits(world, __func__)) return 0;
    const double fraction = world->core->schedule.time_owed / (double)world->core->desc.fixed_dt;
    if (fraction < 0) return 0;
    return fraction < 1 ? (float)fraction : 1;
}
