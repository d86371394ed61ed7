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
