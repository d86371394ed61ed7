/* The world's own loop. */
#include "support/support.h"

enum { FRAMES = 5, FAST = 1000 };

static void quit_every_few_frames(kith_iter *it) {
    int *frames = it->ctx;
    expect(it->dt > 0);
    if (++*frames % FRAMES == 0) kith_quit(it->world);
}

WorldTest(play, it_steps_until_it_is_told_to_quit_and_ends_that_step, ONCE) {
    int frames = 0;
    SYSTEM(.fn = quit_every_few_frames, .ctx = &frames);
    TRACER('s', .phase = KITH_PHASE_START);
    TRACER('r', .phase = KITH_PHASE_RENDER);
    expect_ok(kith_play(world, FAST));
    expect_trace("srrrrr");
    expect_ok(kith_play(world, 0));
    expect_trace("rrrrr");
}

WorldTest(play, quitting_while_nothing_plays_is_forgotten, ONCE) {
    int frames = 0;
    SYSTEM(.fn = quit_every_few_frames, .ctx = &frames);
    kith_quit(world);
    expect_ok(kith_play(world, FAST));
    expect_eq(frames, FRAMES);
}

static void queue_a_failure(kith_iter *it) {
    expect_ok(kith_add(it->world, KITH_GLOBAL, Health_id, NULL));
    expect_ok(kith_add(it->world, KITH_GLOBAL, Health_id, NULL));
}

WorldTest(play, it_goes_on_after_a_failure_and_returns_it, ONCE) {
    int frames = 0;
    SYSTEM(.fn = quit_every_few_frames, .ctx = &frames);
    SYSTEM(.fn = queue_a_failure, .phase = KITH_PHASE_START);
    expect_error(kith_play(world, FAST), KITH_ERR_EXISTS, "kith_add");
    expect_eq(frames, FRAMES);
}
