/* A fresh world for each test, in each of the setups that it names.
 *
 *     ThreadTest(a_run_leaves_the_same_world, EVERY_SETUP) {
 *         spawn_crowd();
 *         expect_ok(run_parallel(QUERY(WRITES(HEAT)), warm_up, NULL));
 *         expect_same_in_every_setup(digest_of(world));
 *     }
 *
 * Afterwards the world must be valid and every report taken. Freeing it must drop every value and
 * join every thread. */
#ifndef KITH_TESTS_THREAD_FIXTURE_H
#define KITH_TESTS_THREAD_FIXTURE_H

#include "runner/runner.h"
#include "support/expect.h"
#include "threads/rig/crew.h"
#include "threads/rig/values.h"

enum {
    ONE_THREAD = 1 << 0,
    TWO_THREADS = 1 << 1,
    EIGHT_THREADS = 1 << 2,
    JOBS_IN_TURN = 1 << 3,
    JOBS_AT_ONCE = 1 << 4,
    NONE_CAN_START = 1 << 5,
    TWO_CAN_START = 1 << 6,
    ONE_AND_EIGHT = ONE_THREAD | EIGHT_THREADS,
    EVERY_SETUP = (1 << 7) - 1,

    /* Not setups: they skip the test if the library was built the other way. */
    IF_THREADED = 1 << 7,
    IF_UNTHREADED = 1 << 8,
};

typedef struct Setup {
    const char *name;
    kith_dispatch_fn *dispatch;
    size_t ration;    /* how many threads can be started */
    uint32_t threads; /* how many the world is given */
    uint32_t at_once; /* how many can then work at the same time */
} Setup;

/* What the world has reported, always on the test's own thread. */
typedef struct Reports {
    size_t count;
    unsigned statuses; /* a bit for each */
    uint64_t digest;   /* of the messages, in order */
    char last[512];
} Reports;

#define ThreadTest(title, setups) \
    static void title(void); \
    CASE(run_##title, .name = #title, \
         .skipped = ((setups) & (THREADED ? IF_UNTHREADED : IF_THREADED)) != 0) { \
        run_in_setups(title, setups); \
    } \
    static void title(void)

// clang-format off
#define READS(type) {(type), .access = KITH_READ}
#define WRITES(type) {(type), .access = KITH_WRITE}
// clang-format on
#define QUERY(...) query_from(&(kith_query_desc){.terms = {__VA_ARGS__}})

#define expect_ok(call) expect_eq(call, KITH_OK)
/* Takes the reports, which must all have this status, and gives their number. */
#define take_reports_of(status) take_reports_at(HERE, status)
/* Once in a test: fails unless the value is what it was in the first setup. */
#define expect_same_in_every_setup(value) expect_same_at(HERE, value)

extern const Setup *setup;
extern kith_world *world;
extern kith_entity crowd[CROWD];
extern atomic_size_t dispatches;

void run_in_setups(void (*body)(void), unsigned setups);

/* Ends the world, with all the checks, and makes another with this allocator. */
void restart_world(kith_allocator allocator);

/* Fills `crowd` by spawn_numbered(). */
void spawn_crowd(void);

kith_query *query_from(const kith_query_desc *desc);

/* kith_query_run_parallel(), with wait_for_company() before each batch. */
kith_status run_parallel(kith_query *query, kith_batch_fn *fn, void *ctx);

/* A parallel run over HEAT, in which every thread that the setup has takes a batch. */
kith_status run_with_everyone(kith_batch_fn *fn, void *ctx);

/* Holds the first batch of a run back for a moment, or one thread might do all the work before
 * another wakes. Nothing fails if none comes. */
void wait_for_company(void);

/* kith_step(), for systems that call wait_for_company(). */
kith_status step(void);

/* Adds one to the column of the first term, which is HEAT. */
kith_batch_fn warm_up;

Reports take_reports(void);
size_t take_reports_at(const char *place, kith_status status);
void expect_same_at(const char *place, uint64_t value);

#endif
