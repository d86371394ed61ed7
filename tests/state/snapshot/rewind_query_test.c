/* Types, queries, systems and observers stay as they are, and see the world that came back. */
#include "state/rig/rig.h"

static void expect_same_visits(kith_query *query, Listing expected) {
    const Listing actual = changes_of(query);
    expect_eq(actual.count, expected.count);
    for (size_t i = 0; i < actual.count; i++) expect_eq(actual.entities[i], expected.entities[i]);
}

RewindTest(rewind_query, the_order_of_iteration_comes_back, EACH_STORAGE) {
    kith_query *query = QUERY(KITH_IN(Position));
    const kith_entity *crowd = SPAWN_CROWD(12, Position_id);
    for (size_t i = 0; i < 12; i += 3) expect_ok(kith_add(world, crowd[i], Health_id, NULL));
    expect_ok(kith_destroy(world, crowd[1]));
    const Listing visits = changes_of(query);
    const Moment then = now();
    for (size_t i = 2; i < 8; i++) {
        expect_ok(kith_remove(world, crowd[i], Position_id));
        expect_ok(kith_add(world, crowd[i], Position_id, NULL));
    }
    go_back_to(then);
    expect_same_visits(query, visits);
}

RewindTest(rewind_query, everything_has_changed_even_if_nothing_differs, EACH_STORAGE) {
    const kith_entity a = SPAWN(1, Position_id);
    const kith_entity b = SPAWN(2, Position_id, Health_id, PAIR(Owes, a));
    const Moment then = now();
    kith_query *positions = SETTLED_QUERY(KITH_CHANGED(Position));
    kith_query *debts =
        SETTLED_QUERY({.id = PAIR(Owes, KITH_ANY_TARGET), .access = KITH_READ, .changed = true});
    for (int i = 0; i < 2; i++) {
        go_back_to(then);
        expect_changes(positions, a, b);
        expect_changes(debts, b);
    }
}

RewindTest(rewind_query, keeping_a_moment_changes_nothing, EACH_STORAGE) {
    build_town();
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Owned));
    expect_eq(differences_from(taken()).count, 0);
    now();
    expect_no_changes(query);
}

RewindTest(rewind_query, the_order_by_depth_is_that_of_the_old_tree, EACH_STORAGE) {
    const kith_id relations[] = {ChildOf_id, Inside_id};
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        const kith_id up = relations[i];
        kith_query *query = query_from(&(kith_query_desc){{KITH_IN(Health)}, .order_by_depth = up});
        const kith_entity top = SPAWN(0, Health_id);
        const kith_entity below = SPAWN(1, Health_id, KITH_PAIR(up, top));
        const Moment then = now();
        expect_ok(kith_remove(world, below, KITH_PAIR(up, top)));
        expect_ok(kith_add(world, top, KITH_PAIR(up, below), NULL));
        expect_sequence(changes_of(query), below, top);
        go_back_to(then);
        expect_sequence(changes_of(query), top, below);
        expect_ok(kith_world_clear(world));
    }
}

RewindTest(rewind_query, a_query_finds_the_target_that_it_names_alive_again, EACH_STORAGE) {
    const kith_entity idol = SPAWN(1, Health_id);
    const kith_entity fan = SPAWN(2, Position_id, PAIR(Likes, idol), PAIR(Follows, idol));
    kith_query *queries[] = {
        QUERY({.id = PAIR(Likes, idol)}),
        QUERY(KITH_IN(Position), FROM(Health, idol)),
        QUERY({.id = Health_id, .via = Follows_id}),
    };
    const Moment then = now();
    expect_ok(kith_destroy(world, idol));
    SPAWN(3, PAIR(Likes, kith_create(world)));
    for (size_t i = 0; i < COUNT_OF(queries); i++) expect_no_matches(queries[i]);
    go_back_to(then);
    for (size_t i = 0; i < COUNT_OF(queries); i++) expect_matches(queries[i], fan);
}

RewindTest(rewind_query, a_handle_that_is_issued_again_inherits_no_pairs, EACH_STORAGE) {
    const kith_entity fan = SPAWN(1, Position_id);
    const Moment then = now();
    const kith_entity idol = kith_create(world);
    expect_ok(kith_add(world, fan, PAIR(Likes, idol), NULL));
    kith_query *fans = QUERY({.id = PAIR(Likes, idol)});
    go_back_to(then);
    expect_eq(kith_create(world), idol);
    expect_no_matches(fans);
    expect_sources(idol, KITH_ANY_TYPE, KITH_NULL);
    expect_ok(kith_add(world, fan, PAIR(Likes, idol), NULL));
    expect_matches(fans, fan);
}

RewindTest(rewind_query, tables_that_the_collector_freed_are_made_again, EACH_STORAGE) {
    kith_query *query = QUERY(KITH_IN(Owned));
    build_town();
    const Listing visits = changes_of(query);
    const Portrait before = portrait();
    const Moment then = now();
    expect_ok(kith_world_clear(world));
    expect_ok(kith_gc(world));
    SPAWN(1, Velocity_id, Health_id);
    go_back_to(then);
    expect_same_visits(query, visits);
    expect_portrait(before);
}

RewindTest(rewind_query, the_collector_frees_what_going_back_has_emptied, EACH_STORAGE) {
    const Moment then = now();
    const size_t at_first = stats().bytes_reserved;
    SPAWN_CROWD(2000, Wide_id, Position_id);
    go_back_to(then);
    for (int i = 0; i < 200; i++) kith_gc_step(world, 0);
    expect_eq(stats().empty_tables, 0);
    expect(stats().bytes_reserved < at_first + (size_t)2000 * 20); /* the entity index stays */
}

RewindTest(rewind_query, later_types_and_queries_stay_but_the_values_go, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    const uint64_t before = hash();
    const Moment then = now();
    const kith_id *tags = register_tags(40);
    const kith_id late = OWNING_TYPE(.name = "Late");
    const kith_id shared = OWNING_TYPE(.name = "Texture", .shared = true);
    expect_ok(kith_add(world, entity, late, NULL));
    expect_ok(kith_add(world, entity, KITH_PAIR(tags[39], entity), NULL));
    expect_ok(kith_share(world, entity, object_of(shared, 2)));
    kith_query *with = QUERY({.id = late});
    kith_query *without = QUERY(KITH_IN(Position), {.id = late, .match = KITH_WITHOUT});

    go_back_to(then);
    expect_eq(hash(), before);
    expect_eq(ledger.live, 0);
    expect_no_matches(with);
    expect_matches(without, entity);
    expect_ok(kith_add(world, entity, late, NULL));
    expect_matches(with, entity);
}

RewindTest(rewind_query, no_observer_runs_and_all_go_on_afterwards, EACH_STORAGE) {
    build_town();
    const Moment then = now();
    shake_town();
    watch(ANY_ID);
    watch(PAIR(ChildOf, KITH_ANY));
    go_back_to(then);
    expect_no_events();
    const kith_entity entity = SPAWN(5, Health_id);
    expect_events(ADDED(entity, Health_id, 5));
}

RewindTest(rewind_query, systems_are_not_put_back, ONCE) {
    TRACER('s', .phase = KITH_PHASE_START);
    kith_system *early = TRACER('e', .name = "early");
    const Moment then = now();
    TRACER('l', .name = "late");
    expect_step("sel");
    kith_system_enable(early, false);
    go_back_to(then);
    expect_step("l");
}
