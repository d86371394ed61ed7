/* When systems run: phases, the fixed step, and an engine's own loop. */
#include "support/support.h"

#include <float.h>
#include <limits.h>
#include <math.h>

/* Exact in binary, so that no test hangs on rounding. */
#define TICK 0.25f

static void use_fixed_dt(float fixed_dt) {
    kith_world_desc desc = world_desc();
    desc.fixed_dt = fixed_dt;
    restart_world_as(desc);
}

#define expect_step_of(dt, expected) (expect_ok(kith_step(world, dt)), expect_trace(expected))

WorldTest(phase, systems_run_by_phase_and_then_in_the_order_of_their_making, ONCE) {
    use_fixed_dt(TICK);
    TRACER('z', .phase = INT_MAX);
    TRACER('r', .phase = KITH_PHASE_RENDER);
    TRACER('u', .phase = KITH_PHASE_UPDATE);
    TRACER('l', .phase = KITH_PHASE_LATE);
    TRACER('f', .phase = KITH_PHASE_FIXED);
    TRACER('v', .phase = KITH_PHASE_UPDATE);
    TRACER('i', .phase = KITH_PHASE_INPUT);
    TRACER('s', .phase = KITH_PHASE_START);
    TRACER('a', .phase = INT_MIN);
    TRACER('w', .phase = KITH_PHASE_UPDATE);
    expect_step_of(TICK, "asifuvwlrz");
    expect_step_of(TICK, "aifuvwlrz");
}

WorldTest(phase, a_start_system_runs_once_in_the_first_step_after_its_making, ONCE) {
    TRACER('a', .name = "first", .phase = KITH_PHASE_START);
    expect_step("a");
    TRACER('b', .phase = KITH_PHASE_START);
    TRACER('A', .name = "first", .phase = KITH_PHASE_START);
    expect_step("b");
    expect_step("");
}

WorldTest(phase, a_start_system_waits_while_it_is_disabled, ONCE) {
    kith_system *system = TRACER('s', .phase = KITH_PHASE_START);
    kith_system_enable(system, false);
    expect_step("");
    kith_system_enable(system, true);
    expect_step("s");
    kith_system_enable(system, true);
    expect_step("");
}

WorldTest(phase, the_fixed_phase_alone_runs_once_for_each_tick_that_is_owed, ONCE) {
    use_fixed_dt(TICK);
    TRACER('<', .phase = KITH_PHASE_FIXED - 1);
    TRACER('f', .phase = KITH_PHASE_FIXED);
    TRACER('g', .phase = KITH_PHASE_FIXED);
    TRACER('>', .phase = KITH_PHASE_FIXED + 1);
    expect_step_of(TICK / 2, "<>");
    expect_step_of(TICK / 2, "<fg>");
    expect_step_of(TICK * 2.5f, "<fgfg>");
    expect_step_of(0, "<>");
    expect_step_of(TICK / 2, "<fg>");
}

WorldTest(phase, time_that_is_owed_past_the_cap_is_dropped, ONCE) {
    use_fixed_dt(TICK);
    TRACER('f', .phase = KITH_PHASE_FIXED);
    const float long_frames[] = {TICK * KITH_MAX_FIXED_STEPS, TICK * 100, FLT_MAX};
    for (size_t i = 0; i < COUNT_OF(long_frames); i++) {
        expect_step_of(long_frames[i], "ffffffffffffffff");
        expect_step_of(0, "");
        expect_step_of(TICK, "f");
    }
}

WorldTest(phase, frames_of_the_default_tick_run_the_fixed_phase_once_each, ONCE) {
    TRACER('f', .phase = KITH_PHASE_FIXED);
    for (int frame = 0; frame < 1000; frame++) expect_step_of(1.0f / 60, "f");
}

WorldTest(phase, time_is_not_saved_up_for_a_fixed_system_that_comes_later, ONCE) {
    use_fixed_dt(TICK);
    expect_step_of(TICK * 3, "");
    TRACER('f', .phase = KITH_PHASE_FIXED);
    expect_step_of(TICK, "f");
}

static void keep_dt(kith_iter *it) {
    *(float *)it->ctx = it->dt;
}

WorldTest(phase, a_system_is_given_the_time_step_of_its_phase, ONCE) {
    use_fixed_dt(TICK);
    SPAWN(0, Position_id);
    float fixed = 0;
    float update = 0;
    SYSTEM(.fn = keep_dt, .ctx = &fixed, .phase = KITH_PHASE_FIXED);
    SYSTEM(.fn = keep_dt, .ctx = &update, .query.terms = {KITH_IN(Position)});
    expect_ok(kith_step(world, 0.75f));
    expect(fixed == TICK && update == 0.75f);
    expect_ok(kith_run_phases(world, INT_MIN, INT_MAX, 2));
    expect(fixed == 2 && update == 2);
}

WorldTest(phase, an_engine_runs_a_range_of_phases_once_each, ONCE) {
    TRACER('s', .phase = KITH_PHASE_START);
    TRACER('f', .phase = KITH_PHASE_FIXED);
    TRACER('u', .phase = KITH_PHASE_UPDATE);
    TRACER('l', .phase = KITH_PHASE_LATE);
    expect_ok(kith_run_phases(world, KITH_PHASE_FIXED, KITH_PHASE_UPDATE, 10));
    expect_trace("fu");
    expect_ok(kith_run_phases(world, KITH_PHASE_LATE, KITH_PHASE_LATE, 0));
    expect_trace("l");
    expect_ok(kith_run_phases(world, KITH_PHASE_UPDATE + 1, KITH_PHASE_LATE - 1, 0));
    expect_trace("");
    expect_error(kith_run_phases(world, 1, 0, 0), KITH_ERR_ARGUMENT, "kith_run_phases");
    expect_ok(kith_run_phases(world, INT_MIN, INT_MAX, 0));
    expect_trace("sful");
    expect_step("ul");
}

WorldTest(phase, a_bad_time_step_runs_nothing_and_leaves_the_clock_alone, ONCE) {
    use_fixed_dt(TICK);
    TRACER('f', .phase = KITH_PHASE_FIXED);
    TRACER('u', .phase = KITH_PHASE_UPDATE);
    const float bad[] = {-TICK, NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        expect_error(kith_step(world, bad[i]), KITH_ERR_ARGUMENT, "kith_step");
        expect_error(kith_run_phases(world, 0, 0, bad[i]), KITH_ERR_ARGUMENT, "kith_run_phases");
        expect_error(kith_play(world, bad[i]), KITH_ERR_ARGUMENT, "kith_play");

        kith_world_desc desc = world_desc();
        desc.fixed_dt = bad[i];
        expect(kith_world_new(&desc) == NULL);
        expect_report(KITH_ERR_ARGUMENT, "kith_world_new");
    }
    expect_step_of(TICK, "fu");
}
