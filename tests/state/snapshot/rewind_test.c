/* What comes back, by a restore and by a load alike. */
#include "state/rig/rig.h"

RewindTest(rewind, old_handles_and_singletons_are_back_and_new_ones_collide_with_none,
           EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(10, Position_id, Owned_id);
    expect_ok(kith_set(world, KITH_GLOBAL, Health_id, NUMBER(1)));
    const Moment then = now();
    expect_ok(kith_destroy_many(world, crowd + 2, 3));
    const kith_entity *others = SPAWN_CROWD(5, Velocity_id);
    expect_ok(kith_set(world, KITH_GLOBAL, Health_id, NUMBER(2)));
    expect_ok(kith_add(world, KITH_GLOBAL, Frozen_id, NULL));

    go_back_to(then);
    expect_dead(others[0], others[1], others[2], others[3], others[4]);
    expect_eq(number_of(KITH_GLOBAL, Health_id), 1);
    expect_eq(number_of(KITH_GLOBAL, Frozen_id), ABSENT);
    const kith_entity newcomer = SPAWN(99, Position_id);
    for (size_t i = 0; i < 10; i++)
        expect(kith_entity_slot(newcomer) != kith_entity_slot(crowd[i]));
    expect_numbered(crowd, 10, Position_id);
    expect_numbered(crowd, 10, Owned_id);
}

RewindTest(rewind, one_moment_serves_any_number_of_times, EACH_STORAGE | EACH_ALLOCATOR) {
    build_town();
    const Portrait before = portrait();
    const Moment then = now();
    expect_portrait(before);
    for (int i = 0; i < 3; i++) {
        shake_town();
        go_back_to(then);
        expect_portrait(before);
        go_back_to(then);
        expect_portrait(before);
    }
}

RewindTest(rewind, it_goes_forwards_too_and_to_an_empty_world, EACH_STORAGE) {
    const Portrait emptiness = portrait();
    const Moment empty = now();
    build_town();
    const Portrait town = portrait();
    const Moment built = now();
    go_back_to(empty);
    expect_eq(stats().entities, 0);
    expect_portrait(emptiness);
    go_back_to(built);
    expect_portrait(town);
    expect_ok(kith_world_clear(world));
    go_back_to(built);
    expect_portrait(town);
}

RewindTest(rewind, a_large_crowd_comes_back_whole, EACH_STORAGE | EACH_HEAP) {
    enum { CROWD = 5000 };
    const kith_entity *crowd = SPAWN_CROWD(CROWD, Position_id, Owned_id);
    const Moment then = now();
    expect_ok(kith_world_clear(world));
    expect_ok(kith_gc(world));
    go_back_to(then);
    expect_numbered(crowd, CROWD, Position_id);
    expect_numbered(crowd, CROWD, Owned_id);
}

RewindTest(rewind, pairs_come_back_with_their_values_and_their_rules, EACH_STORAGE) {
    const kith_entity ship = SPAWN(0, Position_id);
    const kith_entity mast = SPAWN(1, PAIR(PartOf, ship), PAIR(Needs, ship));
    const kith_entity sailor = SPAWN(2, Owes_id, PAIR(Follows, ship), PAIR(Owes, KITH_GLOBAL));
    expect_ok(kith_add(world, sailor, PAIR(Owes, sailor), NUMBER(3)));
    const Moment then = now();
    expect_ok(kith_destroy(world, ship));
    expect_ok(kith_remove(world, sailor, PAIR(Owes, KITH_ANY)));

    go_back_to(then);
    expect_eq(number_of(sailor, Owes_id), 2);
    expect_eq(number_of(sailor, PAIR(Owes, KITH_GLOBAL)), 2);
    expect_eq(number_of(sailor, PAIR(Owes, sailor)), 3);
    expect_sources(ship, Follows_id, sailor);
    expect_error(kith_add(world, sailor, PAIR(Follows, mast), NULL), KITH_ERR_EXISTS, "Follows");
    expect_error(kith_add(world, ship, PAIR(Needs, mast), NULL), KITH_ERR_CYCLE, "Needs");
    expect_ok(kith_destroy(world, ship));
    expect_dead(mast);
    expect_targets(sailor, Follows_id, KITH_NULL);
}

