/* The listings, and kith_describe(). */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

WorldTest(listing, entities_are_listed_by_slot_with_the_disabled_ones, EACH_STORAGE) {
    const kith_entity first = SPAWN(1, Velocity_id);
    const kith_entity victim = kith_create(world);
    const kith_entity disabled = SPAWN(2, Position_id, KITH_DISABLED);
    const kith_entity bare = kith_create(world);
    expect_ok(kith_destroy(world, victim));

    kith_entity listed[4] = {0};
    expect_eq(kith_entities(world, listed, 4), 3);
    expect_eq(memcmp(listed, LIST_OF(kith_entity, first, disabled, bare), sizeof listed), 0);
}

WorldTest(listing, ids_are_listed_in_ascending_order_whatever_their_storage, EACH_STORAGE) {
    const kith_entity entity =
        SPAWN(1, KITH_PREFAB, Frozen_id, Position_id, Health_id, Velocity_id);
    const kith_id expected[6] = {Position_id, Velocity_id, Health_id, Frozen_id, KITH_PREFAB};
    kith_id listed[6] = {0};
    expect_eq(kith_ids(world, entity, listed, 6), 5);
    expect_eq(memcmp(listed, expected, sizeof listed), 0);
}

WorldTest(listing, types_are_listed_by_id_without_the_built_in_ones, ONCE) {
    const kith_id high = TYPE(.name = "High", .id = KITH_TYPE_ID(500));
    const kith_id low = TYPE(.name = "Low");
    kith_id listed[STANDARD_TYPES + 2];
    expect_eq(kith_types(world, listed, COUNT_OF(listed)), COUNT_OF(listed));
    expect_eq(listed[0], Position_id);
    expect_eq(listed[STANDARD_TYPES], low);
    expect_eq(listed[STANDARD_TYPES + 1], high);
}

WorldTest(listing, a_short_buffer_gets_the_first_items_and_the_whole_count, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(4, Health_id, Velocity_id, Position_id);
    uint64_t listed[3] = {0};
    expect_eq(kith_entities(world, listed, 2), 4);
    expect(listed[0] == crowd[0] && listed[1] == crowd[1] && listed[2] == 0);
    expect_eq(kith_ids(world, crowd[0], listed, 2), 3);
    expect(listed[0] == Position_id && listed[1] == Velocity_id && listed[2] == 0);
    expect_eq(kith_types(world, listed, 2), STANDARD_TYPES);
    expect_eq(listed[2], 0);
}

WorldTest(listing, a_null_buffer_with_a_capacity_is_an_error, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    expect_refusal(kith_entities(world, NULL, 1), KITH_ERR_ARGUMENT, "kith_entities");
    expect_refusal(kith_ids(world, entity, NULL, 1), KITH_ERR_ARGUMENT, "kith_ids");
    expect_refusal(kith_types(world, NULL, 1), KITH_ERR_ARGUMENT, "kith_types");
    expect_refusal(kith_describe(world, entity, NULL, 1), KITH_ERR_ARGUMENT, "kith_describe");
}

WorldTest(listing, a_description_is_the_handle_and_the_names_of_the_ids, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Frozen_id, Position_id);
    char expected[64];
    char text[64];
    (void)snprintf(expected, sizeof expected, "%s [Position, Frozen]", LABEL(entity));
    expect_eq(kith_describe(world, entity, text, sizeof text), strlen(expected));
    expect_text(text, expected);
}

WorldTest(listing, a_description_is_cut_as_snprintf_cuts, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id, Velocity_id);
    char whole[64];
    const size_t length = kith_describe(world, entity, whole, sizeof whole);
    expect_eq(kith_describe(world, entity, NULL, 0), length);
    for (size_t capacity = 1; capacity <= length + 1; capacity++) {
        char *text = memset(scratch(capacity, 1), '?', capacity);
        expect_eq(kith_describe(world, entity, text, capacity), length);
        expect_eq(text[capacity - 1], '\0');
        expect_eq(memcmp(text, whole, capacity - 1), 0);
    }
}

WorldTest(listing, a_dead_entity_has_no_ids_and_no_description, ONCE) {
    const kith_entity nobodies[] = {dead_entity(), KITH_NULL};
    for (size_t i = 0; i < COUNT_OF(nobodies); i++) {
        char text[] = "stale";
        expect_eq(kith_ids(world, nobodies[i], NULL, 0), 0);
        expect_eq(kith_describe(world, nobodies[i], text, sizeof text), 0);
        expect_text(text, "");
    }
}
