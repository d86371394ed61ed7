/* The inline look-ups answer as kith_get() and kith_has() do. */
#include "support/support.h"

static void expect_the_same(const kith_lookup *lookup, kith_entity entity, kith_id id) {
    expect_eq(kith_lookup_has(lookup, entity), kith_has(world, entity, id));
    expect(kith_lookup_get(lookup, entity) == kith_get(world, entity, id));
}

WorldTest(lookup, one_that_is_kept_follows_every_change, EACH_STORAGE) {
    enum { COUNT = 1500 };
    const kith_lookup positions = kith_lookup_of(world, Position_id);
    const kith_lookup frozen = kith_lookup_of(world, Frozen_id);
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id);
    for (size_t i = 0; i < COUNT; i++) {
        if (i % 100 == 0) expect_ok(kith_add(world, crowd[i], Frozen_id, NULL));
        if (i % 3 == 0) expect_ok(kith_remove(world, crowd[i], Position_id));
        if (i % 5 == 1) expect_ok(kith_destroy(world, crowd[i]));
    }
    SPAWN_CROWD(100, Position_id, Frozen_id); /* in the slots of some of the dead */
    expect_ok(kith_gc(world));
    for (size_t i = 0; i < COUNT; i++) {
        expect_the_same(&positions, crowd[i], Position_id);
        expect_the_same(&frozen, crowd[i], Frozen_id);
    }
    expect_eq(number_in(kith_lookup_get(&positions, crowd[2]), Position_id), 2);
}

WorldTest(lookup, it_tells_many_types_of_one_entity_apart, EACH_STORAGE) {
    enum { COUNT = 300 };
    const kith_id *tags = register_tags(COUNT);
    const kith_entity entity = kith_create(world);
    for (size_t i = 0; i < COUNT; i++) {
        if (i % 11) expect_ok(kith_add(world, entity, tags[i], NULL));
    }
    for (size_t i = 0; i < COUNT; i++) {
        const kith_lookup lookup = kith_lookup_of(world, tags[i]);
        expect_eq(kith_lookup_has(&lookup, entity), i % 11 != 0);
        expect_the_same(&lookup, entity, tags[i]);
    }
}

WorldTest(lookup, a_number_that_is_no_living_entity_has_nothing, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    expect_ok(kith_add(world, KITH_GLOBAL, Position_id, NULL));
    const kith_lookup positions = kith_lookup_of(world, Position_id);
    const kith_entity dead = dead_entity();
    const kith_entity numbers[] = {KITH_NULL,          dead,      dead + KITH_GLOBAL,
                                   entity + 1000000,   KITH_ANY,  UINT64_MAX,
                                   entity | Health_id, Health_id, kith_entity_slot(entity)};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        expect(!kith_lookup_has(&positions, numbers[i]) &&
               !kith_lookup_get(&positions, numbers[i]));
}

WorldTest(lookup, one_that_has_failed_finds_nothing, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_lookup lookup;
    expect_refusal((lookup = kith_lookup_of(world, UNREGISTERED)).id, KITH_ERR_TYPE, "");
    expect(!kith_lookup_has(&lookup, entity) && !kith_lookup_get(&lookup, entity));
    expect(!kith_lookup_has(NULL, entity) && !kith_lookup_get(NULL, entity));
}
