/* The typed shorthands that stand for more than a cast. tests/cpp has their C++ forms. */
#include "support/support.h"

WorldTest(shorthand, spawn_takes_values_and_bare_ids_and_evaluates_each_once, EACH_STORAGE) {
    int32_t next = 5;
    const kith_entity entity = KITH_SPAWN(world, KITH_VALUE(Position, {next++, 2}),
                                          KITH_INITIAL(Frozen_id), KITH_INITIAL(Owned_id));
    expect_eq(next, 6);
    expect_eq(number_of(entity, Position_id), 5);
    expect_eq(number_of(entity, Owned_id), INITIAL_NUMBER);
    expect_eq(kith_ids(world, entity, NULL, 0), 3);
}

WorldTest(shorthand, ensure_and_the_getter_of_a_pair_give_values_to_write, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    KITH_ENSURE(world, entity, Health)->points = 3;
    expect_ok(KITH_ADD_PAIR(world, entity, Health, entity, {4}));
    KITH_GET_PAIR_MUT(world, entity, Health, entity)->points++;
    expect_eq(number_of(entity, Health_id), 3);
    expect_eq(number_of(entity, kith_pair(Health_id, entity)), 5);
}

WorldTest(shorthand, terms_reach_a_parent_a_singleton_and_what_may_be_absent, EACH_STORAGE) {
    const kith_entity parent = SPAWN(1, Position_id);
    const kith_entity child = SPAWN(2, Position_id, kith_pair(KITH_CHILD_OF, parent));
    expect_ok(KITH_ADD(world, KITH_GLOBAL, Health, {3}));
    kith_iter it;
    start_loop(&it, KITH_QUERY(world, KITH_VIA_MUT(Position, KITH_CHILD_OF), KITH_MAYBE(Velocity),
                               KITH_FROM(Position, child), KITH_FROM_MUT(Health, KITH_GLOBAL),
                               KITH_VIA(Position, KITH_CHILD_OF)));
    expect_eq(it.entities[0], child);
    expect_eq(KITH_SINGLE_MUT(&it, Position, 0)->x, 1);
    expect(KITH_COLUMN(&it, Velocity, 1) == NULL);
    expect_eq(KITH_SINGLE(&it, Position, 2)->x, 2);
    expect_refusal(KITH_SINGLE_MUT(&it, Position, 2), KITH_ERR_TYPE, "only reads");
    expect_eq(KITH_SINGLE_MUT(&it, Health, 3)->points, 3);
    expect_refusal(KITH_SINGLE_MUT(&it, Position, 4), KITH_ERR_TYPE, "only reads");
    expect(!kith_next(&it));
}

typedef struct Dozen {
    bool a;
    int8_t b;
    int16_t c;
    int32_t d;
    int64_t e;
    uint8_t f;
    uint16_t g;
    uint32_t h;
    uint64_t i;
    const float j;
    double k;
    const char l[3];
    kith_entity m;
} Dozen;

WorldTest(shorthand, fields_describes_each_with_its_kind, ONCE) {
    const kith_type_desc *info = kith_type_info(
        world,
        KITH_COMPONENT_WITH(world, Dozen,
                            KITH_MEMBERS(KITH_FIELDS(Dozen, a, b, c, d, e, f, g, h, i, j, k, l),
                                         KITH_MEMBER_AS(Dozen, m, KITH_ENTITY))));
    expect_eq(info->member_count, 13);
    for (size_t i = 0; i < info->member_count; i++) {
        expect_eq(info->members[i].name[0], 'a' + i);
        expect_eq(info->members[i].kind, KITH_BOOL + i);
    }
    expect_eq(info->members[11].offset, offsetof(Dozen, l));
    expect_eq(info->members[11].count, 3);
}
