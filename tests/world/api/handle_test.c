/* Handles: their parts, and that a stale one stays dead. */
#include "support/support.h"

WorldTest(handle, a_pair_comes_apart_into_its_type_and_target, ONCE) {
    const kith_entity target = kith_create(world);
    const kith_id pair = kith_pair(Position_id, target);
    expect_eq(pair, KITH_PAIR(Position_id, target));
    expect_eq(kith_id_type(pair), Position_id);
    expect_eq(kith_id_target(pair), target);
    expect_eq(kith_id_type(Position_id), Position_id);
    expect_eq(kith_id_target(Position_id), KITH_NULL);
}

WorldTest(handle, a_pair_of_null_or_swapped_parts_is_the_bad_pair, ONCE) {
    const kith_entity entity = kith_create(world);
    expect_eq(kith_pair(KITH_NULL, entity), KITH_BAD_PAIR);
    expect_eq(kith_pair(Position_id, KITH_NULL), KITH_BAD_PAIR);
    expect_eq(kith_pair(entity, Position_id), KITH_BAD_PAIR);
    expect_eq(kith_pair(Position_id, Velocity_id), KITH_BAD_PAIR);
    expect_eq(kith_pair(Position_id, kith_entity_slot(entity)), KITH_BAD_PAIR);
}

WorldTest(handle, a_living_entity_is_found_by_its_slot, ONCE) {
    const kith_entity *crowd = SPAWN_CROWD(100, Position_id);
    for (size_t i = 0; i < 100; i++) {
        expect_eq(kith_entity_in_slot(world, kith_entity_slot(crowd[i])), crowd[i]);
    }
}

WorldTest(handle, a_free_or_unused_slot_holds_no_entity, ONCE) {
    expect_eq(kith_entity_in_slot(world, kith_entity_slot(dead_entity())), KITH_NULL);
    expect_eq(kith_entity_in_slot(world, 1000), KITH_NULL);
    expect_eq(kith_entity_in_slot(world, UINT32_MAX), KITH_NULL);
}

WorldTest(handle, any_number_may_be_asked_whether_it_is_alive, ONCE) {
    const kith_entity entity = kith_create(world);
    const kith_entity dead = dead_entity();
    const uint64_t generation = KITH_GLOBAL;
    const uint64_t numbers[] = {
        KITH_NULL,     kith_entity_slot(entity), entity + generation, dead + generation,
        entity + 1000, Position_id | entity,     Position_id,         KITH_ANY,
        UINT64_MAX,
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        note("number %zu", i);
        expect(!kith_alive(world, numbers[i]));
    }
    expect(kith_alive(world, entity));
}

WorldTest(handle, a_stale_handle_does_not_reach_the_heir_of_its_slot, EACH_STORAGE | EACH_TIMING) {
    const kith_entity stale = SPAWN(1, Position_id);
    apply(kith_destroy(world, stale));
    const kith_entity heir = SPAWN(2, Position_id);
    expect_eq(kith_entity_slot(heir), kith_entity_slot(stale));

    expect_eq(number_of(stale, Position_id), ABSENT);
    expect_error(APPLIED(kith_set(world, stale, Position_id, NUMBER(3))), KITH_ERR_DEAD,
                 "kith_set");
    expect_error(APPLIED(kith_destroy(world, stale)), KITH_ERR_DEAD, "kith_destroy");
    expect_eq(number_of(heir, Position_id), 2);
}

/* A slot has a million generations, so this wears one out and most of the next. */
WorldTest(handle, no_handle_comes_back_however_often_a_slot_is_reused, EACH_TIMING) {
    const kith_entity first = dead_entity();
    kith_entity previous = first;
    for (int i = 0; i < 2000000; i++) {
        begin_changes();
        const kith_entity entity = kith_create(world);
        end_changes();
        const bool same_slot = kith_entity_slot(entity) == kith_entity_slot(previous);
        expect(same_slot ? entity > previous
                         : kith_entity_slot(entity) > kith_entity_slot(previous));
        expect(entity < KITH_ANY_OBJECT && !kith_alive(world, first));
        expect(kith_destroy(world, entity) == KITH_OK);
        previous = entity;
    }
    expect_eq(kith_entity_slot(previous), kith_entity_slot(first) + 1);
    expect_eq(kith_entity_in_slot(world, kith_entity_slot(first)), KITH_NULL);
}
