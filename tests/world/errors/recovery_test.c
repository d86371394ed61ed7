/* What a failed allocation, or a burst of work, must not leave behind. */
#include "support/support.h"

WorldTest(recovery, a_world_can_be_cleared_after_a_cascade_ran_out_of_memory, ONCE) {
    for (size_t grants = 0; grants < 16; grants++) {
        const kith_id large = TYPE(.name = "Large", .size = 16384);
        const kith_entity target = kith_create(world);
        apply(kith_add(world, KITH_GLOBAL, kith_pair(large, target), NULL));
        SPAWN(1, Position_id, kith_pair(Frozen_id, target));

        heap_fail_after(grants, FAIL_ONCE);
        const kith_status status = kith_destroy(world, target);
        if (heap_recover()) expect_error(status, KITH_ERR_MEMORY, "kith_destroy");
        expect_eq(kith_world_clear(world), KITH_OK);
        expect_eq(stats().entities, 0);
        restart_world();
    }
}

WorldTest(recovery, two_sets_keep_their_order_when_the_queue_cannot_be_indexed, EACH_STORAGE) {
    const kith_entity entity = SPAWN(0, Health_id);
    const kith_entity other = SPAWN(0, Frozen_id);
    kith_defer_begin(world);
    expect_eq(kith_remove(world, other, Frozen_id), KITH_OK);
    heap_fail_after(0, FAIL_ONCE);
    expect_eq(kith_set(world, entity, Health_id, NUMBER(1)), KITH_OK);
    expect(heap_recover());
    expect_eq(kith_set(world, entity, Health_id, NUMBER(2)), KITH_OK);
    expect_eq(kith_defer_end(world), KITH_OK);
    expect_eq(number_of(entity, Health_id), 2);
}

WorldTest(recovery, a_queued_call_that_grows_each_frame_keeps_one_block, ONCE) {
    kith_query *all = QUERY({.id = Position_id});
    size_t first_bytes = 0;
    for (size_t frame = 0; frame < 50; frame++) {
        kith_defer_begin(world);
        expect_eq(
            kith_spawn_many(world, &(kith_value){.id = Position_id}, 1, 5000 + frame * 10, NULL),
            KITH_OK);
        expect_eq(kith_defer_end(world), KITH_OK);
        apply(kith_destroy_all(world, all));
        if (frame == 0) first_bytes = heap.live_bytes;
    }
    expect(heap.live_bytes < first_bytes * 3);
}

WorldTest(recovery, cloning_in_each_frame_comes_to_allocate_nothing, EACH_STORAGE) {
    const kith_entity prefab = SPAWN(1, Position_id, Velocity_id);
    apply(kith_set_parent(world, SPAWN(2, Health_id), prefab));
    size_t requests = 0;
    for (int frame = 0; frame < 300; frame++) {
        if (frame == 150) requests = heap.requests;
        apply(kith_destroy(world, kith_clone(world, prefab)));
        kith_gc_step(world, 0);
    }
    expect_eq(heap.requests, requests);
}

WorldTest(recovery, slices_free_the_order_of_a_query_that_is_no_longer_run, ONCE) {
    enum { CROWD = 20000 };
    kith_query *ordered = kith_query_new(
        world, &(kith_query_desc){.terms = {{.id = Health_id}}, .order_by_depth = KITH_CHILD_OF});
    expect_eq(kith_spawn_many(world, &(kith_value){.id = Health_id}, 1, CROWD, NULL), KITH_OK);
    apply(kith_destroy_all(world, ordered));
    for (int slice = 0; slice < 200; slice++) kith_gc_step(world, 0);
    expect(heap.live_bytes < (size_t)CROWD * 16);
}

/* Each link has a child already, so the check for a cycle has something below it to look at. */
WorldTest(recovery, a_deep_chain_of_branches_is_checked_for_cycles_at_each_link, EACH_STORAGE) {
    const kith_id under = TYPE(.name = "Under", .exclusive = true, .acyclic = true);
    const kith_entity top = kith_create(world);
    kith_entity link = top;
    for (int depth = 0; depth < 20000; depth++) {
        const kith_entity next = kith_create(world);
        SPAWN(0, kith_pair(under, next));
        apply(kith_add(world, next, kith_pair(under, link), NULL));
        link = next;
    }
    expect_error(kith_add(world, top, kith_pair(under, link), NULL), KITH_ERR_CYCLE, "Under");
}
