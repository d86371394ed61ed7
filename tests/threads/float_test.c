/* The floating-point mode of work items, and of the threads that run them. */
#include "threads/rig/fixture.h"

#include <fenv.h>
#include <float.h>
#include <string.h>

#ifdef __SSE2_MATH__
#include <xmmintrin.h>
#endif

#ifndef __EMSCRIPTEN__ /* WebAssembly has only one mode */

/* The bits of a quotient, which is worked out now and in this thread's mode. */
static uint32_t divide(float dividend, float divisor) {
    const volatile float unknown = dividend;
    const volatile float quotient = unknown / divisor;
    const float result = quotient;
    uint32_t bits = 0;
    memcpy(&bits, &result, sizeof bits);
    return bits;
}

enum { THIRD_ROUNDED_DOWN = 0x3EAAAAAA, THIRD_ROUNDED_UP };

static void expect_third(kith_iter *it) {
    expect_eq(divide(1, 3), *(const uint32_t *)it->ctx);
}

static void run_on_every_thread(kith_batch_fn *fn, uint32_t expected) {
    expect_ok(run_with_everyone(fn, &expected));
}

ThreadTest(items_round_as_the_caller_does_at_each_run, EVERY_SETUP) {
    spawn_crowd();
    run_on_every_thread(expect_third, THIRD_ROUNDED_UP);
    expect_eq(fesetround(FE_DOWNWARD), 0);
    run_on_every_thread(expect_third, THIRD_ROUNDED_DOWN);
    expect_eq(fesetround(FE_TONEAREST), 0);
    run_on_every_thread(expect_third, THIRD_ROUNDED_UP);
}

static void spoil_the_mode(kith_iter *it) {
    expect_third(it);
    fesetround(FE_DOWNWARD);
}

/* The crowd is in one table, so each item is one batch. */
ThreadTest(a_mode_that_an_item_sets_reaches_no_other_item_and_not_the_caller, EVERY_SETUP) {
    spawn_crowd();
    run_on_every_thread(spoil_the_mode, THIRD_ROUNDED_UP);
    expect_eq(fegetround(), FE_TONEAREST);
}

static void dispatch_rounding_down(void (*job)(void *arg), void *arg, uint32_t count, void *ctx) {
    (void)count;
    count_up(ctx);
    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    job(arg);
    expect_eq(fetestexcept(FE_ALL_EXCEPT), 0);
    expect_eq(divide(1, 3), THIRD_ROUNDED_DOWN);
    fesetround(FE_TONEAREST);
}

ThreadTest(a_job_system_gets_its_thread_back_in_its_own_mode, ONE_THREAD | IF_THREADED) {
    kith_world *lent = kith_world_new(&(kith_world_desc){
        .threads = 2, .dispatch = dispatch_rounding_down, .dispatch_ctx = &dispatches});
    register_types(lent);
    spawn_numbered(lent, CROWD, crowd);
    kith_query *query = kith_query_new(lent, &(kith_query_desc){.terms = {READS(HEAT)}});
    expect_ok(kith_query_run_parallel(lent, query, expect_third, &(uint32_t){THIRD_ROUNDED_UP}));
    expect_eq(dispatches, 1);
    kith_world_free(lent);
}

#ifdef __SSE2_MATH__

static void expect_half_the_least_normal(kith_iter *it) {
    expect_eq(divide(FLT_MIN, 2), *(const uint32_t *)it->ctx);
}

ThreadTest(items_flush_to_zero_while_the_caller_does, EVERY_SETUP) {
    enum { SUBNORMAL = 0x400000 };
    spawn_crowd();
    run_on_every_thread(expect_half_the_least_normal, SUBNORMAL);
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON);
    run_on_every_thread(expect_half_the_least_normal, 0);
    _mm_setcsr(_mm_getcsr() & ~(unsigned)_MM_FLUSH_ZERO_ON);
    run_on_every_thread(expect_half_the_least_normal, SUBNORMAL);
}

#endif

#endif
