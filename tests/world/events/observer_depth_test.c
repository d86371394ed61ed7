/* Observers that feed observers, up to the limit and past it. */
#include "support/support.h"

enum { MOST_RUNS = KITH_MAX_OBSERVER_DEPTH + 1 };

static size_t runs;

static void count_down(kith_entity entity) {
    const int32_t left = number_of(entity, Owned_id);
    if (left > 0) SPAWN(left - 1, Owned_id);
}

WorldTest(observer_depth, the_last_level_is_still_applied, EACH_STORAGE | EACH_TIMING) {
    react(KITH_ON_ADD, Owned_id, count_down);
    begin_changes();
    SPAWN(KITH_MAX_OBSERVER_DEPTH, Owned_id);
    expect_ok(end_changes());
    expect_eq(stats().entities, MOST_RUNS);
}

/* Adds an Owned, which must set off a chain that never ends by itself. */
static void run_away(kith_entity entity) {
    runs = 0;
    begin_changes();
    expect_eq(kith_add(world, entity, Owned_id, NULL), KITH_OK);
    expect_eq(kith_add(world, entity, Frozen_id, NULL), KITH_OK);
    expect_eq(end_changes(), KITH_OK);
    expect_report(KITH_ERR_LIMIT, "observer");
    expect_no_reports();
    expect(kith_has(world, entity, Frozen_id));
}

static void overwrite(kith_entity entity) {
    runs++;
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(runs)));
}

WorldTest(observer_depth, setting_what_is_observed_ends_at_the_limit, EACH_STORAGE | EACH_TIMING) {
    react(KITH_ON_ADD, Owned_id, overwrite);
    react(KITH_ON_SET, Owned_id, overwrite);
    run_away(kith_create(world));
    expect_eq(runs, MOST_RUNS);
}

static void renew(kith_entity entity) {
    runs++;
    expect_ok(kith_remove(world, entity, Owned_id));
    expect_ok(kith_add(world, entity, Owned_id, NUMBER(runs)));
}

WorldTest(observer_depth, the_limit_holds_anew_for_each_call, EACH_STORAGE | EACH_TIMING) {
    react(KITH_ON_ADD, Owned_id, renew);
    for (int round = 0; round < 2; round++) {
        run_away(kith_create(world));
        expect_eq(runs, MOST_RUNS);
    }
}

static kith_entity twins[MOST_RUNS][2];

static void spawn_twins(kith_entity entity) {
    (void)entity;
    expect(runs < MOST_RUNS);
    twins[runs][0] = SPAWN(1, Owned_id);
    twins[runs][1] = SPAWN(2, Owned_id);
    runs++;
}

/* Were only the deepest level dropped, this would make 2 to the 1,024th calls. */
WorldTest(observer_depth, all_that_observers_have_queued_is_dropped, EACH_STORAGE | EACH_TIMING) {
    kith_observer *observer = react(KITH_ON_ADD, Owned_id, spawn_twins);
    run_away(kith_create(world));
    kith_observer_free(observer);
    expect_eq(stats().entities, MOST_RUNS);
    expect_eq(ledger.live, MOST_RUNS);

    create_crowd(2 * (size_t)MOST_RUNS);
    for (size_t i = 0; i < MOST_RUNS; i++) {
        expect_eq(kith_alive(world, twins[i][0]), i < KITH_MAX_OBSERVER_DEPTH);
        expect_dead(twins[i][1]);
    }
}

static kith_query *nobody;

static void queue_one_of_each(kith_entity entity) {
    SPAWN(1, Owned_id);
    Owned value;
    owned_make(&value, 2);
    expect_ok(kith_set_move(world, entity, Unique_id, &value));
    expect(kith_ensure(world, entity, PAIR(Owes, entity)) != NULL);
    expect_ok(kith_spawn_many(world, &(kith_value){PAIR(Owes, entity), NUMBER(3), 0}, 1, 3, NULL));
    expect_ok(kith_set_all(world, nobody, Owned_id, NUMBER(4)));
    expect_ok(kith_set_name(world, clone_of(entity), "copy"));
    expect_ok(kith_share(world, entity, object_of(Mesh_id, 5)));
}

RelationTest(observer_depth, dropped_calls_give_back_their_values, EACH_STORAGE) {
    nobody = QUERY(KITH_HAS(Velocity));
    react(KITH_ON_ADD, Owned_id, queue_one_of_each);
    run_away(kith_create(world));
    expect_eq(stats().entities, MOST_RUNS);
    expect_eq(ledger.live, MOST_RUNS);
}
