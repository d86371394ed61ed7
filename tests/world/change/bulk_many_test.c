/* The `_many` calls, which take or give an array of entities. */
#include "support/support.h"

WorldTest(bulk_many, a_stride_gives_each_entity_its_own_value, EACH_STORAGE | EACH_TIMING) {
    enum { COUNT = 100 };
    struct {
        Owned owned;
        Position position;
    } records[COUNT] = {0};
    Health healths[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        records[i].owned.number = records[i].position.x = healths[i].points = i;
    }
    const kith_value values[] = {{Owned_id, &records[0].owned, sizeof *records},
                                 {Position_id, &records[0].position, sizeof *records},
                                 {Health_id, healths, sizeof *healths}};
    kith_entity crowd[COUNT];
    begin_changes();
    expect_ok(kith_spawn_many(world, values, COUNT_OF(values), COUNT, crowd));
    records[1] = records[0];
    expect_ok(end_changes());

    for (size_t i = 0; i < COUNT_OF(values); i++) expect_numbered(crowd, COUNT, values[i].id);
}

WorldTest(bulk_many, without_a_stride_all_get_the_same_value, EACH_STORAGE | EACH_TIMING) {
    const kith_value values[] = {KITH_VALUE(Velocity, {1, 2, 3}),
                                 KITH_VALUE(Owned, {.number = 4}),
                                 {.id = Wide_id},
                                 {.id = Health_id},
                                 {.id = Frozen_id}};
    kith_entity crowd[37];
    apply(kith_spawn_many(world, values, COUNT_OF(values), COUNT_OF(crowd), crowd));
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        expect_eq(KITH_GET(world, crowd[i], Velocity)->z, 3);
        expect_eq(number_of(crowd[i], Owned_id), 4);
        expect_eq(number_of(crowd[i], Wide_id), INITIAL_NUMBER);
        expect_eq(number_of(crowd[i], Health_id), 0);
        expect(kith_has(world, crowd[i], Frozen_id));
    }
}

WorldTest(bulk_many, a_spawn_needs_neither_values_nor_room_for_handles, EACH_TIMING) {
    apply(kith_spawn_many(world, NULL, 0, 10, NULL));
    expect_eq(matches_of(EVERYTHING()).count, 10);
}

WorldTest(bulk_many, a_spawn_may_copy_the_whole_column_that_it_grows,
          EACH_STORAGE | EACH_TIMING | EACH_ALLOCATOR) {
    enum { COUNT = 5000 };
    const kith_entity first = SPAWN_CROWD(COUNT, Position_id, Owned_id)[0];
    const kith_value values[] = {
        {Position_id, kith_get(world, first, Position_id), sizeof(Position)},
        {Owned_id, kith_get(world, first, Owned_id), sizeof(Owned)},
    };
    kith_entity *copies = scratch(COUNT, sizeof *copies);
    apply(kith_spawn_many(world, values, COUNT_OF(values), COUNT, copies));
    expect_numbered(copies, COUNT, Position_id);
    expect_numbered(copies, COUNT, Owned_id);
}

WorldTest(bulk_many, a_bad_spawn_makes_nothing, EACH_STORAGE | EACH_TIMING) {
    const kith_value twice[] = {{.id = Owned_id}, {.id = Owned_id}};
    const kith_value overlapping = {Position_id, NUMBER(1), sizeof(Position) - 1};
    expect_error(APPLIED(kith_spawn_many(world, twice, 2, 5, NULL)), KITH_ERR_EXISTS,
                 "kith_spawn_many", "Owned");
    expect_error(APPLIED(kith_spawn_many(world, &overlapping, 1, 5, NULL)), KITH_ERR_ARGUMENT,
                 "Position");
    expect_error(APPLIED(kith_spawn_many(world, NULL, 1, 5, NULL)), KITH_ERR_ARGUMENT, "");
    expect_eq(stats().entities, 0);
}

