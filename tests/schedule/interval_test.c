/* Systems with an interval, and their timers as state. */
#include "state/rig/forge.h"
#include "state/rig/rig.h"

#include <float.h>
#include <math.h>
#include <string.h>

static float last_dt;

static void trace_and_keep_dt(kith_iter *it) {
    trace_system(it);
    last_dt = it->dt;
}

#define TIMED(mark, ...) SYSTEM(.fn = trace_and_keep_dt, .ctx = letter(mark), __VA_ARGS__)

/* Runs a frame for each dot, and leaves the clock of the fixed phase alone. */
static void expect_frames(float dt, const char *marks) {
    for (const char *dot = marks; (dot = strchr(dot, '.')); dot++) {
        expect_ok(kith_run_phases(world, 0, 0, dt));
        trace('.');
    }
    expect_trace(marks);
}

WorldTest(interval, it_keeps_its_beat_and_dt_is_the_time_since_the_last_run, ONCE) {
    kith_system *system = TIMED('x', .interval = 1);
    expect_frames(0.375f, "..x.");
    expect(last_dt == 1.125f);
    expect_frames(0.375f, "..x..x.");
    expect(last_dt == 0.75f);
    expect_eq(kith_system_info(system).runs, 3);
    expect(kith_system_info(system).interval == 1);
}

WorldTest(interval, a_long_frame_is_one_run_and_no_debt, ONCE) {
    TIMED('x', .interval = 1);
    expect_frames(10.5f, "x.");
    expect(last_dt == 10.5f);
    expect_frames(0, "..");
    expect_frames(0.5f, ".x.");
    TIMED('y', .interval = FLT_MAX);
    expect_frames(FLT_MAX * 0.75f, "x.xy.");
    expect(last_dt == FLT_MAX);
}

WorldTest(interval, the_rounding_of_floats_never_costs_it_a_frame, ONCE) {
    TIMED('x', .name = "x", .interval = 0.05f);
    for (int i = 0; i < 5000; i++) expect_frames(0.01f, "....x.");
    TIMED('y', .name = "x", .interval = 0.03f);
    for (int i = 0; i < 5000; i++) expect_frames(0.01f, "..y.");
}

WorldTest(interval, in_the_fixed_phase_it_counts_fixed_steps, ONCE) {
    TIMED('x', .interval = 0.1f, .phase = KITH_PHASE_FIXED);
    expect_ok(kith_step(world, 13.0f / 60));
    expect_trace("xx");
    expect(last_dt > 0.0999f && last_dt < 0.1001f);
}

static bool is_true(const kith_world *from, void *ctx) {
    (void)from;
    return *(const char *)ctx == 'x';
}

WorldTest(interval, its_timer_stands_still_while_it_is_off, ONCE) {
    char mark = 'x';
    kith_system *system =
        SYSTEM(.fn = trace_and_keep_dt, .ctx = &mark, .interval = 3, .when = is_true);
    expect_frames(1, "..");
    const uint64_t paused = hash();
    mark = 'n';
    expect_frames(1, ".....");
    mark = 'x';
    kith_system_enable(system, false);
    expect_frames(1, ".....");
    expect_eq(hash(), paused);
    kith_system_enable(system, true);
    expect_frames(1, "x.");
    expect(last_dt == 3);
}

WorldTest(interval, one_that_is_negative_or_not_finite_is_refused, ONCE) {
    const float intervals[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(intervals); i++) {
        const kith_system_desc desc = {.fn = trace_system, .interval = intervals[i]};
        expect_refusal(kith_system_new(world, &desc), KITH_ERR_ARGUMENT, "interval");
    }
}

RewindTest(interval, it_goes_back_with_the_world_named_or_not, ONCE) {
    TIMED('a', .name = "a", .interval = 3);
    TIMED('b', .interval = 2);
    TIMED('c', .interval = 4);
    const Moment start = now();
    expect_frames(1, ".b.a.");
    const Moment middle = now();
    const uint64_t hash_in_the_middle = hash();
    expect_frames(1, "bc..ab.");
    go_back_to(middle);
    expect_eq(hash(), hash_in_the_middle);
    expect_frames(1, "bc.");
    expect(last_dt == 4);
    go_back_to(start);
    expect_frames(1, ".b.a.bc.");
}

