/* The errors of work items, and the runs that are refused. */
#include "threads/rig/fixture.h"

#include <string.h>

enum { PERIOD = 10, MISTAKES = CROWD / PERIOD };

typedef struct Mistakes {
    bool at_the_call, in_the_queue;
} Mistakes;

/* No two messages are alike, so their digest shows their order. */
static void make_mistakes(kith_iter *it) {
    const Mistakes *mistakes = it->ctx;
    const uint64_t *numbers = kith_column(it, 0, NUMBER);
    for (size_t i = 0; i < it->count; i++) {
        if (numbers[i] % PERIOD != 0) continue;
        const kith_entity self = it->entities[i];
        if (mistakes->at_the_call) {
            const kith_entity unborn = self + KITH_GLOBAL;
            expect_eq(kith_destroy(it->world, unborn), KITH_ERR_DEAD);
            expect_eq(kith_last_error(it->world), KITH_ERR_DEAD);
        }
        if (mistakes->in_the_queue) expect_ok(kith_add(it->world, self, HEAT, NULL));
        expect_ok(kith_set(it->world, self, HEAT, VALUE(1)));
    }
}

static void expect_the_reports_of_a_serial_run(Mistakes mistakes, kith_status returned) {
    spawn_crowd();
    kith_query *query = QUERY(READS(NUMBER));
    expect_eq(run_parallel(query, make_mistakes, &mistakes), returned);
    expect(kith_last_error(world) != KITH_OK);
    const Reports parallel = take_reports();
    expect_eq(parallel.count, MISTAKES);
    for (size_t i = 0; i < CROWD; i += PERIOD) expect_eq(value_of(world, crowd[i], HEAT), 1);

    expect_eq(kith_query_run(world, query, make_mistakes, &mistakes), returned);
    expect_eq(parallel.digest, take_reports().digest);
}

ThreadTest(failed_calls_are_reported_in_item_order_on_the_callers_thread, EVERY_SETUP) {
    expect_the_reports_of_a_serial_run((Mistakes){.at_the_call = true}, KITH_OK);
}

ThreadTest(failures_in_the_queues_are_reported_in_item_order_and_returned, EVERY_SETUP) {
    expect_the_reports_of_a_serial_run((Mistakes){.in_the_queue = true}, KITH_ERR_EXISTS);
}

ThreadTest(a_step_reports_both_kinds_in_the_same_order_on_any_threads, EVERY_SETUP) {
    spawn_crowd();
    Mistakes both = {true, true};
    const kith_system_desc desc = {
        .query.terms = {READS(NUMBER)}, .fn = make_mistakes, .ctx = &both, .parallel = true};
    expect(kith_system_new(world, &desc) != NULL);
    expect_eq(step(), KITH_ERR_EXISTS);
    const Reports reports = take_reports();
    expect_eq(reports.count, 2 * MISTAKES);
    expect_same_in_every_setup(reports.digest);
}

static void ask_for_the_wrong_column(kith_iter *it) {
    expect(kith_column_mut(it, 0, NUMBER) == NULL);
    count_up(it->ctx);
}

ThreadTest(a_misused_column_is_reported_on_the_callers_thread, ONE_AND_EIGHT) {
    spawn_crowd();
    atomic_size_t batches = 0;
    expect_ok(run_parallel(QUERY(READS(NUMBER)), ask_for_the_wrong_column, &batches));
    expect_eq(take_reports().count, batches);
}

static void never_run(kith_iter *it) {
    fail_at(HERE, "a refused run visited %zu entities", it->count);
}

static void expect_bad_argument(bool refused, const char *call) {
    const Reports reports = take_reports();
    expect(refused);
    expect_eq(reports.count, 1);
    expect_eq(reports.statuses, 1U << KITH_ERR_ARGUMENT);
    expect(strstr(reports.last, call) != NULL);
}

static void expect_refused_run(kith_query *query, kith_batch_fn *fn) {
    const kith_status status = kith_query_run_parallel(world, query, fn, NULL);
    expect_bad_argument(status == KITH_ERR_ARGUMENT, "kith_query_run_parallel");
}

ThreadTest(a_query_that_would_race_is_refused_as_a_run_and_as_a_system, ONE_AND_EIGHT) {
    spawn_crowd();
    expect_ok(kith_set_parent(world, crowd[1], crowd[0]));
    const kith_id tree = KITH_CHILD_OF;
    const kith_query_desc racy[] = {
        {.terms = {WRITES(PAINT)}},
        {.terms = {READS(NUMBER), {HEAT, .access = KITH_WRITE, .from = crowd[0]}}},
        {.terms = {READS(NUMBER), {HEAT, .access = KITH_WRITE, .via = tree}}},
        {.terms = {WRITES(HEAT), {HEAT, .from = crowd[0]}}},
        {.terms = {{HEAT, .via = tree}, WRITES(HEAT)}},
        {{READS(NUMBER), {HEAT, .access = KITH_WRITE, .via = tree}}, .order_by_depth = tree},
        {{WRITES(HEAT), {HEAT, .from = crowd[0]}}, .order_by_depth = tree},
        {{WRITES(HEAT), {HEAT, .via = INSIDE}}, .order_by_depth = tree},
    };
    for (size_t i = 0; i < COUNT_OF(racy); i++) {
        note("query %zu", i);
        expect_refused_run(query_from(&racy[i]), never_run);
        const kith_system_desc desc = {.query = racy[i], .fn = never_run, .parallel = true};
        expect_bad_argument(!kith_system_new(world, &desc), "kith_system_new");
    }
}

ThreadTest(a_written_type_may_select_through_another_entity, ONE_AND_EIGHT) {
    spawn_crowd();
    kith_query *query = QUERY(WRITES(HEAT), {HEAT, .access = KITH_FILTER, .from = crowd[0]});
    expect_ok(run_parallel(query, warm_up, NULL));
    expect_eq(value_of(world, crowd[0], HEAT), 1);
}

ThreadTest(a_run_needs_a_function_and_a_query_of_its_world, ONE_AND_EIGHT) {
    kith_query *query = QUERY(READS(NUMBER));
    expect_eq(kith_query_run_parallel(NULL, query, never_run, NULL), KITH_ERR_ARGUMENT);
    expect_refused_run(NULL, never_run);
    expect_refused_run(query, NULL);
    kith_world *other = kith_world_new(NULL);
    expect_refused_run(kith_query_new(other, &(kith_query_desc){0}), never_run);
    kith_world_free(other);
}