RewindTest(rewind, a_released_object_comes_back_and_dies_with_its_last_holder, EACH_STORAGE) {
    const kith_entity *holders = create_crowd(2);
    const kith_entity mesh = object_of(Mesh_id, 5);
    expect_ok(kith_share(world, holders[0], mesh));
    expect_ok(kith_link(world, holders[1], mesh));
    expect_ok(kith_object_release(world, mesh));
    const Moment then = now();
    expect_ok(kith_destroy_many(world, holders, 2));
    expect_dead(mesh);

    go_back_to(then);
    expect_eq(number_of(mesh, Mesh_id), 5);
    expect(kith_get(world, holders[0], Mesh_id) == kith_get(world, mesh, Mesh_id));
    expect_sources(mesh, Mesh_id, holders[1]);
    expect_error(kith_object_release(world, mesh), KITH_ERR_MISSING, "kith_object_release");
    expect_ok(kith_remove(world, holders[0], Mesh_id));
    expect(kith_alive(world, mesh));
    expect_ok(kith_remove(world, holders[1], PAIR(Mesh, mesh)));
    expect_dead(mesh);
}

RewindTest(rewind, an_object_that_was_released_since_is_its_makers_again, ONCE) {
    const kith_entity mesh = object_of(Mesh_id, 5);
    const Moment then = now();
    expect_ok(kith_share(world, kith_create(world), mesh));
    expect_ok(kith_object_release(world, mesh));
    go_back_to(then);
    expect_ok(kith_object_release(world, mesh));
    expect_dead(mesh);
}

RewindTest(rewind, names_and_the_order_of_children_come_back, ONCE) {
    const kith_entity ship = node(KITH_NULL, "ship");
    const kith_entity keel = node(KITH_NULL, "keel");
    const kith_entity mast = node(ship, "mast");
    const kith_entity crate = node(ship, NULL);
    expect_ok(kith_set_parent(world, keel, ship));
    const Moment then = now();
    expect_ok(kith_set_parent(world, mast, KITH_NULL));
    expect_ok(kith_set_name(world, crate, "crate"));
    expect_ok(kith_set_name(world, keel, NULL));
    expect_ok(kith_set_name(world, ship, "wreck"));

    go_back_to(then);
    expect_children(ship, mast, crate, keel);
    expect_eq(kith_find(world, "ship/mast"), mast);
    expect_eq(kith_find(world, "ship/keel"), keel);
    expect(!kith_name(world, crate) && !kith_find(world, "mast") && !kith_find(world, "wreck"));
    expect_error(kith_set_name(world, crate, "mast"), KITH_ERR_EXISTS, "mast");
}

RewindTest(rewind, the_time_that_was_owed_is_owed_again, ONCE) {
    const float tick = 1.0f / 60;
    TRACER('f', .phase = KITH_PHASE_FIXED);
    expect_ok(kith_step(world, 0.75f * tick));
    const Moment then = now();
    for (int i = 0; i < 2; i++) {
        expect_trace("");
        expect_ok(kith_step(world, 0.5f * tick));
        expect_trace("f");
        go_back_to(then);
    }
}

RewindTest(rewind, the_same_handles_are_issued_again, EACH_TIMING) {
    const kith_entity *crowd = create_crowd(6);
    const size_t deaths[] = {4, 0, 5, 2};
    for (size_t i = 0; i < COUNT_OF(deaths); i++) expect_ok(kith_destroy(world, crowd[deaths[i]]));
    dead_entity();
    const Moment then = now();
    const kith_entity *issued = create_crowd(8);
    expect_ok(kith_destroy_many(world, issued, 8));

    go_back_to(then);
    begin_changes();
    for (size_t i = 0; i < 8; i++) expect_eq(kith_create(world), issued[i]);
    expect_ok(end_changes());
}

RewindTest(rewind, a_slot_is_retired_exactly_if_it_was_then, ONCE) {
    const kith_entity last = last_of_its_slot();
    const Moment alive = now();
    expect_ok(kith_destroy(world, last));
    const Moment retired = now();
    const kith_entity next = kith_create(world);
    expect(kith_entity_slot(next) != kith_entity_slot(last));

    go_back_to(alive);
    expect(kith_alive(world, last));
    go_back_to(retired);
    expect_dead(last);
    expect_eq(kith_create(world), next);
}
