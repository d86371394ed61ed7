/* Whose threads do the work. */
#include "threads/rig/colony.h"
#include "threads/rig/fixture.h"

#include <pthread.h>

enum { FRAMES = 3 };

static void meet_the_others(kith_iter *it) {
    expect(meet(it->ctx, setup->at_once, A_MINUTE));
}

ThreadTest(every_thread_that_there_is_takes_part_in_every_run, EVERY_SETUP | IF_THREADED) {
    spawn_crowd();
    kith_query *query = QUERY(READS(HEAT));
    for (int run = 0; run < 3; run++) {
        atomic_size_t arrivals = 0;
        expect_ok(kith_query_run_parallel(world, query, meet_the_others, &arrivals));
    }
}

ThreadTest(the_pool_starts_once_when_it_is_first_needed, TWO_THREADS | IF_THREADED) {
    spawn_crowd();
    kith_query *query = QUERY(WRITES(HEAT));
    expect_ok(kith_query_run(world, query, warm_up, NULL));
    expect_eq(threads_asked_for(), 0);
    for (int run = 0; run < 3; run++) expect_ok(run_parallel(query, warm_up, NULL));
    expect_eq(threads_asked_for(), 1);
}

ThreadTest(a_job_system_takes_the_place_of_the_pool, JOBS_IN_TURN | JOBS_AT_ONCE | IF_THREADED) {
    spawn_crowd();
    expect_ok(run_parallel(QUERY(WRITES(HEAT)), warm_up, NULL));
    expect(dispatches > 0);
    expect_eq(threads_asked_for(), 0);
}

ThreadTest(a_library_without_threads_starts_and_dispatches_none, EVERY_SETUP | IF_UNTHREADED) {
    spawn_crowd();
    expect_ok(run_parallel(QUERY(WRITES(HEAT)), warm_up, NULL));
    expect_eq(dispatches, 0);
    expect_eq(threads_asked_for(), 0);
}

/* Workers that are late for one run must not stray into the next. */
ThreadTest(short_runs_may_follow_one_another_closely, TWO_THREADS | EIGHT_THREADS) {
    enum { RUNS = 200 };
    spawn_crowd();
    kith_query *query = QUERY(WRITES(HEAT));
    for (int run = 0; run < RUNS; run++) {
        expect_ok(kith_query_run_parallel(world, query, warm_up, NULL));
    }
    for (size_t i = 0; i < CROWD; i++) expect_eq(value_of(world, crowd[i], HEAT), 2 * i + RUNS);
}

/* A colony in a world of its own. */
typedef struct Outpost {
    kith_world_desc desc;
    uint64_t digest;
} Outpost;

static void *run_outpost(void *arg) {
    Outpost *outpost = arg;
    kith_world *own = kith_world_new(&outpost->desc);
    register_types(own);
    Colony colony = {CROWD, .calm = 2};
    found_colony(own, &colony);
    for (int frame = 0; frame < FRAMES; frame++) expect_ok(kith_step(own, 1));
    outpost->digest = digest_of(own);
    expect_ok(kith_world_validate(own));
    expect_ok(kith_last_error(own));
    kith_world_free(own);
    return NULL;
}

static uint64_t digest_with(kith_world_desc desc) {
    Outpost outpost = {.desc = desc};
    run_outpost(&outpost);
    return outpost.digest;
}

ThreadTest(two_worlds_on_two_threads_share_nothing, ONE_THREAD) {
    Outpost outposts[] = {{.desc.threads = 2}, {.desc.threads = 2}};
    pthread_t threads[COUNT_OF(outposts)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        expect_eq(pthread_create(&threads[i], NULL, run_outpost, &outposts[i]), 0);
    }
    const uint64_t alone = digest_with((kith_world_desc){0});
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        expect_eq(pthread_join(threads[i], NULL), 0);
        expect_eq(outposts[i].digest, alone);
    }
}

static void *copy_the_world(void *heat) {
    kith_world *own = kith_world_new(NULL);
    register_types(own);
    expect_ok(kith_copy(own, world, NULL, 0, NULL, NULL));
    *(uint64_t *)heat = value_of(own, kith_find(own, "elder/heir"), HEAT);
    kith_world_free(own);
    return NULL;
}

