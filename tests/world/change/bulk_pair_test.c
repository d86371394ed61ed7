/* Pairs in the calls on many entities. */
#include "support/support.h"

RelationTest(bulk_pair, each_spawned_entity_gets_its_own_value, EACH_STORAGE | EACH_TIMING) {
    const int32_t distances[] = {0, 1, 2};
    const kith_value value = {PAIR(Follows, kith_create(world)), distances, sizeof *distances};
    kith_entity crowd[3];
    apply(kith_spawn_many(world, &value, 1, 3, crowd));
    expect_numbered(crowd, 3, value.id);
}

RelationTest(bulk_pair, another_exclusive_target_stops_an_add_and_yields_to_a_set,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity box = kith_create(world);
    const kith_entity loose = SPAWN(1, Health_id);
    const kith_entity packed = SPAWN(2, Health_id, PAIR(Inside, kith_create(world)));
    kith_query *query = QUERY(KITH_HAS(Health));
    expect_error(APPLIED(kith_add_all(world, query, PAIR(Inside, box), NULL)), KITH_ERR_EXISTS,
                 "kith_add_all", LABEL(packed));
    expect_sources(box, Inside_id, KITH_NULL);

    apply(kith_set_all(world, query, PAIR(Inside, box), NUMBER(3)));
    expect_sources(box, Inside_id, loose, packed);
    expect_targets(packed, Inside_id, box);
    expect_eq(ledger.live, 2);
}

RelationTest(bulk_pair, one_match_that_would_close_a_cycle_stops_all, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(3, Health_id);
    const kith_entity top = SPAWN(0, PAIR(Needs, crowd[2]));
    kith_query *query = QUERY(KITH_HAS(Health));
    expect_error(APPLIED(kith_add_all(world, query, PAIR(Needs, top), NULL)), KITH_ERR_CYCLE,
                 "kith_add_all");
    expect_sources(top, Needs_id, KITH_NULL);
}

RelationTest(bulk_pair, an_entity_that_matches_many_times_is_changed_once,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity *targets = create_crowd(2);
    const kith_entity bob = SPAWN(1, Owes_id, PAIR(Owes, targets[0]), PAIR(Owes, targets[1]));
    kith_query *debtors = QUERY({.id = PAIR(Owes, KITH_ANY_TARGET)});
    apply(kith_add_all(world, debtors, Owned_id, NULL));
    expect_eq(ledger.live, 4);
    apply(kith_remove_all(world, debtors, PAIR(Owes, KITH_ANY_TARGET)));
    expect_eq(number_of(bob, Owes_id), 1);
    expect_eq(ledger.live, 2);
}

RelationTest(bulk_pair, what_matches_is_settled_before_anything_changes,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity root = SPAWN(0, Frozen_id);
    const kith_entity child = node(root, NULL);
    node(child, NULL);
    apply(kith_add_all(world, QUERY({Frozen_id, .via = ChildOf_id}), Frozen_id, NULL));
    expect_matches(QUERY(KITH_HAS(Frozen)), root, child);
}

static bool attempt_cascade(size_t grants, Outage outage) {
    register_relations();
    const kith_entity ship = node(KITH_NULL, "ship");
    const kith_entity *parts = SPAWN_CROWD(20, Owned_id, PAIR(PartOf, ship));
    const kith_id *tags = register_tags(5);
    for (size_t i = 0; i < 20; i++) SPAWN(i, Wide_id, tags[i % 5], PAIR(Owes, parts[i]));
    const kith_entity victims[] = {SPAWN(0, Owned_id), ship};
    heap_fail_after(grants, outage);
    const kith_status status = APPLIED(kith_destroy_many(world, victims, COUNT_OF(victims)));
    const bool met_outage = heap_recover();
    if (status != KITH_OK) {
        expect_error(status, KITH_ERR_MEMORY, "kith_destroy_many");
        expect_ok(kith_world_validate(world));
        expect_eq(ledger.live, 81);
        expect_eq(kith_find(world, "ship"), ship);
        apply(kith_destroy_many(world, victims, COUNT_OF(victims)));
    }
    expect_eq(stats().entities, 20);
    expect_eq(ledger.live, 20);
    return met_outage;
}

WorldTest(bulk_pair, a_cascade_happens_whole_or_not_at_all, EACH_STORAGE | EACH_TIMING) {
    fail_each_allocation(attempt_cascade);
}
