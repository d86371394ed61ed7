/* Random scripts: the world does what the model does, however it is driven. */
#include "support/script.h"
#include "support/support.h"

enum { SEEDS = 8, ROUNDS = 40, CALLS_IN_ROUND = 8 };

/* Drives the world through one round of the script. */
typedef void Driver(void);

static uint64_t whim;

static void make(Call call) {
    expect_ok(play(&call));
    model_follow(&call);
}

static void plainly(void) {
    for (int i = 0; i < CALLS_IN_ROUND; i++) make(script_next());
}

static void through_the_queue(void) {
    bool holds_bulk_call = false;
    kith_defer_begin(world);
    for (int i = 0; i < CALLS_IN_ROUND; i++) {
        const Call call = script_next();
        /* kith_ensure() cannot foresee what a queued bulk call will match. */
        if (call.verb == DO_ENSURE && holds_bulk_call) {
            expect_ok(kith_defer_end(world));
            kith_defer_begin(world);
        }
        holds_bulk_call |= call.verb == DO_ADD_ALL || call.verb == DO_SET_ALL;
        make(call);
    }
    expect_ok(kith_world_validate(world));
    expect_ok(kith_defer_end(world));
}

static void without_bulk_calls(void) {
    for (int i = 0; i < CALLS_IN_ROUND; i++) {
        const Call call = script_next();
        play_one_by_one(&call);
        model_follow(&call);
    }
}

static void collecting_at_random(void) {
    plainly();
    if (random_below(&whim, 3) == 0) expect_ok(kith_gc(world));
    for (uint32_t slices = random_below(&whim, 48); slices > 0; slices--) {
        kith_gc_step(world, random_below(&whim, 8));
    }
}

static void with_late_queries(void) {
    plainly();
    if (random_below(&whim, 3) == 0) renew_queries();
}

static void run_script(uint64_t seed, Driver *driver, Digest digests[ROUNDS]) {
    restart_world();
    script_start(seed);
    for (int round = 0; round < ROUNDS; round++) {
        note("seed %d, round %d", (int)seed, round);
        driver();
        digests[round] = compare_with_model();
    }
}

/* Each test has seeds of its own, so that together they cover more. */
static void expect_same_as_plainly(Driver *driver, uint64_t first_seed) {
    for (uint64_t seed = first_seed; seed < first_seed + SEEDS; seed++) {
        Digest expected[ROUNDS];
        Digest actual[ROUNDS];
        run_script(seed, plainly, expected);
        run_script(seed, driver, actual);
        for (int round = 0; round < ROUNDS; round++) {
            note("seed %d, round %d", (int)seed, round);
            expect_eq(actual[round].order, expected[round].order);
            /* A queued spawn takes its handle before the destroys ahead of it free theirs. */
            if (driver == through_the_queue) continue;
            expect_eq(actual[round].handles, expected[round].handles);
        }
    }
}

WorldTest(random, every_call_does_what_the_model_does, EACH_STORAGE | EACH_ALLOCATOR) {
    script_start(++whim);
    for (int step = 0; step < 200; step++) {
        note("seed %d, step %d", (int)whim, step);
        make(script_next());
        compare_with_model();
    }
}

WorldTest(random, queued_calls_end_as_immediate_ones_do, EACH_STORAGE) {
    expect_same_as_plainly(through_the_queue, 100);
}

WorldTest(random, bulk_calls_end_as_loops_of_single_calls_do, EACH_STORAGE) {
    expect_same_as_plainly(without_bulk_calls, 200);
}

WorldTest(random, collecting_changes_neither_handles_nor_order, EACH_STORAGE) {
    expect_same_as_plainly(collecting_at_random, 300);
}

WorldTest(random, making_queries_late_changes_neither_handles_nor_order, EACH_STORAGE) {
    expect_same_as_plainly(with_late_queries, 400);
}