ThreadTest(two_threads_may_copy_from_one_world, ONE_THREAD) {
    spawn_crowd();
    expect_ok(kith_set_name(world, crowd[1], "elder"));
    expect_ok(kith_set_name(world, crowd[7], "heir"));
    expect_ok(kith_set_parent(world, crowd[7], crowd[1]));
    uint64_t heats[2] = {0};
    pthread_t thread;
    expect_eq(pthread_create(&thread, NULL, copy_the_world, &heats[0]), 0);
    copy_the_world(&heats[1]);
    expect_eq(pthread_join(thread, NULL), 0);
    expect_eq(heats[0], 14);
    expect_eq(heats[1], 14);
}

#ifndef __EMSCRIPTEN__ /* it has too few workers ready, and would wait for ever */
ThreadTest(a_world_uses_no_fewer_threads_than_one_and_no_more_than_the_limit, ONE_THREAD) {
    const uint64_t alone =
        digest_with((kith_world_desc){.dispatch = dispatch_in_turn, .dispatch_ctx = &dispatches});
    expect_eq(dispatches, 0);
    expect_eq(digest_with((kith_world_desc){.threads = UINT32_MAX}), alone);
    expect(threads_asked_for() < KITH_MAX_THREADS);
}
#endif

typedef struct Climb {
    pthread_t caller;
    size_t bytes; /* of stack, for the pool's thread to use */
    size_t threads;
    atomic_size_t arrivals;
} Climb;

/* Returns how many bytes of stack it has used, at the least. */
static size_t use_stack(size_t bytes) { // NOLINT(misc-no-recursion)
    volatile uint8_t frame[2048];
    for (size_t i = 0; i < sizeof frame; i++) frame[i] = 1;
    const size_t deeper = bytes > sizeof frame ? use_stack(bytes - sizeof frame) : 0;
    return deeper + frame[deeper % sizeof frame] * sizeof frame;
}

static void climb(kith_iter *it) {
    Climb *plan = it->ctx;
    expect(meet(&plan->arrivals, plan->threads, A_MINUTE));
    if (!pthread_equal(pthread_self(), plan->caller)) expect(use_stack(plan->bytes) >= plan->bytes);
}

/* Of the two threads that the world is given, `threads` must take part. */
static void climb_on(size_t thread_stack, size_t threads, size_t bytes) {
    kith_world *own =
        kith_world_new(&(kith_world_desc){.threads = 2, .thread_stack = thread_stack});
    register_types(own);
    spawn_numbered(own, 32, crowd);
    kith_query *query = kith_query_new(own, &(kith_query_desc){.terms = {READS(HEAT)}});
    Climb plan = {.caller = pthread_self(), .bytes = bytes, .threads = threads};
    expect_ok(kith_query_run_parallel(own, query, climb, &plan));
    expect_eq(plan.arrivals, 2);
    kith_world_free(own);
}

ThreadTest(a_stack_that_the_system_would_refuse_is_rounded_up, ONE_THREAD | IF_THREADED) {
    climb_on(1, 2, 16384);
}

#ifndef __EMSCRIPTEN__ /* its memory does not grow, and running out is an abort */
ThreadTest(the_pool_has_more_stack_than_the_default_if_asked, ONE_THREAD | IF_THREADED) {
    const size_t megabyte = 1 << 20;
    climb_on(64 * megabyte + 1, 2, 24 * megabyte);
}
#endif

static void quit_through_both(kith_iter *it) {
    kith_quit(it->entities[0] == crowd[0] ? it->world : world);
}

ThreadTest(items_may_end_the_game, ONE_AND_EIGHT) {
    spawn_crowd();
    const kith_system_desc desc = {
        .query.terms = {READS(HEAT)}, .fn = quit_through_both, .parallel = true};
    const kith_system *system = kith_system_new(world, &desc);
    expect_ok(kith_play(world, 0));
    expect_eq(kith_system_info(system).runs, 1);
}

static void announce_a_frame(kith_iter *it) {
    count_up(it->ctx);
}

static void *quit_once_playing(void *arrivals) {
    expect(meet(arrivals, 2, A_MINUTE));
    kith_quit(world);
    return NULL;
}

ThreadTest(another_thread_may_end_the_game, ONE_THREAD) {
    atomic_size_t arrivals = 0;
    expect(kith_system_new(world, &(kith_system_desc){.fn = announce_a_frame, .ctx = &arrivals}));
    pthread_t thread;
    expect_eq(pthread_create(&thread, NULL, quit_once_playing, &arrivals), 0);
    expect_ok(kith_play(world, 1000));
    expect_eq(pthread_join(thread, NULL), 0);
}
