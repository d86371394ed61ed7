#include "schedule/step.h"

#include "base/clock.h"
#include "schedule/parallel.h"
#include "schedule/system.h"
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

static kith_status run_once(kith_world *world, const kith_system *system, float dt,
                            stopwatch *watch) {
    kith_iter it = {.world = world, .dt = dt, .ctx = system->callback.context.ctx};
    start(watch);
    system->fn(&it);
    return KITH_OK;
}

static kith_status run_over_query(const pass *step, const kith_system *system, float dt,
                                  stopwatch *watch) {
    /* It may be replaced as it runs, which takes effect next time. */
    const kithi_body body = {system->fn, system->callback.context.ctx, dt};
    kith_iter it;
    kithi_prepare(&it, step->world, system->query, step->call);
    if (system->is_parallel) {
        start(watch);
        watch->has_started = kithi_run_in_parallel(&it, body, step->call);
        return it.status;
    }
    if (!kithi_advance(&it, step->call)) return it.status;
    start(watch);
    it.ctx = body.ctx;
    it.dt = dt;
    do {
        body.fn(&it);
    } while (kithi_advance(&it, step->call));
    return it.status;
}

/* kith_unwind() was called during a system, and then there was no jump. That ended the step, so
 * systems may have been freed or moved since. Returns the link of the one that comes next. */
static KITHI_COLD const kithi_link *rejoin_step(kithi_core *core, int phase, kithi_rank rank) {
    const kith_system last = {.listed_phase = phase, .callback.rank = rank};
    kithi_tidy_systems(core);
    core->schedule.is_stepping = true;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &core->schedule.systems) {
        if (kithi_runs_before(&last, kithi_system_at(link))) break;
    }
    return link;
}

/* Returns the link of the system that comes next. */
static const kithi_link *run_system(pass *step, kith_system *system, float dt) {
    kith_world *world = step->world;
    system->has_started |= system->listed_phase == KITH_PHASE_START;
    system->stats.runs++;
    if (system->query && kithi_is_plainly_empty(kithi_store_of(world), system->query)) {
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
    const kith_status ran = system->query ? run_over_query(step, system, dt, &watch)
                                          : run_once(world, system, dt, &watch);
    kithi_end_running(&world->core->running_system);
    const kith_status applied = kithi_end_forced_defer(world, mark);
    if (step->first_failure == KITH_OK) step->first_failure = ran == KITH_OK ? applied : ran;
    if (world->unwinds != unwinds) return rejoin_step(world->core, phase, rank);

    note_time(&system->stats, &watch);
    return system->callback.link.next;
}

static bool is_due(const pass *step, const kith_system *system) {
    const bool has_had_its_start = system->has_started && system->listed_phase == KITH_PHASE_START;
    return system->stats.enabled && !system->is_freed && !has_had_its_start &&
           system->callback.serial <= step->newest_system;
}

static void run_phases(pass *step, int first, int last, float dt) {
    const kithi_link *const systems = &step->world->core->schedule.systems;
    for (const kithi_link *link = systems->next; link != systems;) {
        kith_system *system = kithi_system_at(link);
        if (system->listed_phase > last) return;
        link = system->listed_phase >= first && is_due(step, system) ? run_system(step, system, dt)
                                                                     : link->next;
    }
}

bool kithi_check_stepping(kith_world *world, float number, const char *flaw) {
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

static int take_fixed_steps(kithi_core *core, float dt) {
    /* In floats, three steps of 0.01 are a little more than 0.03. */
    const double rounding = 1e-4;
    const double fixed_dt = (double)core->desc.fixed_dt;
    double *owed = &core->schedule.time_owed;
    *owed += (double)dt;
    const double due = *owed / fixed_dt + rounding;
    /* A save that was made with another fixed_dt can leave it any number. */
    if (due >= KITH_MAX_FIXED_STEPS + 1 || due <= -1) {
        *owed = 0;
        return due > 0 ? KITH_MAX_FIXED_STEPS : 0;
    }
    const int steps = (int)due;
    *owed -= steps * fixed_dt;
    return steps;
}

kith_status kith_step(kith_world *world, float dt) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!check_dt(world, dt)) return kithi_report(world, __func__);
    kithi_core *core = world->core;
    pass step = begin_pass(world, __func__);
    run_phases(&step, INT_MIN, KITH_PHASE_FIXED - 1, dt);
    for (int left = take_fixed_steps(core, dt); left > 0; left--)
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
