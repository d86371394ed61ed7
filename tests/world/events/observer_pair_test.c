/* The events of pairs, wildcards, objects and trees. */
#include "support/support.h"

RelationTest(pair_event, an_exact_pair_hears_of_no_other, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bob = node(KITH_NULL, "bob");
    const kith_entity eve = node(KITH_NULL, "eve");
    watch(PAIR(Owes, eve));
    apply(kith_add(world, bob, Owes_id, NUMBER(1)));
    apply(kith_add(world, bob, PAIR(Owes, bob), NUMBER(2)));
    apply(kith_add(world, bob, PAIR(Likes, eve), NULL));
    apply(kith_add(world, bob, PAIR(Owes, eve), NUMBER(3)));
    apply(kith_set(world, bob, PAIR(Owes, eve), NUMBER(4)));
    apply(kith_remove(world, bob, PAIR(Owes, KITH_ANY)));
    expect_events(ADDED(bob, PAIR(Owes, eve), 3), OVERWRITTEN(bob, PAIR(Owes, eve), 4),
                  REMOVED(bob, PAIR(Owes, eve), 4));
}

RelationTest(pair_event, each_wildcard_hears_of_what_it_covers, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bob = node(KITH_NULL, "bob");
    const kith_entity eve = node(KITH_NULL, "eve");
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_id patterns[] = {
        Owes_id,                                   /* a */
        PAIR(Owes, KITH_ANY),                      /* b */
        PAIR(Owes, KITH_ANY_TARGET),               /* c */
        KITH_PAIR(KITH_ANY_TYPE, eve),             /* d */
        KITH_PAIR(KITH_ANY_TYPE, KITH_ANY_ENTITY), /* e */
        KITH_PAIR(KITH_ANY_TYPE, KITH_ANY_OBJECT), /* f */
        KITH_ANY_TYPE,                             /* g */
        ANY_ID,                                    /* h */
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        OBSERVER(.id = patterns[i], .events = KITH_ON_ADD, .fn = trace_observer,
                 .ctx = letter((char)('a' + i)));
    }
    apply(kith_add(world, bob, Owes_id, NULL));
    expect_trace("abgh");
    apply(kith_add(world, bob, PAIR(Owes, eve), NULL));
    expect_trace("bcdeh");
    apply(kith_add(world, bob, PAIR(Likes, bob), NULL));
    expect_trace("eh");
    apply(kith_link(world, bob, mesh));
    expect_trace("fh");
    apply(kith_share(world, bob, mesh));
    expect_trace("gh");
    apply(kith_set_parent(world, bob, eve));
    apply(kith_enable(world, bob, false));
    expect_trace("");
}

RelationTest(pair_event, removing_a_wildcard_raises_each_exact_id, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *banks = create_crowd(2);
    const kith_entity bob = SPAWN(5, Owes_id, PAIR(Owes, banks[0]), PAIR(Owes, banks[1]));
    watch(ANY_ID);
    apply(kith_remove(world, bob, PAIR(Owes, KITH_ANY_TARGET)));
    expect_event_set(REMOVED(bob, PAIR(Owes, banks[0]), 5), REMOVED(bob, PAIR(Owes, banks[1]), 5));
}

RelationTest(pair_event, a_new_exclusive_target_is_a_removal_and_then_an_addition,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity *rooms = create_crowd(2);
    const kith_entity bob = SPAWN(1, PAIR(Inside, rooms[0]));
    watch(PAIR(Inside, KITH_ANY));
    apply(kith_set(world, bob, PAIR(Inside, rooms[1]), NUMBER(2)));
    expect_events(REMOVED(bob, PAIR(Inside, rooms[0]), 1), ADDED(bob, PAIR(Inside, rooms[1]), 2));
    apply(kith_set(world, bob, PAIR(Inside, rooms[1]), NUMBER(3)));
    expect_events(OVERWRITTEN(bob, PAIR(Inside, rooms[1]), 3));
    expect_error(APPLIED(kith_set(world, bob, PAIR(Inside, bob), NULL)), KITH_ERR_CYCLE, "Inside");
    expect_no_events();
}

RelationTest(pair_event, only_another_parent_raises_events, EACH_TIMING) {
    const kith_entity *parents = create_crowd(2);
    const kith_entity child = node(parents[0], NULL);
    watch(PAIR(ChildOf, KITH_ANY));
    apply(kith_set_parent(world, child, parents[0]));
    apply(kith_set_parent(world, child, parents[1]));
    apply(kith_set_parent(world, child, KITH_NULL));
    apply(kith_set_parent(world, child, KITH_NULL));
    expect_events(REMOVED(child, PAIR(ChildOf, parents[0]), 0),
                  ADDED(child, PAIR(ChildOf, parents[1]), 0),
                  REMOVED(child, PAIR(ChildOf, parents[1]), 0));
}

RelationTest(pair_event, a_dying_target_raises_each_pair_once, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bank = kith_create(world);
    const kith_entity debtor = SPAWN(1, PAIR(Owes, bank), Health_id);
    const kith_entity vault = SPAWN(2, PAIR(Owes, bank), PAIR(PartOf, bank));
    expect_ok(kith_add(world, bank, PAIR(Likes, bank), NULL));
    watch(ANY_ID);
    apply(kith_destroy(world, bank));
    expect_event_set(REMOVED(debtor, PAIR(Owes, bank), 1), REMOVED(vault, PAIR(Owes, bank), 2),
                     REMOVED(vault, PAIR(PartOf, bank), 2), REMOVED(bank, PAIR(Likes, bank), 0));
}

