#include "threads/rig/fixture.h"

#include <pthread.h>
#include <stdio.h>

enum { MILLISECONDS_FOR_COMPANY = 5 };

/* In the order of their bits. */
static const Setup all_setups[] = {
    {"1 thread", .ration = SIZE_MAX, .threads = 1, .at_once = 1},
    {"2 threads", .ration = SIZE_MAX, .threads = 2, .at_once = 2},
    {"8 threads", .ration = SIZE_MAX, .threads = 8, .at_once = 8},
    {"jobs in turn", dispatch_in_turn, .threads = 4, .at_once = 1},
    {"jobs at once", dispatch_on_new_threads, .threads = 3, .at_once = 3},
    {"no thread can start", .ration = 0, .threads = 8, .at_once = 1},
    {"two threads can start", .ration = 2, .threads = 8, .at_once = 3},
};

const Setup *setup;
kith_world *world;
kith_entity crowd[CROWD];
atomic_size_t dispatches;

static pthread_t test_thread;
static Reports reports;
static atomic_size_t company;
static kith_batch_fn *accompanied_fn;

static void record_report(kith_status status, const char *message, void *ctx) {
    (void)ctx;
    if (!pthread_equal(pthread_self(), test_thread)) fail_at(HERE, "on a worker: %s", message);
    reports.count++;
    reports.statuses |= 1U << status;
    for (const char *c = message; *c; c++) reports.digest = mix(reports.digest, (uint8_t)*c);
    snprintf(reports.last, sizeof reports.last, "%s", message);
}

Reports take_reports(void) {
    const Reports taken = reports;
    reports = (Reports){0};
    return taken;
}

size_t take_reports_at(const char *place, kith_status status) {
    const Reports taken = take_reports();
    if (taken.statuses & ~(1U << status)) {
        fail_at(place, "not all of %zu reports are %s; the last is: %s", taken.count,
                kith_status_name(status), taken.last);
    }
    return taken.count;
}

void expect_same_at(const char *place, uint64_t value) {
    static const Setup *first_setup;
    static uint64_t first_value;
    if (!first_setup) {
        first_setup = setup;
        first_value = value;
    }
    if (value != first_value) fail_at(place, "it differs from [%s]", first_setup->name);
}

static void begin_world(kith_allocator allocator) {
    ration_threads(setup->ration);
    dispatches = 0;
    world = kith_world_new(&(kith_world_desc){
        .allocator = allocator,
        .on_error = record_report,
        .threads = setup->threads,
        .dispatch = setup->dispatch,
        .dispatch_ctx = &dispatches,
    });
    expect(world != NULL);
    register_types(world);
}

static void end_world(void) {
    const kith_status validity = kith_world_validate(world);
    if (reports.count > 0) fail_at(HERE, "unexpected report: %s", reports.last);
    expect_ok(validity);
    kith_world_free(world);
    expect_eq(live_tokens(), 0);
    const size_t asked_for = threads_asked_for();
    expect_eq(threads_joined(), asked_for < setup->ration ? asked_for : setup->ration);
}

void restart_world(kith_allocator allocator) {
    end_world();
    begin_world(allocator);
}

void run_in_setups(void (*body)(void), unsigned setups) {
    test_thread = pthread_self();
    for (size_t i = 0; i < COUNT_OF(all_setups); i++) {
        if (!(setups & 1U << i)) continue;
        setup = &all_setups[i];
        note_setup(setup->name);
        begin_world((kith_allocator){0});
        body();
        end_world();
    }
}

void spawn_crowd(void) {
    spawn_numbered(world, CROWD, crowd);
}

kith_query *query_from(const kith_query_desc *desc) {
    kith_query *query = kith_query_new(world, desc);
    if (!query) fail_at(HERE, "%s", reports.last);
    return query;
}

void wait_for_company(void) {
    if (THREADED && setup->at_once > 1) meet(&company, 2, MILLISECONDS_FOR_COMPANY);
}

static void accompany(kith_iter *it) {
    wait_for_company();
    accompanied_fn(it);
}

kith_status run_parallel(kith_query *query, kith_batch_fn *fn, void *ctx) {
    company = 0;
    accompanied_fn = fn;
    return kith_query_run_parallel(world, query, accompany, ctx);
}

static void wait_for_everyone(kith_iter *it) {
    expect(meet(&company, THREADED ? setup->at_once : 1, A_MINUTE));
    accompanied_fn(it);
}

kith_status run_with_everyone(kith_batch_fn *fn, void *ctx) {
    company = 0;
    accompanied_fn = fn;
    return kith_query_run_parallel(world, QUERY(WRITES(HEAT)), wait_for_everyone, ctx);
}

kith_status step(void) {
    company = 0;
    return kith_step(world, 0.25f);
}

void warm_up(kith_iter *it) {
    uint64_t *heat = kith_column_mut(it, 0, HEAT);
    for (size_t i = 0; i < it->count; i++) heat[i]++;
}
