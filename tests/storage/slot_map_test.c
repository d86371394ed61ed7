/* The pages and the chains by which sparse storage finds an entity. */
#include "support/support.h"

enum { TAGS = 6 };

static kith_entity *spawn_bare(size_t count) {
    kith_entity *crowd = scratch(count, sizeof *crowd);
    expect_ok(kith_spawn_many(world, NULL, 0, count, crowd));
    return crowd;
}

static kith_id nth_tag(size_t ordinal) {
    const char name[] = {'T', (char)('a' + ordinal), 0};
    return sparse_tag(name);
}

WorldTest(slot_map, scattered_entities_take_little_memory, ONCE) {
    enum { COUNT = 100000, STRIDE = 1000 };
    const kith_entity *crowd = spawn_bare(COUNT);
    const kith_id tag = nth_tag(0);
    const size_t before = heap.live_bytes;
    for (size_t i = 0; i < COUNT; i += STRIDE) expect_ok(kith_add(world, crowd[i], tag, NULL));
    expect(heap.live_bytes - before < (size_t)COUNT / STRIDE * 200);
    for (size_t i = 0; i < COUNT; i++) expect_eq(kith_has(world, crowd[i], tag), i % STRIDE == 0);
}

WorldTest(slot_map, a_tag_that_wanders_keeps_its_small_page, ONCE) {
    const kith_entity *crowd = spawn_bare(500);
    const kith_id tag = nth_tag(0);
    size_t requests = 0;
    for (size_t i = 0; i < 500; i++) {
        expect_ok(kith_add(world, crowd[i], tag, NULL));
        expect_ok(kith_remove(world, crowd[i], tag));
        if (i == 0) requests = heap.requests;
    }
    expect_eq(heap.requests, requests);
}

WorldTest(slot_map, slots_that_want_the_same_cell_are_told_apart, EACH_TIMING) {
    enum { COUNT = 500 };
    const kith_entity *crowd = spawn_bare(COUNT);
    for (size_t stride = 8, ordinal = 0; stride < COUNT; stride *= 2) {
        const kith_id tag = nth_tag(ordinal++);
        begin_changes();
        for (size_t i = 0; i < COUNT; i += stride) expect_ok(kith_add(world, crowd[i], tag, NULL));
        expect_ok(end_changes());
        for (size_t i = 0; i < COUNT; i++)
            expect_eq(kith_has(world, crowd[i], tag), i % stride == 0);
    }
}

WorldTest(slot_map, tags_come_and_go_in_any_order_while_their_pages_are_collected, ONCE) {
    const kith_entity entity = kith_create(world);
    kith_id tags[TAGS];
    for (size_t i = 0; i < TAGS; i++) tags[i] = nth_tag(i);
    bool has[TAGS] = {0};
    size_t count = 0;
    for (uint32_t turn = 0, dice = 1; turn < 2000; turn++) {
        dice = dice * 1664525U + 1013904223U;
        const size_t i = (dice >> 16) % TAGS;
        expect_ok(has[i] ? kith_remove(world, entity, tags[i])
                         : kith_add(world, entity, tags[i], NULL));
        has[i] = !has[i];
        count = has[i] ? count + 1 : count - 1;
        if (turn % 7 == 0) expect_ok(kith_gc(world));
        expect_eq(kith_ids(world, entity, NULL, 0), count);
        expect_ok(kith_world_validate(world));
    }
    expect_ok(kith_destroy(world, entity));
}
