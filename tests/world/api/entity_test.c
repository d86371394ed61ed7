/* Making and destroying entities one at a time, and KITH_GLOBAL. */
#include "support/support.h"

WorldTest(entity, a_created_entity_is_alive_and_has_nothing, EACH_TIMING) {
    begin_changes();
    const kith_entity created = kith_create(world);
    const kith_entity spawned = kith_spawn(world, NULL, 0);
    expect_ok(end_changes());

    expect(created != spawned);
    expect(kith_alive(world, created) && kith_alive(world, spawned));
    expect_eq(kith_ids(world, created, NULL, 0), 0);
    expect_eq(kith_ids(world, spawned, NULL, 0), 0);
}

WorldTest(entity, a_spawn_takes_its_values_in_any_order, EACH_STORAGE | EACH_TIMING) {
    const kith_value values[] = {KITH_VALUE(Owned, {.number = 3}),
                                 {.id = Frozen_id},
                                 KITH_VALUE(Position, {1, 2}),
                                 {.id = Wide_id},
                                 {.id = Health_id}};
    begin_changes();
    const kith_entity entity = kith_spawn(world, values, COUNT_OF(values));
    expect_ok(end_changes());

    expect_eq(KITH_GET(world, entity, Position)->y, 2);
    expect_eq(number_of(entity, Owned_id), 3);
    expect_eq(number_of(entity, Wide_id), INITIAL_NUMBER);
    expect_eq(number_of(entity, Health_id), 0);
    expect(kith_has(world, entity, Frozen_id));
}

WorldTest(entity, a_spawn_goes_straight_to_its_table, ONCE) {
    const size_t tables = stats().tables;
    SPAWN(1, Position_id, Velocity_id, Owned_id);
    expect_eq(stats().tables, tables + 1);
    expect_eq(ledger.moves, 0);

    SPAWN(2, Owned_id, Position_id, Velocity_id);
    expect_eq(stats().tables, tables + 1);
}

WorldTest(entity, a_spawn_may_have_hundreds_of_ids, EACH_STORAGE | EACH_TIMING) {
    enum { COUNT = 300 };
    const kith_id *tags = register_tags(COUNT);
    kith_value values[COUNT];
    for (size_t i = 0; i < COUNT; i++) values[i] = (kith_value){.id = tags[COUNT - 1 - i]};
    kith_entity entity = KITH_NULL;
    apply(failure_if(!(entity = kith_spawn(world, values, COUNT))));

    apply(kith_remove(world, entity, tags[COUNT / 2]));
    for (size_t i = 0; i < COUNT; i++) expect_eq(kith_has(world, entity, tags[i]), i != COUNT / 2);
}

WorldTest(entity, a_spawn_with_an_id_twice_makes_nothing, EACH_STORAGE | EACH_TIMING) {
    const kith_value values[] = {{.id = Owned_id}, {.id = Position_id}, {.id = Owned_id}};
    expect_error(APPLIED(failure_if(!kith_spawn(world, values, COUNT_OF(values)))), KITH_ERR_EXISTS,
                 "kith_spawn", "Owned");
    expect_eq(stats().entities, 0);
    expect_eq(ledger.live, 0);
}

WorldTest(entity, a_spawn_with_a_bad_value_makes_nothing, EACH_STORAGE) {
    kith_value values[] = {{.id = Owned_id}, {.id = KITH_NULL}};
    expect_refusal(kith_spawn(world, values, 2), KITH_ERR_ARGUMENT, "kith_spawn");
    values[1].id = UNREGISTERED;
    expect_refusal(kith_spawn(world, values, 2), KITH_ERR_TYPE, "kith_spawn");
    expect_refusal(kith_spawn(world, NULL, 2), KITH_ERR_ARGUMENT, "kith_spawn");
    expect_eq(stats().entities, 0);
    expect_eq(ledger.live, 0);
}

WorldTest(entity, a_spawn_may_copy_from_the_table_that_it_grows,
          EACH_STORAGE | EACH_TIMING | EACH_HEAP) {
    kith_entity latest = SPAWN(7, Position_id, Owned_id);
    for (int i = 0; i < 300; i++) {
        const kith_value values[] = {
            {.id = Position_id, .data = kith_get(world, latest, Position_id)},
            {.id = Owned_id, .data = kith_get(world, latest, Owned_id)},
        };
        apply(failure_if(!(latest = kith_spawn(world, values, COUNT_OF(values)))));
        expect_eq(number_of(latest, Position_id), 7);
        expect_eq(number_of(latest, Owned_id), 7);
    }
}

WorldTest(entity, destroying_drops_its_values_and_spares_its_neighbours,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity victim = SPAWN(9, Position_id, Owned_id, Frozen_id);
    const kith_entity *crowd = SPAWN_CROWD(3, Position_id, Owned_id, Frozen_id);
    apply(kith_destroy(world, victim));

    expect(!kith_alive(world, victim));
    expect_eq(ledger.drops, 1);
    expect_numbered(crowd, 3, Position_id);
    expect_numbered(crowd, 3, Owned_id);
}

WorldTest(entity, the_heir_of_a_slot_inherits_nothing, EACH_STORAGE | EACH_TIMING) {
    const kith_entity victim = SPAWN(1, Position_id, Velocity_id, Frozen_id, KITH_DISABLED);
    apply(kith_destroy(world, victim));
    const kith_entity heir = kith_create(world);
    expect_eq(kith_ids(world, heir, NULL, 0), 0);
    expect_matches(EVERYTHING(), heir);
}

WorldTest(entity, the_global_entity_holds_singletons, EACH_STORAGE | EACH_TIMING) {
    expect(kith_alive(world, KITH_GLOBAL));
    apply(kith_add(world, KITH_GLOBAL, Position_id, NUMBER(1)));
    apply(kith_set(world, KITH_GLOBAL, Owned_id, NUMBER(2)));
    expect_eq(number_of(KITH_GLOBAL, Position_id), 1);

    apply(kith_remove(world, KITH_GLOBAL, Position_id));
    expect_eq(number_of(KITH_GLOBAL, Position_id), ABSENT);
    expect_eq(number_of(KITH_GLOBAL, Owned_id), 2);
    expect_eq(stats().entities, 0);
}

WorldTest(entity, the_global_entity_cannot_be_destroyed, EACH_TIMING) {
    expect_error(APPLIED(kith_destroy(world, KITH_GLOBAL)), KITH_ERR_ARGUMENT, "kith_destroy");
    expect(kith_alive(world, KITH_GLOBAL));
}
