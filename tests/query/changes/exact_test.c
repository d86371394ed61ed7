/* Exact queries: whom they visit, and what a run uses up. tests/model/exact_test.c churns them. */
#include "support/support.h"

#define EXACT(...) settled(query_from(&(kith_query_desc){.terms = {__VA_ARGS__}, .exact = true}))
#define expect_visits(query, ...) expect_sequence(changes_of(query), __VA_ARGS__)

enum { CROWD = 1000 };

WorldTest(exact, one_set_in_a_crowd_is_one_visit, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(CROWD, Health_id);
    kith_query *query = EXACT(KITH_CHANGED(Health));
    apply(kith_set(world, crowd[700], Health_id, NUMBER(-5)));
    apply(kith_set(world, crowd[3], Health_id, NUMBER(-5)));
    expect_visits(query, crowd[3], crowd[700]);
    expect_no_changes(query);
}

WorldTest(exact, the_same_bytes_are_no_change, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Health_id);
    kith_query *query = EXACT(KITH_CHANGED(Health));
    expect_ok(kith_set(world, entity, Health_id, NUMBER(2)));
    expect_ok(kith_set(world, entity, Health_id, NUMBER(1)));
    expect_no_changes(query);
    expect_ok(kith_remove(world, entity, Health_id));
    expect_ok(kith_add(world, entity, Health_id, NUMBER(1)));
    expect_no_changes(query);
}

WorldTest(exact, a_value_with_hooks_counts_once_it_was_written, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(3, Owned_id);
    kith_query *query = EXACT(KITH_CHANGED(Owned));
    expect(kith_get_mut(world, crowd[1], Owned_id));
    apply(kith_add(world, crowd[0], Frozen_id, NULL));
    expect_visits(query, crowd[1]);
    apply(kith_remove(world, crowd[2], Owned_id));
    apply(kith_add(world, crowd[2], Owned_id, NUMBER(2)));
    expect_visits(query, crowd[2]);
    expect_ok(kith_remove(world, crowd[2], Owned_id));
    apply(kith_add_all(world, EVERYTHING(), Owned_id, NUMBER(2)));
    expect_visits(query, crowd[2]);
}

static void copy_numbers(void *dst, const void *src, size_t count, void *ctx) {
    (void)ctx;
    for (size_t i = 0; i < count; i++) ((int32_t *)dst)[i] = ((const int32_t *)src)[i];
}

WorldTest(exact, it_follows_hooks_that_come_and_go_with_a_module, ONCE) {
    kith_type_desc desc = {.name = "Script", .size = sizeof(int32_t)};
    const kith_id script = kith_register(world, &desc);
    const kith_entity entity = KITH_SPAWN(world, KITH_INITIAL(script));
    kith_query *query = EXACT({.id = script, .changed = true});
    desc.hooks.copy = copy_numbers;
    for (int load = 0; load < 3; load++) {
        const bool has_hooks = load != 1;
        expect_ok(kith_module_begin(world, "game"));
        if (has_hooks) expect_eq(kith_register(world, &desc), script);
        expect_ok(kith_module_end(world));
        settled(query);
        expect(kith_get_mut(world, entity, script));
        expect_eq(changes_of(query).count, has_hooks);
    }
}

static void set_hundredths(kith_iter *it) {
    Health *health = KITH_COLUMN_MUT(it, Health, 0);
    for (size_t i = 0; i < it->count; i++) {
        if (kith_entity_slot(it->entities[i]) % 100 == 0) health[i].points = *(int32_t *)it->ctx;
    }
}

WorldTest(exact, a_system_that_may_write_all_shows_only_what_it_changed, EACH_STORAGE) {
    SPAWN_CROWD(CROWD, Health_id);
    kith_query *query = EXACT(KITH_CHANGED(Health));
    kith_query *writer = QUERY(KITH_INOUT(Health));
    const int32_t points[] = {-1, -2, -2, -3};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        int32_t given = points[i];
        expect_ok(kith_query_run(world, writer, set_hundredths, &given));
        expect_eq(changes_of(query).count, i == 2 ? 0 : CROWD / 100);
    }
}