RelationTest(pair_event, a_cycle_that_dies_raises_each_pair_once, EACH_STORAGE | EACH_TIMING) {
    const kith_entity a = kith_create(world);
    const kith_entity b = SPAWN(1, PAIR(PartOf, a));
    expect_ok(kith_add(world, a, PAIR(PartOf, b), NUMBER(2)));
    watch(ANY_ID);
    apply(kith_destroy(world, a));
    expect_event_set(REMOVED(a, PAIR(PartOf, b), 2), REMOVED(b, PAIR(PartOf, a), 1));
}

RelationTest(pair_event, holders_raise_events_and_objects_none, EACH_STORAGE | EACH_TIMING) {
    const kith_entity holder = kith_create(world);
    watch(ANY_ID);
    const kith_entity mesh = object_of(Mesh_id, 1);
    apply(kith_set(world, mesh, Mesh_id, NUMBER(2)));
    apply(kith_share(world, holder, mesh));
    apply(kith_link(world, holder, mesh));
    apply(kith_object_release(world, mesh));
    apply(kith_remove(world, holder, Mesh_id));
    apply(kith_remove(world, holder, PAIR(Mesh, mesh)));
    expect_events(ADDED(holder, Mesh_id, 2), ADDED(holder, PAIR(Mesh, mesh), 2),
                  REMOVED(holder, Mesh_id, 2), REMOVED(holder, PAIR(Mesh, mesh), 2));
    expect_dead(mesh);
}

RelationTest(pair_event, a_destroyed_object_leaves_each_holder, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *holders = create_crowd(2);
    const kith_entity mesh = object_of(Mesh_id, 1);
    expect_ok(kith_share(world, holders[0], mesh));
    expect_ok(kith_link(world, holders[1], mesh));
    watch(PAIR(Mesh, KITH_ANY));
    apply(kith_destroy(world, mesh));
    expect_event_set(REMOVED(holders[0], Mesh_id, 1), REMOVED(holders[1], PAIR(Mesh, mesh), 1));
}

RelationTest(pair_event, enabling_raises_an_event_where_it_changes_something, EACH_TIMING) {
    const kith_entity root = kith_create(world);
    const kith_entity child = node(root, NULL);
    const kith_entity asleep = SPAWN(0, PAIR(ChildOf, child), KITH_DISABLED);
    watch(KITH_DISABLED);
    apply(kith_enable(world, root, false));
    expect_event_set(ADDED(root, KITH_DISABLED, 0), ADDED(child, KITH_DISABLED, 0));
    apply(kith_enable(world, child, true));
    expect_event_set(REMOVED(child, KITH_DISABLED, 0), REMOVED(asleep, KITH_DISABLED, 0));
    apply(kith_enable(world, child, true));
    expect_no_events();
}

RelationTest(pair_event, a_clone_raises_every_id_of_the_copy, EACH_STORAGE | EACH_TIMING) {
    const kith_entity root = SPAWN(1, Owned_id);
    SPAWN(2, PAIR(ChildOf, root), PAIR(Owes, root));
    expect_ok(kith_share(world, root, object_of(Mesh_id, 3)));
    expect_ok(kith_make_prefab(world, root));
    watch(ANY_ID);
    watch(PAIR(ChildOf, KITH_ANY));
    watch(KITH_PREFAB);

    begin_changes();
    const kith_entity copy = clone_of(root);
    expect_ok(end_changes());
    const kith_entity child = children_of(copy).entities[0];
    expect_event_set(ADDED(copy, Owned_id, 1), ADDED(copy, Mesh_id, 3),
                     ADDED(child, PAIR(ChildOf, copy), 0), ADDED(child, PAIR(Owes, copy), 2));
}

RelationTest(observer_pair, those_of_a_pair_a_type_and_any_type_run_in_the_order_of_making,
             EACH_STORAGE) {
    const kith_entity *crowd = create_crowd(3);
    const kith_id ids[] = {PAIR(Likes, crowd[0]), ANY_ID,
                           PAIR(Likes, crowd[1]), KITH_PAIR(KITH_ANY_TYPE, crowd[0]),
                           PAIR(Likes, KITH_ANY), PAIR(Likes, crowd[0]),
                           PAIR(Likes, crowd[0])};
    kith_observer *observers[COUNT_OF(ids)];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const char name[] = {(char)('a' + i), 0};
        observers[i] = OBSERVER(name, ids[i], KITH_ON_ADD, trace_observer, .ctx = letter(*name));
    }
    SPAWN(0, PAIR(Likes, crowd[0]));
    expect_trace("abdefg");
    kith_observer_free(observers[0]);
    kith_observer_free(observers[6]);
    OBSERVER("c", ids[0], KITH_ON_ADD, trace_observer, .ctx = letter('C'));
    SPAWN(0, PAIR(Likes, crowd[0]));
    SPAWN(0, PAIR(Likes, crowd[1]));
    expect_trace("bCdefbe");
}
