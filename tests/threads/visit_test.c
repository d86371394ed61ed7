/* A parallel run visits what a serial run does. */
#include "threads/rig/fixture.h"

#include <pthread.h>

enum { SLOTS = CROWD + 100, HUBS = 3 };

/* What one entity's visits saw, in their order. No lock guards it: they are all in one item. */
typedef struct Trace {
    size_t visits;
    uint64_t digest;
    pthread_t thread;
} Trace;

typedef struct Survey {
    const kith_query_desc *desc;
    Trace traces[SLOTS];
} Survey;

static uint64_t digest_of_term(const kith_iter *it, size_t index, const kith_term *term,
                               size_t row) {
    const kith_id id = kith_matched(it, index);
    if (!id || term->access == KITH_FILTER) return id;
    const kith_entity owner = kith_owner(it, index);
    const uint64_t *values = owner ? kith_single(it, index, id) : kith_column(it, index, id);
    return mix(mix(id, owner), values[owner ? 0 : row]);
}

static void trace(kith_iter *it) {
    Survey *survey = it->ctx;
    const kith_term *terms = survey->desc->terms;
    expect(it->count > 0);
    for (size_t i = 0; i < it->count; i++) {
        expect(kith_entity_slot(it->entities[i]) < SLOTS);
        Trace *own = &survey->traces[kith_entity_slot(it->entities[i])];
        if (own->visits++ == 0) own->thread = pthread_self();
        expect(pthread_equal(own->thread, pthread_self()));
        for (size_t t = 0; terms[t].id; t++) {
            own->digest = mix(own->digest, digest_of_term(it, t, &terms[t], i));
        }
    }
}

/* Runs two queries that were made from `desc`, one each way, and gives the number of visits. */
static size_t compare_runs(const kith_query_desc *desc, kith_query *serial, kith_query *parallel) {
    static Survey expected;
    static Survey actual;
    expected = actual = (Survey){.desc = desc};
    expect_ok(kith_query_run(world, serial, trace, &expected));
    expect_ok(run_parallel(parallel, trace, &actual));
    size_t visits = 0;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        expect_eq(actual.traces[slot].visits, expected.traces[slot].visits);
        expect_eq(actual.traces[slot].digest, expected.traces[slot].digest);
        visits += actual.traces[slot].visits;
    }
    return visits;
}

static size_t visits_of(const kith_query_desc *desc) {
    kith_query *query = query_from(desc);
    return compare_runs(desc, query, query);
}

#define VISITS(...) visits_of(&(kith_query_desc){.terms = {__VA_ARGS__}})

/* Gives the id to one entity of the crowd in `period`. */
static void give_to_every(size_t period, kith_id id) {
    for (size_t i = 0; i < CROWD; i += period) expect_ok(kith_add(world, crowd[i], id, VALUE(i)));
}

ThreadTest(a_large_table_is_visited_once, EVERY_SETUP) {
    spawn_crowd();
    expect_eq(VISITS(READS(NUMBER), WRITES(HEAT)), CROWD);
    expect_eq(visits_of(&(kith_query_desc){0}), CROWD);
}

ThreadTest(no_match_and_a_lone_match_are_no_trouble, EVERY_SETUP) {
    expect_eq(VISITS(WRITES(HEAT)), 0);
    expect_eq(VISITS(WRITES(CHARGE)), 0);
    spawn_numbered(world, 1, NULL);
    expect_eq(VISITS(WRITES(HEAT)), 1);
}

ThreadTest(many_small_tables_are_visited_once, ONE_AND_EIGHT) {
    spawn_crowd();
    for (size_t i = 0; i < CROWD; i++) {
        expect_ok(kith_add(world, crowd[i], kith_pair(OWES, crowd[i % 97]), VALUE(i)));
    }
    expect_eq(VISITS(WRITES(HEAT)), CROWD);
    expect_eq(VISITS(WRITES(kith_pair(OWES, KITH_ANY_TARGET))), CROWD);
    expect_eq(VISITS(WRITES(kith_pair(OWES, crowd[96]))), CROWD / 97);
}

ThreadTest(sparse_terms_select_as_in_a_serial_run, ONE_AND_EIGHT) {
    spawn_crowd();
    give_to_every(2, CHARGE);
    give_to_every(5, TOKEN);
    expect_eq(VISITS(WRITES(CHARGE)), CROWD / 2);
    expect_eq(VISITS(WRITES(HEAT), WRITES(CHARGE)), CROWD / 2);
    expect_eq(VISITS(WRITES(TOKEN), READS(CHARGE)), CROWD / 10);
    expect_eq(VISITS(WRITES(HEAT), {CHARGE, .match = KITH_WITHOUT}), CROWD / 2);
    expect_eq(VISITS(WRITES(HEAT), {CHARGE, .match = KITH_OPTIONAL}), CROWD);
    expect_eq(VISITS({TOKEN, .match = KITH_ANY_OF}, {CHARGE, .match = KITH_ANY_OF}),
              CROWD / 2 + CROWD / 10);
}