/* The last row moves into the hole, where the shadow has the very bytes that were written. */
WorldTest(exact, a_write_is_seen_after_its_row_has_moved, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(CROWD, Health_id);
    kith_query *query = EXACT(KITH_CHANGED(Health));
    kith_query *writer = QUERY(KITH_INOUT(Health));
    expect_ok(kith_query_run(world, writer, set_hundredths, &(int32_t){-1}));
    settled(query);
    expect_ok(kith_query_run(world, writer, set_hundredths, &(int32_t){7}));
    apply(kith_destroy(world, crowd[7]));
    expect(is_listed(changes_of(query), crowd[CROWD - 1]));
}

static void cap_at_ten(kith_iter *it) {
    Health *health = KITH_COLUMN_MUT(it, Health, 0);
    for (size_t i = 0; i < it->count; i++) {
        if (health[i].points > 10) health[i].points = 10;
    }
}

WorldTest(exact, what_a_query_writes_itself_counts_as_seen, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Health_id);
    kith_query *const queries[] = {EXACT({.id = Health_id, .changed = true}),
                                   EXACT(KITH_INOUT(Health), KITH_CHANGED(Health))};
    for (int round = 0; round < 4; round++) {
        kith_query *query = queries[round / 2];
        expect_ok(kith_set(world, entity, Health_id, NUMBER(50)));
        expect_ok(kith_query_run(world, query, cap_at_ten, NULL));
        expect_eq(number_of(entity, Health_id), 10);
        expect_no_changes(query);
    }
}

static void hurt_the_other(kith_iter *it) {
    expect_ok(kith_set(it->world, *(kith_entity *)it->ctx, Health_id, NUMBER(0)));
}

WorldTest(exact, a_set_during_the_run_is_left_for_the_next, EACH_STORAGE) {
    kith_entity *pair = SPAWN_CROWD(2, Health_id);
    kith_query *query = EXACT({.id = Health_id, .changed = true});
    expect_ok(kith_set_all(world, EVERYTHING(), Health_id, NUMBER(5)));
    expect_ok(kith_query_run(world, query, hurt_the_other, &pair[0]));
    expect_visits(query, pair[0]);
}

static void expect_a_visit(kith_world *from, void *query) {
    (void)from;
    expect_eq(changes_of(*(kith_query **)query).count, 1);
}

WorldTest(exact, it_sees_a_set_undone_and_made_again_at_its_turn, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Health_id);
    kith_query *query = EXACT(KITH_CHANGED(Health));
    kith_defer_begin(world);
    expect_ok(kith_defer_call(world, expect_a_visit, (void *)&query, sizeof(kith_query *)));
    expect_ok(kith_set(world, entity, Health_id, NUMBER(2)));
    expect_visits(query, entity);
    expect_ok(kith_defer_end(world));
    expect_visits(query, entity);
}

static void count_visits(kith_iter *it) {
    *(size_t *)it->ctx += it->count;
}

WorldTest(exact, a_system_sees_its_only_entity_leave_and_come_back, EACH_STORAGE) {
    size_t visits = 0;
    const kith_entity entity = SPAWN(1, Health_id);
    expect(kith_system_new(
        world, &(kith_system_desc){.query = {.terms = {KITH_CHANGED(Health)}, .exact = true},
                                   .fn = count_visits,
                                   .ctx = &visits}));
    expect_ok(kith_step(world, 0));
    expect_ok(kith_remove(world, entity, Health_id));
    expect_ok(kith_step(world, 0));
    expect_ok(kith_add(world, entity, Health_id, NUMBER(1)));
    expect_ok(kith_step(world, 0));
    expect_eq(visits, 2);
}

