/* The `_all` calls, which work on every match of a query. */
#include "support/support.h"

static kith_entity lacking, holding, bystander;

/* Two matches, of which one has an Owned, and one entity that does not match. */
static kith_query *populate(void) {
    lacking = SPAWN(1, Position_id);
    holding = SPAWN(2, Position_id, Owned_id);
    bystander = SPAWN(3, Velocity_id, Owned_id);
    return QUERY(KITH_HAS(Position));
}

static void expect_owned(int32_t of_lacking, int32_t of_holding) {
    expect_eq(number_of(lacking, Owned_id), of_lacking);
    expect_eq(number_of(holding, Owned_id), of_holding);
    expect_eq(number_of(bystander, Owned_id), 3);
}

WorldTest(bulk_all, adding_spares_the_values_that_are_there, EACH_STORAGE | EACH_TIMING) {
    apply(kith_add_all(world, populate(), Owned_id, NUMBER(7)));
    expect_owned(7, 2);
}

WorldTest(bulk_all, setting_adds_and_overwrites, EACH_STORAGE | EACH_TIMING) {
    kith_query *query = populate();
    apply(kith_set_all(world, query, Owned_id, NUMBER(7)));
    expect_owned(7, 7);
    apply(kith_set_all(world, query, Owned_id, NULL));
    expect_owned(INITIAL_NUMBER, INITIAL_NUMBER);
}

WorldTest(bulk_all, the_value_may_be_one_that_the_call_overwrites, EACH_STORAGE | EACH_TIMING) {
    kith_query *query = populate();
    const kith_entity *crowd = SPAWN_CROWD(100, Position_id);
    apply(kith_set_all(world, query, Owned_id, kith_get(world, holding, Owned_id)));
    expect_owned(2, 2);
    expect_eq(number_of(crowd[99], Owned_id), 2);
}

WorldTest(bulk_all, the_value_may_lie_in_a_table_that_the_call_moves, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(100, Position_id);
    kith_query *query = populate();
    apply(kith_add_all(world, query, Health_id, kith_get(world, crowd[50], Position_id)));
    for (size_t i = 0; i < 100; i++) expect_eq(number_of(crowd[i], Health_id), 50);
    expect_eq(number_of(holding, Health_id), 50);
}

WorldTest(bulk_all, removing_passes_over_those_that_lack_it, EACH_STORAGE | EACH_TIMING) {
    apply(kith_remove_all(world, populate(), Owned_id));
    expect_owned(ABSENT, ABSENT);
    expect_eq(number_of(holding, Position_id), 2);
}

WorldTest(bulk_all, destroying_spares_what_does_not_match, EACH_STORAGE | EACH_TIMING) {
    kith_query *query = populate();
    const kith_entity disabled = SPAWN(4, Position_id, KITH_DISABLED);
    expect_ok(kith_add(world, KITH_GLOBAL, Position_id, NULL));
    apply(kith_destroy_all(world, query));
    expect_owned(ABSENT, ABSENT);
    expect_eq(stats().entities, 2);
    expect(kith_alive(world, disabled) && kith_has(world, KITH_GLOBAL, Position_id));
}

WorldTest(bulk_all, a_call_may_change_what_its_query_tests, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(50, Position_id);
    kith_query *thawed = QUERY(KITH_HAS(Position), KITH_NOT(Frozen));
    kith_query *frozen = QUERY(KITH_HAS(Frozen));
    apply(kith_add_all(world, thawed, Frozen_id, NULL));
    expect_eq(matches_of(frozen).count, 50);
    apply(kith_remove_all(world, frozen, Frozen_id));
    expect_eq(matches_of(thawed).count, 50);
    expect_numbered(crowd, 50, Position_id);
}

WorldTest(bulk_all, a_call_works_on_what_matched_when_it_began, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(10, Position_id, Frozen_id);
    SPAWN(1, Position_id, Health_id);
    apply(kith_destroy_all(world, QUERY(KITH_HAS(Position), FROM(Frozen, crowd[0]))));
    expect_eq(stats().entities, 0);
}

WorldTest(bulk_all, no_matches_is_nothing_to_do, EACH_STORAGE | EACH_TIMING) {
    populate();
    kith_query *query = QUERY(KITH_HAS(Frozen));
    apply(kith_add_all(world, query, Owned_id, NUMBER(7)));
    apply(kith_set_all(world, query, Owned_id, NUMBER(7)));
    apply(kith_remove_all(world, query, Owned_id));
    apply(kith_destroy_all(world, query));
    expect_owned(ABSENT, 2);
}

WorldTest(bulk_all, hooks_run_as_often_as_for_single_calls, EACH_STORAGE) {
    enum { COUNT = 40 };
    SPAWN_CROWD(COUNT, Position_id, Wide_id);
    kith_query *query = QUERY(KITH_HAS(Position));
    expect_ok(kith_add_all(world, query, Owned_id, NUMBER(1)));
    expect(ledger.copies == COUNT + COUNT && ledger.drops == 0);
    expect_ok(kith_remove_all(world, query, Owned_id));
    expect_eq(ledger.drops, COUNT);
    expect_ok(kith_add_all(world, query, Owned_id, NULL));
    expect_eq(ledger.inits, COUNT);
    expect_ok(kith_destroy_all(world, query));
    expect_eq(ledger.drops, 3 * COUNT);
    expect_eq(ledger.copies, 2 * COUNT);
}

WorldTest(bulk_all, a_queued_call_takes_what_matches_at_its_turn, EACH_STORAGE) {
    kith_query *query = populate();
    kith_defer_begin(world);
    const kith_entity before = SPAWN(4, Position_id);
    expect_ok(kith_remove(world, lacking, Position_id));
    expect_ok(kith_add_all(world, query, Frozen_id, NULL));
    SPAWN(5, Position_id);
    expect_ok(kith_defer_end(world));
    expect_matches(QUERY(KITH_HAS(Frozen)), holding, before);
}

WorldTest(bulk_all, every_call_checks_its_query_and_id, EACH_TIMING) {
    kith_query *query = populate();
    expect_error(APPLIED(kith_add_all(world, NULL, Owned_id, NULL)), KITH_ERR_ARGUMENT, "add_all");
    expect_error(APPLIED(kith_set_all(world, NULL, Owned_id, NULL)), KITH_ERR_ARGUMENT, "set_all");
    expect_error(APPLIED(kith_remove_all(world, NULL, Owned_id)), KITH_ERR_ARGUMENT, "remove_all");
    expect_error(APPLIED(kith_destroy_all(world, NULL)), KITH_ERR_ARGUMENT, "destroy_all");
    expect_error(APPLIED(kith_add_all(world, query, KITH_NULL, NULL)), KITH_ERR_ARGUMENT, "");
    expect_error(APPLIED(kith_set_all(world, query, UNREGISTERED, NULL)), KITH_ERR_TYPE, "");
    expect_error(APPLIED(kith_remove_all(world, query, holding)), KITH_ERR_ARGUMENT, "");
    expect_owned(ABSENT, 2);
}