RewindTest(interval, a_timer_waits_for_its_system, ONCE) {
    kith_system *named = TIMED('a', .name = "a", .interval = 4);
    kith_system *unnamed = TIMED('b', .interval = 5);
    expect_frames(1, "...");
    const Moment moment = now();
    const uint64_t before = hash();
    kith_system_free(named);
    kith_system_free(unnamed);
    go_back_to(moment);
    expect_frames(1, ".......");
    expect_eq(hash(), before);
    TIMED('B', .interval = 5);
    TIMED('A', .name = "a", .interval = 4);
    expect_eq(hash(), before);
    expect_frames(1, "A.B.");
}

WorldTest(interval, a_replacement_keeps_the_timer_until_it_has_no_interval, ONCE) {
    const uint64_t untimed = hash();
    const Bytes untimed_save = saved();
    TIMED('a', .name = "a", .interval = 9);
    expect_frames(1, "..");
    TIMED('A', .name = "a", .interval = 3);
    expect_frames(1, "A..");
    expect(last_dt == 3 && hash() != untimed);
    TIMED('b', .name = "a");
    expect_eq(hash(), untimed);

    kith_system *system = TIMED('c', .name = "a", .interval = 2);
    expect_frames(1, ".c..");
    expect_eq(saved().data[VERSION_AT], 2);
    kith_system_free(system);
    expect_eq(hash(), untimed);
    expect(same_bytes(saved(), untimed_save));
    expect_eq(untimed_save.data[VERSION_AT], 1);
}

static void load_module(const char *marks) {
    expect_ok(kith_module_begin(world, "game"));
    for (const char *mark = marks; *mark; mark++) TIMED(*mark, .interval = 4);
    expect_ok(kith_module_end(world));
}

WorldTest(interval, a_reload_hands_on_the_timers_of_unnamed_systems, ONCE) {
    const uint64_t untimed = hash();
    load_module("a");
    expect_frames(1, ".");
    kith_system *hosts = TIMED('h', .interval = 4);
    expect_frames(1, ".");
    load_module("AB");
    expect_frames(1, ".A.h.B..");
    load_module("");
    kith_system_free(hosts);
    expect_eq(hash(), untimed);
}

WorldTest(interval, a_diff_names_the_system_whose_timer_differs, ONCE) {
    TIMED('a', .name = "heal", .interval = 4);
    const kith_snapshot *unstarted = taken();
    expect_frames(1, ".");
    const kith_snapshot *started = taken();
    expect_eq(differences_from(started).count, 0);
    expect_frames(1, ".");
    const char *const words = "the timer of system \"heal\" differs";
    expect_text(differences_from(unstarted).items[0].text, words);
    expect_text(differences_from(started).items[0].text, words);

    TIMED('b', .interval = 4);
    expect_frames(1, ".");
    expect_eq(differences_from(started).count, 2);
    kith_system_free(kith_find_system(world, "heal"));
    expect_text(differences_from(started).items[1].text, "the timer of a system differs");
}

WorldTest(interval, a_step_needs_no_memory_for_it_even_after_a_load, ONCE) {
    for (int i = 0; i < 20; i++) TIMED('a', .interval = 9);
    expect_frames(1, ".");
    const Bytes save = saved_before_restart();
    for (char name[] = "a"; *name <= 'z'; ++*name) TIMED('b', .name = name, .interval = 9);
    expect_ok(load(save));
    const size_t requests = heap.requests;
    expect_frames(1, "..");
    expect_eq(heap.requests, requests);
}

static bool load_timers(size_t grants, Outage outage) {
    TIMED('a', .name = "a", .interval = 2);
    expect_frames(1, ".");
    const Bytes save = saved_before_restart();
    const uint64_t before = hash();
    heap_fail_after(grants, outage);
    const kith_status status = load(save);
    const bool met_outage = heap_recover();
    if (status != KITH_OK) {
        expect_report(KITH_ERR_MEMORY, "kith_load");
        expect_eq(hash(), before);
    }
    TIMED('a', .name = "a", .interval = 2);
    expect_frames(1, status == KITH_OK ? "a." : ".");
    return met_outage;
}

WorldTest(interval, a_load_that_runs_out_of_memory_brings_no_timer, ONCE) {
    fail_each_allocation(load_timers);
}