/* Without `exact`, nothing else weeds them out before the level is cut into work items. */
RelationTest(exact, a_parallel_level_leaves_out_written_entities_that_do_not_match, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(CROWD, Health_id);
    const kith_entity child = SPAWN(1, Health_id, PAIR(ChildOf, crowd[0]), Frozen_id);
    kith_query *query = query_from(
        &(kith_query_desc){.terms = {KITH_HAS(Frozen),
                                     KITH_CHANGED(Health),
                                     {.id = Health_id, .via = ChildOf_id, .changed = true}},
                           .order_by_depth = ChildOf_id});
    expect_visits(query, child);
    for (size_t i = 0; i < CROWD; i++) expect_ok(kith_set(world, crowd[i], Health_id, NUMBER(-1)));
    size_t visits = 0;
    expect_ok(kith_query_run_parallel(world, query, count_visits, &visits));
    expect_eq(visits, 1);
}

/* A query that is not exact visits all that it has to look at, which shows the cost. */
RelationTest(exact, the_collector_leaves_the_journal_to_a_query_that_seldom_runs, ONCE) {
    const kith_entity parent = SPAWN(1, Health_id);
    kith_entity *crowd = SPAWN_CROWD((size_t)10 * CROWD, Position_id);
    for (size_t i = 0; i < 3; i++) expect_ok(kith_set_parent(world, crowd[i], parent));
    kith_query *seldom = settled(QUERY({.id = Health_id, .via = ChildOf_id, .changed = true}));
    kith_query *often =
        query_from(&(kith_query_desc){.terms = {KITH_HAS(Health)}, .order_by_depth = ChildOf_id});
    expect_ok(kith_set_parent(world, crowd[3], parent));
    for (int frame = 0; frame < 100; frame++) {
        expect_eq(changes_of(often).count, 1);
        expect_ok(kith_step(world, 0));
    }
    expect_visits(seldom, crowd[3]);
}

RelationTest(exact, a_wildcard_that_only_filters_sees_all_its_pairs, EACH_STORAGE) {
    const kith_entity *banks = create_crowd(2);
    const kith_entity debtor = SPAWN(1, PAIR(Owes, banks[0]), PAIR(Owes, banks[1]));
    kith_query *query =
        EXACT({.id = PAIR(Owes, KITH_ANY_TARGET), .access = KITH_FILTER, .changed = true});
    for (size_t i = 0; i < 2; i++) {
        expect_ok(kith_set(world, debtor, PAIR(Owes, banks[i]), NUMBER(2)));
        expect_visits(query, debtor);
    }
}

RelationTest(exact, a_stopped_or_narrowed_run_uses_nothing_up, EACH_STORAGE) {
    const kith_entity bank = kith_create(world);
    const kith_entity debtor = SPAWN(1, PAIR(Follows, bank));
    kith_query *query =
        EXACT({.id = PAIR(Follows, KITH_ANY_TARGET), .access = KITH_READ, .changed = true});
    expect_ok(kith_set(world, debtor, PAIR(Follows, bank), NUMBER(2)));
    kith_iter it;
    start_loop(&it, query);
    kith_iter_stop(&it);

    size_t visits = 0;
    it = kith_query_iter(world, query);
    expect_ok(kith_iter_set_target(&it, 0, bank));
    while (kith_next(&it)) visits += it.count;
    expect_eq(visits, 1);
    expect_visits(query, debtor);
}

WorldTest(exact, a_sorted_query_keeps_its_order, EACH_STORAGE) {
    describe_health();
    const kith_entity *crowd = SPAWN_CROWD(5, Health_id);
    kith_query *query = settled(query_from(&(kith_query_desc){
        .terms = {KITH_CHANGED(Health)}, .sort.member = "points", .exact = true}));
    expect_ok(kith_set(world, crowd[1], Health_id, NUMBER(9)));
    expect_ok(kith_set(world, crowd[3], Health_id, NUMBER(-9)));
    expect_visits(query, crowd[3], crowd[1]);
}

