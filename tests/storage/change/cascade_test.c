/* What the death of a target does. */
#include "support/support.h"

RelationTest(cascade, a_source_loses_one_pair_and_keeps_the_others, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *targets = create_crowd(3);
    const kith_entity bob = kith_create(world);
    for (int i = 0; i < 3; i++) expect_ok(kith_add(world, bob, PAIR(Owes, targets[i]), NUMBER(i)));
    apply(kith_destroy(world, targets[1]));
    expect_targets(bob, Owes_id, targets[0], targets[2]);
    expect_eq(number_of(bob, PAIR(Owes, targets[0])), 0);
    expect_eq(number_of(bob, PAIR(Owes, targets[2])), 2);
    expect_eq(ledger.live, 2);
}

RelationTest(cascade, a_source_outlives_a_target_in_its_own_table, EACH_STORAGE | EACH_TIMING) {
    const kith_entity a = SPAWN(1, Owned_id);
    expect_ok(kith_add(world, a, PAIR(Owes, a), NULL));
    const kith_entity b = SPAWN(2, Owned_id, PAIR(Owes, a));
    apply(kith_destroy(world, a));
    expect_eq(kith_ids(world, b, NULL, 0), 1);
    expect_eq(number_of(b, Owned_id), 2);
    expect_eq(ledger.live, 1);
}

RelationTest(cascade, dying_with_a_target_wins_over_losing_a_pair, EACH_STORAGE | EACH_TIMING) {
    const kith_entity parent = SPAWN(1, Owned_id);
    const kith_entity child = SPAWN(2, Owned_id, PAIR(Owes, parent), PAIR(ChildOf, parent));
    const kith_entity part = SPAWN(3, PAIR(Likes, parent), PAIR(PartOf, child));
    apply(kith_destroy(world, parent));
    expect_dead(parent, child, part);
    expect_eq(ledger.live, 0);
}

RelationTest(cascade, a_survivor_loses_its_pairs_to_all_that_died, EACH_STORAGE | EACH_TIMING) {
    const kith_entity ship = kith_create(world);
    const kith_entity mast = SPAWN(1, PAIR(PartOf, ship));
    const kith_entity port = kith_create(world);
    const kith_entity bob = SPAWN(2, PAIR(Owes, ship), PAIR(Likes, mast), PAIR(Owes, port));
    apply(kith_destroy(world, ship));
    expect_targets(bob, KITH_ANY_TYPE, port);
    expect_eq(number_of(bob, PAIR(Owes, port)), 2);
}

RelationTest(cascade, a_cycle_ends_with_all_of_it_dead, EACH_STORAGE | EACH_TIMING) {
    const kith_entity a = kith_create(world);
    const kith_entity b = SPAWN(1, PAIR(PartOf, a));
    expect_ok(kith_add(world, a, PAIR(PartOf, b), NULL));
    apply(kith_destroy_all(world, QUERY({.id = PAIR(PartOf, KITH_ANY_TARGET)})));
    expect_dead(a, b);
}

RelationTest(cascade, the_tip_of_a_diamond_dies_once, EACH_STORAGE | EACH_TIMING) {
    const kith_entity base = kith_create(world);
    const kith_entity *sides = SPAWN_CROWD(2, PAIR(PartOf, base));
    SPAWN(1, Owned_id, PAIR(PartOf, sides[0]), PAIR(PartOf, sides[1]));
    apply(kith_destroy(world, base));
    expect_eq(stats().entities, 0);
    expect_eq(ledger.live, 0);
}

RelationTest(cascade, a_target_outlives_its_source, EACH_STORAGE | EACH_TIMING) {
    const kith_entity ship = kith_create(world);
    apply(kith_destroy(world, SPAWN(1, PAIR(PartOf, ship))));
    expect(kith_alive(world, ship));
    expect_sources(ship, PartOf_id, KITH_NULL);
}

RelationTest(cascade, entries_of_a_bulk_destroy_may_die_with_one_another,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity ship = kith_create(world);
    const kith_entity mast = SPAWN(1, PAIR(PartOf, ship));
    const kith_entity victims[] = {ship, mast, ship};
    apply(kith_destroy_many(world, victims, COUNT_OF(victims)));
    expect_dead(ship, mast);
}

