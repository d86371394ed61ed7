/* Transient values lie outside the state. Those here could be neither copied nor saved. */
#include "state/rig/rig.h"

WorldTest(transient, they_are_in_no_hash_diff_snapshot_or_save, EACH_STORAGE) {
    const kith_id sprite = transient_type("Sprite");
    const kith_entity entity = SPAWN(1, Position_id);
    const kith_snapshot *without = taken();
    const Bytes save = saved();
    expect_ok(kith_add(world, entity, sprite, NULL));
    expect_ok(kith_add(world, entity, KITH_PAIR(sprite, entity), NULL));
    expect_eq(differences_from(without).count, 0);
    expect_eq(kith_snapshot_hash(taken()), hash());
    expect(same_bytes(saved(), save));
    expect_eq(ledger.live, 2);
}

static void attach(kith_entity entity, kith_id id, int32_t number) {
    ((Owned *)kith_ensure(world, entity, id))->number = number;
}

WorldTest(transient, a_handle_that_lives_through_a_restore_keeps_its_latest, EACH_STORAGE) {
    const kith_id sprite = transient_type("Sprite");
    const kith_entity *crowd = SPAWN_CROWD(3, Position_id);
    attach(crowd[0], sprite, 1);
    attach(crowd[1], sprite, 2);
    const kith_snapshot *snapshot = taken();
    attach(crowd[0], sprite, 3);
    expect_ok(kith_remove(world, crowd[1], sprite));
    attach(crowd[2], sprite, 4);
    attach(KITH_GLOBAL, sprite, 5);
    expect_ok(kith_add(world, crowd[2], Health_id, NULL));

    expect_ok(kith_snapshot_restore(snapshot));
    expect_eq(number_of(crowd[0], sprite), 3);
    expect_eq(number_of(crowd[1], sprite), ABSENT);
    expect_eq(number_of(crowd[2], sprite), 4);
    expect_eq(number_of(KITH_GLOBAL, sprite), 5);
    expect_matches(QUERY({.id = sprite}, KITH_IN(Position)), crowd[0], crowd[2]);
}

WorldTest(transient, those_of_the_dead_are_dropped_and_pass_to_nobody, EACH_STORAGE) {
    const kith_entity elder = SPAWN(1, Position_id);
    const kith_snapshot *snapshot = taken();
    const kith_id sprite = transient_type("Sprite");
    expect_ok(kith_destroy(world, elder));
    const kith_entity *heirs = SPAWN_CROWD(2, Position_id);
    expect_eq(kith_entity_slot(heirs[0]), kith_entity_slot(elder));
    attach(heirs[0], sprite, 1);
    attach(heirs[1], sprite, 2);

    expect_ok(kith_snapshot_restore(snapshot));
    expect_eq(ledger.live, 0);
    expect_eq(number_of(elder, sprite), ABSENT);
    expect_eq(kith_create(world), heirs[1]);
    expect_eq(number_of(heirs[1], sprite), ABSENT);
}

WorldTest(transient, a_pair_stays_if_both_its_ends_do, EACH_STORAGE) {
    const kith_id beam = transient_type("Beam");
    const kith_entity *old = SPAWN_CROWD(3, Position_id);
    const kith_snapshot *snapshot = taken();
    const kith_entity young = kith_create(world);
    attach(old[0], KITH_PAIR(beam, old[2]), 1);
    attach(old[0], KITH_PAIR(beam, young), 2);
    attach(young, KITH_PAIR(beam, old[1]), 3);
    attach(old[0], KITH_PAIR(beam, old[1]), 4);

    expect_ok(kith_snapshot_restore(snapshot));
    expect_ok(kith_world_validate(world));
    expect_sequence(targets_of(old[0], beam), old[2], old[1]);
    expect_sources(old[1], beam, old[0]);
    expect_eq(number_of(old[0], KITH_PAIR(beam, old[1])), 4);
    expect_eq(ledger.live, 2);
    expect_ok(kith_destroy(world, old[1]));
    expect_targets(old[0], beam, old[2]);
}

/* After a restore, two timelines can give one handle to an entity and to an object. */
RelationTest(transient, a_handle_that_comes_back_as_an_object_loses_them, EACH_STORAGE) {
    const kith_id sprite = transient_type("Sprite");
    const kith_entity viewer = kith_create(world);
    const kith_snapshot *fork = taken();
    const kith_entity handle = object_of(Skin_id, 1);
    const kith_snapshot *with_object = taken();
    expect_ok(kith_snapshot_restore(fork));
    expect_eq(kith_create(world), handle);
    attach(handle, sprite, 2);
    attach(handle, KITH_PAIR(sprite, viewer), 3);
    attach(viewer, KITH_PAIR(sprite, handle), 4);

    expect_ok(kith_snapshot_restore(with_object));
    expect_eq(number_of(handle, Skin_id), 1);
    expect_eq(ledger.live, 0);
}

WorldTest(transient, they_count_as_changed_after_a_restore, ONCE) {
    const kith_id sprite = transient_type("Sprite");
    const kith_entity entity = kith_create(world);
    attach(entity, sprite, 1);
    const kith_snapshot *snapshot = taken();
    kith_query *query = SETTLED_QUERY({.id = sprite, .access = KITH_READ, .changed = true});
    expect_ok(kith_snapshot_restore(snapshot));
    expect_changes(query, entity);
}

WorldTest(transient, a_load_drops_them_all, EACH_STORAGE) {
    const kith_id sprite = transient_type("Sprite");
    const kith_entity entity = SPAWN(1, Position_id);
    attach(entity, sprite, 1);
    attach(entity, KITH_PAIR(sprite, entity), 2);
    attach(KITH_GLOBAL, sprite, 3);
    expect_ok(load(saved()));
    expect_eq(ledger.live, 0);
    expect_eq(number_of(entity, sprite), ABSENT);
    expect_eq(number_of(entity, Position_id), 1);
}