WorldTest(bulk_many, more_entities_than_a_world_can_hold_is_past_the_limit, EACH_TIMING) {
    expect_error(APPLIED(kith_spawn_many(world, NULL, 0, (size_t)1 << 28, NULL)), KITH_ERR_LIMIT,
                 "kith_spawn_many");
    expect_error(APPLIED(kith_spawn_many(world, NULL, 0, SIZE_MAX, NULL)), KITH_ERR_LIMIT, "");
}

WorldTest(bulk_many, no_entities_is_nothing_to_do, EACH_STORAGE | EACH_TIMING) {
    apply(kith_spawn_many(world, &(kith_value){Owned_id, NUMBER(1), 0}, 1, 0, NULL));
    apply(kith_destroy_many(world, NULL, 0));
    expect_ok(kith_get_many(world, NULL, 0, Position_id, NULL));
    expect_eq(stats().entities, 0);
}

WorldTest(bulk_many, a_destroy_accepts_repeats, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(4, Position_id, Owned_id);
    const kith_entity victims[] = {crowd[3], crowd[2], crowd[3], SPAWN(9, Wide_id), crowd[2]};
    apply(kith_destroy_many(world, victims, COUNT_OF(victims)));
    expect_matches(EVERYTHING(), crowd[0], crowd[1]);
    expect_numbered(crowd, 2, Owned_id);
    expect_eq(ledger.drops, 3);
}

WorldTest(bulk_many, one_bad_entry_saves_all_the_others, EACH_STORAGE | EACH_TIMING) {
    kith_entity victims[] = {SPAWN(1, Owned_id), KITH_GLOBAL};
    expect_error(APPLIED(kith_destroy_many(world, victims, 2)), KITH_ERR_ARGUMENT, "");
    victims[1] = dead_entity();
    expect_error(APPLIED(kith_destroy_many(world, victims, 2)), KITH_ERR_DEAD, "kith_destroy_many",
                 LABEL(victims[1]));
    expect_error(APPLIED(kith_destroy_many(world, NULL, 2)), KITH_ERR_ARGUMENT, "");
    expect_eq(number_of(victims[0], Owned_id), 1);
}

WorldTest(bulk_many, the_victims_may_be_the_worlds_own_array, EACH_STORAGE | EACH_TIMING) {
    SPAWN_CROWD(100, Owned_id);
    kith_iter it;
    start_loop(&it, QUERY(KITH_HAS(Owned)));
    const kith_entity *victims = it.entities;
    const size_t count = it.count;
    kith_iter_stop(&it);

    apply(kith_destroy_many(world, victims, count));
    expect_eq(stats().entities, 100 - count);
    expect_eq(ledger.drops, count);
}

WorldTest(bulk_many, get_many_gives_what_get_gives, EACH_STORAGE) {
    enum { COUNT = 100 };
    kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id, Frozen_id);
    expect_ok(kith_add(world, KITH_GLOBAL, Position_id, NULL));
    crowd[10] = SPAWN(1, Position_id, Velocity_id);
    crowd[20] = SPAWN(2, Velocity_id);
    crowd[30] = dead_entity();
    crowd[40] = KITH_NULL;
    crowd[50] = KITH_GLOBAL;
    crowd[60] = KITH_GLOBAL + 1000000;

    const void *values[COUNT];
    for (const kith_id *id = LIST_OF(kith_id, Position_id, Velocity_id, Frozen_id); *id; id++) {
        expect_ok(kith_get_many(world, crowd, COUNT, *id, values));
        for (size_t i = 0; i < COUNT; i++) expect(values[i] == kith_get(world, crowd[i], *id));
    }
}

WorldTest(bulk_many, get_many_checks_its_arguments, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    const void *value = NULL;
    expect_error(kith_get_many(world, NULL, 1, Position_id, &value), KITH_ERR_ARGUMENT, "");
    expect_error(kith_get_many(world, &entity, 1, Position_id, NULL), KITH_ERR_ARGUMENT, "");
    expect_error(kith_get_many(world, &entity, 1, UNREGISTERED, &value), KITH_ERR_TYPE,
                 "kith_get_many");
}