RelationTest(cascade, the_tables_that_named_a_target_go_with_it, EACH_STORAGE | EACH_TIMING) {
    SPAWN(1, Position_id);
    const size_t tables = stats().tables;
    const kith_entity eve = kith_create(world);
    SPAWN(2, Position_id, PAIR(Likes, eve), PAIR(Owes, eve));
    SPAWN(3, Position_id, PAIR(PartOf, eve));
    expect_ok(kith_destroy(world, SPAWN(4, Position_id, PAIR(Follows, eve), PAIR(Inside, eve))));
    apply(kith_destroy(world, eve));
    expect_eq(stats().tables, tables);
}

RelationTest(cascade, the_next_in_a_targets_slot_inherits_nothing, EACH_STORAGE | EACH_TIMING) {
    const kith_entity eve = node(KITH_NULL, "eve");
    const kith_entity bob = SPAWN(1, PAIR(Owes, eve));
    kith_query *debtors = QUERY({.id = PAIR(Owes, eve)});
    apply(kith_destroy(world, eve));
    const kith_entity heir = kith_create(world);
    expect_eq(kith_entity_slot(heir), kith_entity_slot(eve));
    expect_sources(heir, KITH_ANY_TYPE, KITH_NULL);
    expect(kith_name(world, heir) == NULL);

    apply(kith_add(world, bob, PAIR(Owes, heir), NULL));
    expect_eq(number_of(bob, PAIR(Owes, eve)), ABSENT);
    expect_sources(eve, Owes_id, KITH_NULL);
    expect_no_matches(debtors);
}

RelationTest(cascade, the_global_entity_loses_pairs_but_takes_none_that_would_destroy_it,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity eve = kith_create(world);
    expect_error(APPLIED(kith_add(world, KITH_GLOBAL, PAIR(PartOf, eve), NULL)), KITH_ERR_ARGUMENT,
                 "kith_add");
    expect_error(APPLIED(kith_set_parent(world, KITH_GLOBAL, eve)), KITH_ERR_ARGUMENT,
                 "kith_set_parent");
    apply(kith_add(world, KITH_GLOBAL, PAIR(Owes, eve), NULL));
    apply(kith_destroy(world, eve));
    expect_eq(kith_ids(world, KITH_GLOBAL, NULL, 0), 0);
}

RelationTest(cascade, clearing_ends_pairs_objects_and_names, EACH_STORAGE) {
    const kith_entity ship = node(KITH_NULL, "ship");
    SPAWN(1, PAIR(ChildOf, ship), PAIR(Owes, ship), PAIR(Likes, KITH_GLOBAL));
    expect_ok(kith_add(world, KITH_GLOBAL, PAIR(Owes, KITH_GLOBAL), NULL));
    expect_ok(kith_share(world, KITH_GLOBAL, object_of(Mesh_id, 2)));
    expect_ok(kith_link(world, ship, object_of(Mesh_id, 3)));
    expect_ok(kith_world_clear(world));

    expect_eq(stats().entities, 0);
    expect_eq(ledger.live, 0);
    expect_eq(kith_ids(world, KITH_GLOBAL, NULL, 0), 0);
    expect_sources(KITH_GLOBAL, KITH_ANY_TYPE, KITH_NULL);
    expect_eq(kith_find(world, "ship"), KITH_NULL);
}

/* Two families whose children alternate in their table, in runs longer and shorter than a batch. */
static kith_entity make_two_families(void) {
    const kith_entity parents[] = {kith_create(world), kith_create(world)};
    for (int i = 0; i < 700; i++) {
        const kith_entity child =
            SPAWN(i, Position_id, PAIR(ChildOf, parents[i > 300 && i % 5 < 2]));
        if (i > 300 && i % 50 == 0) expect_ok(kith_add(world, child, Frozen_id, NULL));
    }
    return parents[0];
}

WorldTest(cascade, leaves_that_die_together_leave_what_they_would_one_by_one, EACH_STORAGE) {
    const kith_entity parent = make_two_families();
    const Listing children = children_of(parent);
    for (size_t i = children.count; i-- > 0;) expect_ok(kith_destroy(world, children.entities[i]));
    expect_ok(kith_destroy(world, parent));
    const uint64_t one_by_one = kith_world_hash(world);

    restart_world();
    expect_ok(kith_destroy(world, make_two_families()));
    expect_eq(kith_world_hash(world), one_by_one);
}
