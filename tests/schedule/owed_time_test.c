/* The time that is owed to the fixed phase, on both sides of the most that one step pays. */
#include "support/support.h"

#include <string.h>

WorldTest(owed_time, a_remainder_is_dropped_only_when_a_whole_step_is, ONCE) {
    char most[KITH_MAX_FIXED_STEPS + 1] = {0};
    memset(most, 'f', KITH_MAX_FIXED_STEPS);
    for (int excess = 0; excess <= 1; excess++) {
        kith_world_desc desc = world_desc();
        desc.fixed_dt = 1;
        restart_world_as(desc);
        TRACER('f', .phase = KITH_PHASE_FIXED);
        expect_ok(kith_step(world, (float)(KITH_MAX_FIXED_STEPS + excess) + 0.5f));
        expect_trace(most);
        expect_ok(kith_step(world, 0.5f));
        expect_trace(excess ? "" : "f");
    }
}

WorldTest(owed_time, the_fraction_is_what_has_passed_of_the_next_fixed_step, ONCE) {
    kith_world_desc desc = world_desc();
    desc.fixed_dt = 2;
    restart_world_as(desc);
    expect(kith_fixed_fraction(world) == 0);
    expect_ok(kith_step(world, 0.5f));
    expect(kith_fixed_fraction(world) == 0.25f);
    expect_ok(kith_step(world, 4.5f));
    expect(kith_fixed_fraction(world) == 0.5f);
    expect_ok(kith_step(world, 0.99999f)); /* it is paid a hair early */
    expect(kith_fixed_fraction(world) == 0);
}

static void count_run(kith_iter *it) {
    ++*(size_t *)it->ctx;
}

WorldTest(owed_time, the_cap_can_be_set_and_the_time_that_it_drops_adds_up, ONCE) {
    const struct {
        uint32_t cap;
        size_t runs;
        double dropped;
    } cases[] = {{0, 32, 32.0 / 1024}, {1, 2, 62.0 / 1024}, {32, 64, 0}, {UINT32_MAX, 64, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        kith_world_desc desc = world_desc();
        desc.fixed_dt = 1.0f / 1024;
        desc.max_fixed_steps = cases[i].cap;
        restart_world_as(desc);
        size_t runs = 0;
        SYSTEM(.fn = count_run, .ctx = &runs, .phase = KITH_PHASE_FIXED);
        const uint64_t hash = kith_world_hash(world);
        for (int frame = 0; frame < 2; frame++) expect_ok(kith_step(world, 1.0f / 32));
        expect_eq(runs, cases[i].runs);
        expect(stats().dropped_seconds == cases[i].dropped);
        expect_eq(kith_world_hash(world), hash);
    }
}
