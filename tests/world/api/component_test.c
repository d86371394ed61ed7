/* Adding, setting, reading and removing components. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

WorldTest(component, adding_copies_the_callers_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    Position position = {1, 2};
    begin_changes();
    expect_ok(kith_add(world, entity, Position_id, &position));
    position = (Position){0, 0};
    expect_ok(end_changes());
    expect_eq(KITH_GET(world, entity, Position)->x, 1);
    expect_eq(KITH_GET(world, entity, Position)->y, 2);
}

WorldTest(component, adding_null_gives_the_initial_value_or_zero, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    apply(kith_add(world, entity, Velocity_id, NULL));
    apply(kith_add(world, entity, Owned_id, NULL));
    expect_eq(memcmp(kith_get(world, entity, Velocity_id), &(Velocity){0}, sizeof(Velocity)), 0);
    expect_eq(number_of(entity, Owned_id), INITIAL_NUMBER);
}

WorldTest(component, adding_what_is_present_keeps_the_old_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Owned_id, Frozen_id);
    expect_error(APPLIED(kith_add(world, entity, Owned_id, NUMBER(2))), KITH_ERR_EXISTS, "kith_add",
                 LABEL(entity), "Owned", "kith_set");
    expect_error(APPLIED(kith_add(world, entity, Frozen_id, NULL)), KITH_ERR_EXISTS, "Frozen");
    expect_eq(number_of(entity, Owned_id), 1);
}

WorldTest(component, setting_adds_and_then_overwrites, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    for (int32_t number = 1; number <= 2; number++) {
        apply(kith_set(world, entity, Position_id, NUMBER(number)));
        apply(kith_set(world, entity, Owned_id, NUMBER(number)));
        expect_eq(number_of(entity, Position_id), number);
        expect_eq(number_of(entity, Owned_id), number);
        expect_eq(ledger.live, 1);
    }
}

WorldTest(component, setting_null_resets_the_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(7, Position_id, Owned_id);
    apply(kith_set(world, entity, Position_id, NULL));
    apply(kith_set(world, entity, Owned_id, NULL));
    expect_eq(number_of(entity, Position_id), 0);
    expect_eq(number_of(entity, Owned_id), INITIAL_NUMBER);
}

WorldTest(component, setting_a_value_to_itself_keeps_it, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(7, Position_id, Owned_id);
    apply(kith_set(world, entity, Position_id, kith_get(world, entity, Position_id)));
    apply(kith_set(world, entity, Owned_id, kith_get(world, entity, Owned_id)));
    expect_eq(number_of(entity, Position_id), 7);
    expect_eq(number_of(entity, Owned_id), 7);
}

WorldTest(component, removing_drops_one_value_and_keeps_the_others, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(7, Position_id, Owned_id, Wide_id);
    apply(kith_remove(world, entity, Owned_id));
    expect_eq(number_of(entity, Owned_id), ABSENT);
    expect_eq(ledger.drops, 1);
    expect_eq(number_of(entity, Position_id), 7);
    expect_eq(number_of(entity, Wide_id), 7);
}

WorldTest(component, removing_what_is_absent_is_an_error, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    expect_error(kith_remove(world, entity, Velocity_id), KITH_ERR_MISSING, "kith_remove",
                 LABEL(entity), "Velocity");
}

WorldTest(component, an_entity_outlives_its_last_component, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Position_id);
    apply(kith_remove(world, entity, Position_id));
    expect(kith_alive(world, entity));
    apply(kith_add(world, entity, Velocity_id, NUMBER(2)));
    expect_eq(number_of(entity, Velocity_id), 2);
}

WorldTest(component, a_tag_is_present_but_has_no_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    apply(kith_set(world, entity, Frozen_id, NULL));
    apply(kith_set(world, entity, Frozen_id, NULL));
    expect(kith_has(world, entity, Frozen_id));
    expect(kith_get(world, entity, Frozen_id) == NULL);
    expect(kith_get_mut(world, entity, Frozen_id) == NULL);

    apply(kith_remove(world, entity, Frozen_id));
    expect(!kith_has(world, entity, Frozen_id));
}

WorldTest(component, get_mut_writes_in_place_and_never_adds, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Position_id);
    begin_changes();
    KITH_GET_MUT(world, entity, Position)->x = 2;
    expect_eq(number_of(entity, Position_id), 2);
    expect(kith_get_mut(world, entity, Velocity_id) == NULL);
    expect_ok(end_changes());
    expect_eq(number_of(entity, Velocity_id), ABSENT);
}

WorldTest(component, ensure_adds_the_initial_value_once, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    begin_changes();
    Owned *value = kith_ensure(world, entity, Owned_id);
    expect_eq(number_in(value, Owned_id), INITIAL_NUMBER);
    value->number = 7;
    expect(kith_ensure(world, entity, Owned_id) == value);
    expect_ok(end_changes());

    expect_eq(number_of(entity, Owned_id), 7);
    expect(kith_ensure(world, entity, Owned_id) == kith_get(world, entity, Owned_id));
    expect_eq(ledger.inits, 1);
}

WorldTest(component, ensure_adds_a_tag_but_has_no_value_to_give, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    begin_changes();
    expect(kith_ensure(world, entity, Frozen_id) == NULL);
    expect_ok(end_changes());
    expect(kith_has(world, entity, Frozen_id));
}

WorldTest(component, a_value_may_lie_in_the_column_that_the_call_grows,
          EACH_STORAGE | EACH_TIMING | EACH_ALLOCATOR) {
    const kith_entity original = SPAWN(7, Position_id, Owned_id);
    for (int i = 0; i < 300; i++) {
        const kith_id id = i % 3 == 0 ? Position_id : Owned_id;
        const kith_entity entity = SPAWN(0, id == Owned_id ? Position_id : Owned_id);
        const void *value = kith_get(world, original, id);
        apply((i % 2 == 0 ? kith_add : kith_set)(world, entity, id, value));
        expect_eq(number_of(entity, id), 7);
    }
}

WorldTest(component, a_value_may_lie_in_the_row_that_the_call_moves, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(20, Position_id);
    for (size_t i = 0; i < 20; i++) {
        apply(kith_add(world, crowd[i], Health_id, &KITH_GET(world, crowd[i], Position)->x));
    }
    expect_numbered(crowd, 20, Health_id);
}

/* Common sizes are copied by code of their own. */
WorldTest(component, values_of_every_small_size_keep_all_their_bytes, EACH_STORAGE | EACH_TIMING) {
    unsigned char bytes[80];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(i + 1);
    for (size_t size = 1; size < sizeof bytes; size++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Bytes%zu", size);
        note("%s", name);
        const kith_id id = TYPE(.name = name, .size = size);
        const kith_entity *pair = SPAWN_CROWD(2, Position_id);
        apply(kith_add(world, pair[0], id, bytes));
        apply(kith_add(world, pair[1], id, bytes + 1));
        apply(kith_remove(world, pair[0], Position_id));
        expect_eq(memcmp(kith_get(world, pair[0], id), bytes, size), 0);
        apply(kith_remove(world, pair[0], id));
        expect_eq(memcmp(kith_get(world, pair[1], id), bytes + 1, size), 0);
    }
}

WorldTest(component, the_typed_shorthands_take_values_in_braces, ONCE) {
    typedef struct Mass {
        double grams;
    } Mass;
    const kith_id Mass_id = KITH_COMPONENT(world, Mass);
    const kith_id Asleep_id = KITH_TAG(world, Asleep);
    expect_text(kith_type_name(world, Asleep_id), "Asleep");
    expect_eq(kith_type_info(world, Mass_id)->align, _Alignof(Mass));

    const kith_entity entity = kith_create(world);
    expect_ok(KITH_ADD(world, entity, Mass, {.grams = 5}));
    expect_ok(KITH_SET(world, entity, Position, {1, 2}));
    expect_eq(KITH_GET(world, entity, Mass)->grams, 5);
    expect_eq(KITH_GET(world, entity, Position)->y, 2);
}