ThreadTest(disabled_entities_are_skipped, ONE_AND_EIGHT) {
    spawn_crowd();
    give_to_every(1, CHARGE);
    for (size_t i = 0; i < CROWD; i += 4) expect_ok(kith_enable(world, crowd[i], false));
    expect_eq(VISITS(WRITES(HEAT)), CROWD - CROWD / 4);
    expect_eq(VISITS(WRITES(CHARGE)), CROWD - CROWD / 4);
}

static void relate_to_hubs(kith_id relation) {
    for (size_t hub = 0; hub < HUBS; hub++) give_to_every(1, kith_pair(relation, crowd[hub]));
}

ThreadTest(all_visits_of_a_wildcard_to_an_entity_are_in_one_item, EIGHT_THREADS | JOBS_AT_ONCE) {
    spawn_crowd();
    relate_to_hubs(OWES);
    relate_to_hubs(LIKES);
    const kith_id debts = kith_pair(OWES, KITH_ANY_TARGET);
    const kith_id likings = kith_pair(LIKES, KITH_ANY_TARGET);
    expect_eq(VISITS(WRITES(debts)), HUBS * CROWD);
    expect_eq(VISITS(WRITES(likings)), HUBS * CROWD);
    expect_eq(VISITS(READS(debts), READS(likings)), HUBS * HUBS * CROWD);
    expect_eq(VISITS({likings, .access = KITH_FILTER}), CROWD);
    expect_eq(VISITS({kith_pair(KITH_ANY_TYPE, crowd[1]), .access = KITH_FILTER}), CROWD);
}

ThreadTest(an_ordered_query_keeps_the_visits_of_an_entity_together, ONE_AND_EIGHT) {
    spawn_crowd();
    relate_to_hubs(LIKES);
    for (size_t i = 1; i < CROWD; i++) expect_ok(kith_set_parent(world, crowd[i], crowd[i / 8]));
    const kith_query_desc desc = {{WRITES(kith_pair(LIKES, KITH_ANY_TARGET))},
                                  .order_by_depth = KITH_CHILD_OF};
    expect_eq(visits_of(&desc), HUBS * CROWD);
}

ThreadTest(the_sources_of_one_sparse_target_are_visited_once, ONE_AND_EIGHT) {
    spawn_crowd();
    give_to_every(1, kith_pair(LIKES, crowd[0]));
    give_to_every(2, kith_pair(LIKES, crowd[1]));
    expect_eq(VISITS(WRITES(kith_pair(LIKES, crowd[0]))), CROWD);
    expect_eq(VISITS(WRITES(HEAT), WRITES(kith_pair(LIKES, crowd[1]))), CROWD / 2);
}

ThreadTest(single_values_are_read_as_in_a_serial_run, ONE_AND_EIGHT) {
    spawn_crowd();
    const kith_entity red = kith_object_new(world, PAINT, VALUE(0xFF0000));
    for (size_t i = 0; i < CROWD; i += 2) expect_ok(kith_share(world, crowd[i], red));
    for (size_t i = 1; i < CROWD; i++) expect_ok(kith_set_parent(world, crowd[i], crowd[i / 8]));
    expect_eq(VISITS(WRITES(HEAT), READS(PAINT)), CROWD / 2);
    expect_eq(VISITS(WRITES(HEAT), {NUMBER, .from = crowd[7]}), CROWD);
    expect_eq(VISITS(WRITES(HEAT), {NUMBER, .via = KITH_CHILD_OF}), CROWD - 1);
}

ThreadTest(a_changed_term_selects_as_in_a_serial_run, ONE_AND_EIGHT) {
    spawn_crowd();
    give_to_every(2, TOKEN);
    give_to_every(1, CHARGE);
    for (const kith_id *id = LIST_OF(kith_id, HEAT, CHARGE); *id; id++) {
        const kith_query_desc desc = {.terms = {{*id, .access = KITH_READ, .changed = true}}};
        kith_query *serial = query_from(&desc);
        kith_query *parallel = query_from(&desc);
        expect_eq(compare_runs(&desc, serial, parallel), CROWD);
        expect_eq(compare_runs(&desc, serial, parallel), 0);
        expect_ok(kith_set(world, crowd[CROWD - 1], *id, VALUE(1)));
        expect(compare_runs(&desc, serial, parallel) > 0);
        expect_eq(compare_runs(&desc, serial, parallel), 0);
    }
}

static void stop_at_once(kith_iter *it) {
    warm_up(it);
    kith_iter_stop(it);
}

ThreadTest(stopping_the_iterator_does_not_end_a_parallel_run, ONE_AND_EIGHT) {
    spawn_crowd();
    give_to_every(2, CHARGE); /* so that an item has many batches */
    expect_ok(
        run_parallel(QUERY(WRITES(HEAT), {CHARGE, .match = KITH_OPTIONAL}), stop_at_once, NULL));
    for (size_t i = 0; i < CROWD; i++) expect_eq(value_of(world, crowd[i], HEAT), 2 * i + 1);
}