WorldTest(exact, a_restore_shows_only_what_differs_and_a_reset_starts_afresh, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(3, Health_id);
    kith_snapshot *snapshot = kith_snapshot_new(world);
    expect_ok(kith_snapshot_take(snapshot));
    expect_ok(kith_set(world, crowd[1], Health_id, NUMBER(9)));
    kith_query *query = EXACT(KITH_CHANGED(Health));
    expect_ok(kith_snapshot_restore(snapshot));
    expect_visits(query, crowd[1]);

    expect_ok(kith_world_reset(world));
    expect_eq(SPAWN(0, Health_id), crowd[0]);
    expect_visits(query, crowd[0]);
}

static void copy_health(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++)
        KITH_COLUMN_MUT(it, Position, 1)[i].x = KITH_COLUMN(it, Health, 0)[i].points;
}

/* The replay brings back the very input that the query saw last, but not its output. */
WorldTest(exact, what_a_query_derives_is_the_same_after_a_rollback, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(3, Health_id, Position_id);
    kith_snapshot *snapshot = kith_snapshot_new(world);
    for (int32_t compares = 0; compares < 2; compares++) {
        kith_query *query = EXACT(KITH_CHANGED(Health), {.id = Position_id, .changed = compares});
        expect_ok(kith_snapshot_take(snapshot));
        for (int play = 0; play < 2; play++) {
            expect_ok(kith_set(world, crowd[1], Health_id, NUMBER(8 + compares)));
            expect_ok(kith_query_run(world, query, copy_health, NULL));
            expect_eq(number_of(crowd[1], Position_id), 8 + compares);
            expect_ok(kith_snapshot_restore(snapshot));
        }
        expect_eq(changes_of(query).count, compares ? 1 : 3);
    }
}

WorldTest(exact, it_cannot_run_inside_a_loop_over_itself, ONCE) {
    const kith_entity entity = SPAWN(1, Health_id);
    kith_query *query = EXACT(KITH_CHANGED(Health));
    expect_ok(kith_set(world, entity, Health_id, NUMBER(2)));
    kith_iter it;
    start_loop(&it, query);
    expect(kith_query_matches(world, query, entity));
    expect_error(kith_query_run(world, query, count_visits, NULL), KITH_ERR_BUSY,
                 "is still being iterated");
    expect(!kith_next(&it));
    expect_no_changes(query);
}

WorldTest(exact, a_steady_frame_allocates_nothing, EACH_STORAGE) {
    SPAWN_CROWD(CROWD, Health_id);
    kith_query *query = EXACT(KITH_CHANGED(Health));
    kith_query *writer = QUERY(KITH_INOUT(Health));
    size_t requests = 0;
    size_t visits = 0;
    for (int32_t frame = 1; frame <= 200; frame++) {
        if (frame == 100) requests = heap.requests;
        expect_ok(kith_query_run(world, writer, set_hundredths, &frame));
        expect_ok(kith_query_run(world, query, count_visits, &visits));
        expect_ok(kith_step(world, 0));
    }
    expect_eq(visits, 200 * CROWD / 100);
    expect_eq(heap.requests, requests);
}

static bool attempt_first_run(size_t grants, Outage outage) {
    SPAWN_CROWD(CROWD / 10, Health_id);
    kith_query *query = query_from(&(kith_query_desc){{KITH_CHANGED(Health)}, .exact = true});
    size_t visits = 0;
    heap_fail_after(grants, outage);
    const kith_status status = kith_query_run(world, query, count_visits, &visits);
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "out of memory");
    expect_eq(visits + changes_of(query).count, CROWD / 10);
    return met_outage;
}

WorldTest(exact, a_run_that_runs_out_of_memory_leaves_all_to_the_next, EACH_STORAGE) {
    fail_each_allocation(attempt_first_run);
}
