/* A snapshot's life: its values, and its memory. */
#include "state/rig/rig.h"

RelationTest(snapshot, it_owns_one_copy_of_each_value_until_it_is_freed, EACH_STORAGE) {
    build_town();
    const Ledger before = ledger;
    kith_snapshot *snapshot = taken();
    expect_eq(ledger.copies - before.copies, before.live);
    expect_eq(ledger.inits, before.inits);
    expect_eq(ledger.live, 2 * before.live);
    kith_snapshot_free(snapshot);
    expect_eq(ledger.live, before.live);
}

RelationTest(snapshot, a_restore_drops_the_worlds_values_and_copies_its_own, EACH_STORAGE) {
    build_town();
    const size_t held = ledger.live;
    const kith_snapshot *snapshot = taken();
    shake_town();
    const Ledger before = ledger;
    expect_ok(kith_snapshot_restore(snapshot));
    expect_eq(ledger.drops - before.drops, before.live - held);
    expect_eq(ledger.copies - before.copies, held);
    expect_eq(ledger.inits, before.inits);
}

RelationTest(snapshot, taking_again_replaces_what_it_held, EACH_STORAGE | EACH_HEAP) {
    build_town();
    kith_snapshot *snapshot = taken();
    shake_town();
    const Portrait shaken = portrait();
    expect_ok(kith_snapshot_take(snapshot));
    expect_ok(kith_world_clear(world));
    expect_ok(kith_snapshot_restore(snapshot));
    expect_portrait(shaken);

    expect_ok(kith_world_clear(world));
    expect_ok(kith_snapshot_take(snapshot));
    expect_eq(ledger.live, 0);
}

RewindTest(snapshot, wide_values_stay_aligned_and_point_into_themselves, EACH_STORAGE | EACH_HEAP) {
    const kith_entity odd = SPAWN(1, Health_id, Velocity_id);
    const kith_entity *crowd = SPAWN_CROWD(35, Velocity_id, Wide_id, PAIR(Wide, odd));
    const Moment then = now();
    expect_ok(kith_destroy_many(world, crowd, 33));
    expect_ok(kith_gc(world));
    go_back_to(then);
    expect_numbered(crowd, 35, Wide_id);
    expect_numbered(crowd, 35, PAIR(Wide, odd));
}

WorldTest(snapshot, a_move_only_value_is_refused_and_the_snapshot_keeps_what_it_held,
          EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Owned_id);
    kith_snapshot *snapshot = taken();
    const kith_id ids[] = {Unique_id, PAIR(Unique, entity)};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        expect_ok(kith_add(world, entity, ids[i], NULL));
        expect_error(kith_snapshot_take(snapshot), KITH_ERR_TYPE, "kith_snapshot_take", "Unique");
        expect_ok(kith_snapshot_restore(snapshot));
        expect_eq(number_of(entity, ids[i]), ABSENT);
        expect_eq(number_of(entity, Owned_id), 1);
    }
    expect_ok(kith_snapshot_take(snapshot));
}

WorldTest(snapshot, a_move_only_object_is_refused, ONCE) {
    const kith_id handle = TYPE(.name = "Handle", .size = sizeof(Owned), .shared = true,
                                .hooks = kith_type_info(world, Unique_id)->hooks);
    kith_snapshot *snapshot = taken();
    expect(kith_object_new(world, handle, NULL) != KITH_NULL);
    expect_error(kith_snapshot_take(snapshot), KITH_ERR_TYPE, "Handle");
}

static void stale_drop(void *values, size_t count, void *ctx) {
    (void)values, (void)count, (void)ctx;
    fail_at(HERE, "a hook ran after it was replaced");
}

WorldTest(snapshot, its_values_get_the_hooks_of_a_hot_reload, EACH_STORAGE) {
    kith_type_desc desc = *kith_type_info(world, Owned_id);
    const kith_hooks fresh = desc.hooks;
    const kith_entity entity = SPAWN(1, Owned_id);
    desc.hooks.drop = stale_drop;
    expect_eq(kith_register(world, &desc), Owned_id);
    kith_snapshot *snapshot = taken();
    desc.hooks = fresh;
    expect_eq(kith_register(world, &desc), Owned_id);
    expect_ok(kith_snapshot_restore(snapshot));
    kith_snapshot_free(snapshot);
    expect_eq(number_of(entity, Owned_id), 1);
}

RelationTest(snapshot, the_world_frees_those_that_are_left, EACH_STORAGE) {
    build_town();
    changes_of(query_from(&(kith_query_desc){{KITH_IN(Owned)}, .order_by_depth = ChildOf_id}));
    watch(ANY_ID);
    kith_snapshot *snapshots[] = {taken(), taken(), kith_snapshot_new(world), taken()};
    kith_snapshot_free(snapshots[1]);
    expect_eq(stats().bytes_reserved, heap.live_bytes);
    restart_world();
}

RelationTest(snapshot, freeing_one_gives_its_memory_back_and_allocates_nothing, EACH_STORAGE) {
    build_town();
    kith_snapshot_free(taken());
    const size_t bytes = heap.live_bytes;
    kith_snapshot *snapshot = taken();
    const size_t requests = heap.requests;
    kith_snapshot_free(snapshot);
    expect_eq(heap.requests, requests);
    expect_eq(heap.live_bytes, bytes);
}

/* The requests that a lap of the ring made in takes and restores. */
static size_t run_lap(kith_snapshot *const *ring, size_t length, kith_entity *drifter) {
    size_t requests = 0;
    for (size_t i = 0; i < length; i++) {
        size_t before = heap.requests;
        expect_ok(kith_snapshot_take(ring[i]));
        requests += heap.requests - before;
        expect_ok(kith_destroy(world, *drifter));
        SPAWN(1, Velocity_id);

        before = heap.requests;
        expect_ok(kith_snapshot_restore(ring[i]));
        requests += heap.requests - before;
        expect_ok(kith_destroy(world, *drifter));
        *drifter = SPAWN(i, Position_id, Owned_id, PAIR(ChildOf, kith_find(world, "hall")));
    }
    return requests;
}

RelationTest(snapshot, a_warm_ring_allocates_nothing, EACH_STORAGE | EACH_HEAP) {
    build_town();
    kith_entity drifter = SPAWN(0, Position_id, Owned_id);
    kith_snapshot *ring[4];
    for (size_t i = 0; i < COUNT_OF(ring); i++) ring[i] = kith_snapshot_new(world);
    expect(run_lap(ring, COUNT_OF(ring), &drifter) > 0);
    run_lap(ring, COUNT_OF(ring), &drifter);
    for (int lap = 0; lap < 3; lap++) expect_eq(run_lap(ring, COUNT_OF(ring), &drifter), 0);
}

RelationTest(snapshot, a_smaller_world_is_taken_in_the_same_memory, EACH_STORAGE) {
    build_town();
    kith_snapshot *snapshot = taken();
    expect_ok(kith_destroy(world, kith_find(world, "hall")));
    const size_t requests = heap.requests;
    expect_ok(kith_snapshot_take(snapshot));
    expect_eq(heap.requests, requests);
}
