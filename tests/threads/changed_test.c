/* What a parallel run writes is seen by `changed`. */
#include "threads/rig/fixture.h"

static void count_visits(kith_iter *it) {
    atomic_fetch_add_explicit((atomic_size_t *)it->ctx, it->count, memory_order_relaxed);
}

static size_t visits_of(kith_query *query) {
    atomic_size_t visits = 0;
    expect_ok(kith_query_run(world, query, count_visits, &visits));
    return visits;
}

static size_t parallel_visits_of(kith_query *query) {
    atomic_size_t visits = 0;
    expect_ok(run_parallel(query, count_visits, &visits));
    return visits;
}

/* A query for changes to the id, which has seen all those so far. */
static kith_query *watch(kith_id id) {
    kith_query *query = QUERY({id, .access = KITH_READ, .changed = true});
    visits_of(query);
    return query;
}

ThreadTest(a_writing_run_is_a_change_and_a_reading_run_is_none, ONE_AND_EIGHT) {
    spawn_crowd();
    kith_query *everyone = QUERY(READS(NUMBER));
    const kith_id *ids =
        LIST_OF(kith_id, HEAT, CHARGE, kith_pair(OWES, crowd[0]), kith_pair(LIKES, crowd[0]));
    for (const kith_id *id = ids; *id; id++) {
        expect_ok(kith_add_all(world, everyone, *id, NULL));
        kith_query *watcher = watch(*id);
        expect_eq(parallel_visits_of(QUERY(READS(*id))), CROWD);
        expect_eq(visits_of(watcher), 0);
        expect_eq(parallel_visits_of(QUERY(WRITES(*id))), CROWD);
        expect_eq(visits_of(watcher), CROWD);
        expect_eq(visits_of(watcher), 0);
    }
}

ThreadTest(a_run_that_writes_what_it_watches_does_not_wake_itself, ONE_AND_EIGHT) {
    spawn_crowd();
    kith_query *other = watch(HEAT);
    kith_query *query = QUERY({HEAT, .access = KITH_WRITE, .changed = true});
    expect_eq(parallel_visits_of(query), CROWD);
    expect_eq(parallel_visits_of(query), 0);
    expect_eq(visits_of(other), CROWD);
}

static void set_heat_of_the_last(kith_iter *it) {
    if (it->entities[it->count - 1] != crowd[CROWD - 1]) return;
    expect_ok(kith_set(it->world, crowd[CROWD - 1], HEAT, VALUE(1)));
}

ThreadTest(a_set_by_an_item_is_a_change, ONE_AND_EIGHT) {
    spawn_crowd();
    kith_query *watcher = watch(HEAT);
    expect_ok(run_parallel(QUERY(READS(NUMBER)), set_heat_of_the_last, NULL));
    expect(visits_of(watcher) > 0);
}

ThreadTest(a_run_over_a_sparse_join_is_heard_in_just_the_tables_that_it_wrote, EVERY_SETUP) {
    enum { TABLES = 50 };
    spawn_crowd();
    for (size_t i = 0; i < CROWD; i++) {
        expect_ok(kith_add(world, crowd[i], kith_pair(OWES, crowd[i % TABLES]), NULL));
        if (i % 2) expect_ok(kith_add(world, crowd[i], CHARGE, NULL));
    }
    kith_query *heat = watch(HEAT);
    kith_query *charge = watch(CHARGE);
    for (unsigned form = 0; form < 4; form++) {
        note("form %u", form);
        kith_query *writer = query_from(&(kith_query_desc){{WRITES(HEAT), WRITES(CHARGE)},
                                                           form & 1 ? KITH_CHILD_OF : KITH_NULL,
                                                           .gather = form & 2});
        expect_eq(parallel_visits_of(writer), CROWD / 2);
        expect_eq(parallel_visits_of(heat), CROWD / 2);
        expect_eq(parallel_visits_of(charge), CROWD / 2);
        expect_eq(parallel_visits_of(heat) + parallel_visits_of(charge), 0);
    }
}

/* ---- Exact changes ---- */

static void heat_the_hundredths(kith_iter *it) {
    uint64_t *heat = kith_column_mut(it, 0, HEAT);
    for (size_t i = 0; i < it->count; i++) heat[i] += kith_entity_slot(it->entities[i]) % 100 == 0;
}

ThreadTest(an_exact_run_sees_just_what_the_items_of_another_have_changed, EVERY_SETUP) {
    spawn_crowd();
    for (unsigned form = 0; form < 2; form++) {
        kith_query *writer = query_from(
            &(kith_query_desc){{WRITES(HEAT)}, .order_by_depth = form ? KITH_CHILD_OF : 0});
        kith_query *exact = query_from(
            &(kith_query_desc){{{HEAT, .access = KITH_READ, .changed = true}}, .exact = true});
        expect_eq(parallel_visits_of(exact), CROWD);
        for (int frame = 0; frame < 3; frame++) {
            expect_ok(run_parallel(writer, heat_the_hundredths, NULL));
            expect_eq(parallel_visits_of(exact), CROWD / 100);
            expect_eq(parallel_visits_of(exact), 0);
        }
    }
}

static void add_the_parents_heat(kith_iter *it) {
    uint64_t *heat = kith_column_mut(it, 0, HEAT);
    const uint64_t *own = kith_column(it, 1, NUMBER);
    const uint64_t *above = kith_single(it, 2, HEAT);
    for (size_t i = 0; i < it->count; i++) heat[i] = own[i] + (above ? *above : 0);
    count_visits(it);
}

ThreadTest(a_change_goes_down_a_tree_in_one_run_of_any_kind_of_system, EVERY_SETUP) {
    spawn_crowd();
    for (size_t i = 1; i < CROWD; i++)
        expect_ok(kith_set_parent(world, crowd[i], crowd[(i - 1) / 4]));
    for (unsigned form = 1; form < 8; form++) {
        note("form %u", form);
        atomic_size_t visits = 0;
        kith_system *system = kith_system_new(
            world, &(kith_system_desc){
                       .query = {{WRITES(HEAT),
                                  {NUMBER, .access = KITH_READ, .changed = true},
                                  {HEAT, KITH_OPTIONAL, .via = KITH_CHILD_OF, .changed = true}},
                                 KITH_CHILD_OF,
                                 .exact = form & 4},
                       .fn = add_the_parents_heat,
                       .ctx = &visits,
                       .parallel = form & 1,
                       .concurrent = form & 2});
        expect_ok(kith_step(world, 0));
        const uint64_t before = *(const uint64_t *)kith_get(world, crowd[CROWD - 1], HEAT);
        *(uint64_t *)kith_get_mut(world, crowd[0], NUMBER) += 5;
        expect_ok(kith_step(world, 0));
        expect_ok(kith_step(world, 0));
        expect_eq(visits, 2 * CROWD);
        expect_eq(*(const uint64_t *)kith_get(world, crowd[CROWD - 1], HEAT), before + 5);
        kith_system_free(system);
    }
}
