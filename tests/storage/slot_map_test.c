/* The pages and the chains by which sparse storage finds an entity. */
#include "world/view.h"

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

/* Entities that have each had all the tags, in whole pages, and of which only the first still has
 * them. So the chains of the others have nothing but empty cells. */
enum { CROWD = 400 };

static void tag_and_untag(const kith_entity *crowd, const kith_id *tags) {
    for (size_t i = 0; i < (size_t)CROWD * TAGS; i++)
        expect_ok(kith_add(world, crowd[i / TAGS], tags[i % TAGS], NULL));
    expect_ok(kith_world_validate(world));
    for (size_t i = TAGS; i < (size_t)CROWD * TAGS; i++)
        expect_ok(kith_remove(world, crowd[i / TAGS], tags[i % TAGS]));
}

static const kith_id *all_tags(void) {
    kith_id *tags = scratch(TAGS, sizeof *tags);
    for (size_t i = 0; i < TAGS; i++) tags[i] = nth_tag(i);
    return tags;
}

static bool has_a_chain(kith_entity entity) {
    return kithi_record_chain(kithi_record_of(&kithi_store_of(world)->entities, entity)) != 0;
}

WorldTest(slot_map, empty_cells_are_passed_over_and_die_with_their_entity, ONCE) {
    const kith_entity *crowd = spawn_bare(CROWD);
    const kith_id *tags = all_tags();
    for (size_t i = 2; i < CROWD / 2; i++) expect_ok(kith_set_parent(world, crowd[i], crowd[1]));
    tag_and_untag(crowd, tags);
    expect(has_a_chain(crowd[CROWD - 1]));
    expect_eq(kith_ids(world, crowd[CROWD - 1], NULL, 0), 0);
    expect_eq(kith_ids(world, crowd[2], NULL, 0), 1);
    expect_ok(kith_destroy(world, crowd[1]));
    expect_ok(kith_destroy_many(world, crowd + CROWD / 2, CROWD / 2));
    expect_eq(kith_entities(world, NULL, 0), 1);
}

WorldTest(slot_map, those_that_have_lost_their_parents_die_with_a_cascade, ONCE) {
    const kith_entity *crowd = spawn_bare(CROWD);
    const kith_id hangs = kith_register(
        world, &(kith_type_desc){.name = "Hangs", .on_target_destroyed = KITH_CLEANUP_DESTROY});
    for (size_t i = 2; i < CROWD; i++) expect_ok(kith_set_parent(world, crowd[i], crowd[0]));
    for (size_t i = 3; i < CROWD; i++) {
        expect_ok(kith_set_parent(world, crowd[i], KITH_NULL));
        expect_ok(kith_add(world, crowd[i], kith_pair(hangs, crowd[1]), NULL));
    }
    expect(has_a_chain(crowd[CROWD - 1]));
    expect_ok(kith_destroy(world, crowd[1]));
    expect_eq(kith_entities(world, NULL, 0), 2);
    expect_eq(kith_parent(world, crowd[2]), crowd[0]);
}

WorldTest(slot_map, a_page_that_is_collected_leaves_the_chains_that_it_begins, ONCE) {
    const kith_entity *crowd = spawn_bare(CROWD);
    const kith_id *tags = all_tags();
    tag_and_untag(crowd, tags);
    for (size_t i = TAGS; i-- > 0;) {
        expect(has_a_chain(crowd[1]));
        expect_ok(kith_remove(world, crowd[0], tags[i]));
        expect_ok(kith_gc(world));
        expect_ok(kith_world_validate(world));
    }
    expect(!has_a_chain(crowd[1]));
}

WorldTest(slot_map, a_restore_takes_the_empty_cells_of_the_entities_that_it_ends, ONCE) {
    const kith_id *tags = all_tags();
    const kith_entity *crowd = spawn_bare(CROWD / 2); /* the other half is beyond its slots */
    expect_ok(kith_destroy_many(world, crowd, CROWD / 2));
    kith_snapshot *snapshot = kith_snapshot_new(world);
    expect_ok(kith_snapshot_take(snapshot));
    for (size_t round = 0; round < 2; round++) {
        crowd = spawn_bare(CROWD);
        tag_and_untag(crowd, tags);
        expect_ok(kith_snapshot_restore(snapshot));
        expect_ok(kith_world_validate(world));
    }
    kith_snapshot_free(snapshot);
}

WorldTest(slot_map, a_stale_handle_does_not_remove_the_tag_of_its_slot, ONCE) {
    const kith_id tag = nth_tag(0);
    const kith_entity stale = kith_create(world);
    expect_ok(kith_destroy(world, stale));
    const kith_entity entity = kith_create(world);
    expect_eq(kith_entity_slot(entity), kith_entity_slot(stale));
    expect_ok(kith_add(world, entity, tag, NULL));
    expect_error(kith_remove(world, stale, tag), KITH_ERR_DEAD, "kith_remove");
    expect(kith_has(world, entity, tag));
}
