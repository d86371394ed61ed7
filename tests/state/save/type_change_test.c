/* A save from an earlier build of a game, which had other types, or other rules for them. */
#include "state/rig/rig.h"

/* Registers "Bond", which is what changes. */
#define BOND(...) TYPE(.name = "Bond", __VA_ARGS__)

static void expect_refused(Bytes save) {
    SPAWN(1, Position_id, Owned_id);
    const Portrait before = portrait();
    expect_error(load(save), KITH_ERR_TYPE, "kith_load", "Bond");
    expect_portrait(before);
    restart_world();
}

/* Two entities, with these pairs or plain components between them. */
typedef enum Ties { PLAIN, ONE_PAIR, TWO_TARGETS, RING, FROM_GLOBAL } Ties;

static Bytes save_with(kith_id bond, Ties ties) {
    const kith_entity *ends = SPAWN_CROWD(2, Owned_id);
    const kith_entity source = ties == FROM_GLOBAL ? KITH_GLOBAL : ends[0];
    expect_ok(kith_add(world, source, ties == PLAIN ? bond : KITH_PAIR(bond, ends[1]), NULL));
    if (ties == TWO_TARGETS) expect_ok(kith_add(world, source, KITH_PAIR(bond, source), NULL));
    if (ties == RING) expect_ok(kith_add(world, ends[1], KITH_PAIR(bond, source), NULL));
    return saved_before_restart();
}

WorldTest(type_change, a_type_in_use_that_the_world_lacks_is_named, EACH_STORAGE) {
    expect_refused(save_with(BOND(.size = 4), PLAIN));
    expect_refused(save_with(BOND(.size = 0), PLAIN));
    expect_refused(save_with(BOND(.size = 0), ONE_PAIR));
}

WorldTest(type_change, a_type_that_was_not_in_use_may_be_gone, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Health_id, BOND(.size = 4));
    expect_ok(kith_remove(world, entity, kith_find_type(world, "Bond")));
    expect_ok(load(saved_before_restart()));
    expect_eq(number_of(entity, Health_id), 1);
}

WorldTest(type_change, another_layout_is_refused, EACH_STORAGE) {
    const kith_member *member = &(kith_member){"gold", .kind = KITH_I32};
    const kith_type_desc layouts[] = {
        {.name = "Bond"},
        {.name = "Bond", .size = 4},
        {.name = "Bond", .size = 8},
        {.name = "Bond", .size = 12, .members = member, .member_count = 1},
    };
    for (size_t from = 0; from < COUNT_OF(layouts); from++) {
        for (size_t to = 0; to < COUNT_OF(layouts); to++) {
            if (to == from) continue;
            note("from layout %zu to %zu", from, to);
            const Bytes save = save_with(register_type(layouts[from]), PLAIN);
            register_type(layouts[to]);
            expect_refused(save);
        }
    }
}

WorldTest(type_change, bytes_load_into_a_type_of_their_size_that_has_gained_members, EACH_STORAGE) {
    const kith_entity entity = SPAWN(7, BOND(.size = 4));
    const Bytes save = saved_before_restart();
    const kith_id bond = BOND(.size = 4, KITH_MEMBERS({"gold", .kind = KITH_I32}));
    expect_ok(load(save));
    expect_eq(number_of(entity, bond), 7);
}

WorldTest(type_change, bytes_are_not_loaded_into_a_type_that_has_come_to_own_something, ONCE) {
    const Bytes save = save_with(BOND(.size = sizeof(Owned)), PLAIN);
    OWNING_TYPE(.name = "Bond");
    expect_refused(save);
}

WorldTest(type_change, a_type_cannot_become_shared_or_cease_to_be, EACH_STORAGE) {
    Bytes save = save_with(BOND(.size = 4), PLAIN);
    BOND(.size = 4, .shared = true);
    expect_refused(save);

    object_of(BOND(.size = 4, .shared = true), 1);
    save = saved_before_restart();
    BOND(.size = 4);
    expect_refused(save);
}

static const struct {
    kith_type_desc desc;
    Ties broken_by;
} rules[] = {
    {{.name = "Bond", .exclusive = true}, TWO_TARGETS},
    {{.name = "Bond", .acyclic = true}, TWO_TARGETS},
    {{.name = "Bond", .acyclic = true}, RING},
    {{.name = "Bond", .symmetric = true}, ONE_PAIR},
    {{.name = "Bond", .symmetric = true}, TWO_TARGETS},
    {{.name = "Bond", .on_target_destroyed = KITH_CLEANUP_DESTROY}, FROM_GLOBAL},
};

WorldTest(type_change, a_new_rule_that_the_save_breaks_is_refused, EACH_STORAGE) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        note("rule %zu", i);
        const Bytes save = save_with(BOND(.size = 0), rules[i].broken_by);
        register_type(rules[i].desc);
        expect_refused(save);
    }
}

WorldTest(type_change, a_new_rule_that_the_save_keeps_holds_from_then_on, EACH_STORAGE) {
    const Bytes save = save_with(BOND(.size = 0), ONE_PAIR);
    BOND(.exclusive = true, .acyclic = true, .on_target_destroyed = KITH_CLEANUP_DESTROY);
    expect_ok(load(save));
    expect_ok(kith_destroy(world, kith_entity_in_slot(world, 2)));
    expect_eq(stats().entities, 0);
}

WorldTest(type_change, a_type_can_become_symmetric_if_each_pair_has_its_mirror, EACH_STORAGE) {
    for (int goes_back = 0; goes_back < 2; goes_back++) {
        const kith_id old = BOND(.size = 0);
        const kith_entity *ring = create_crowd(3);
        expect_ok(kith_add(world, ring[0], KITH_PAIR(old, ring[0]), NULL));
        for (size_t i = 0; i < 3; i++) {
            expect_ok(kith_add(world, ring[i], KITH_PAIR(old, ring[(i + 1) % 3]), NULL));
            if (goes_back)
                expect_ok(kith_add(world, ring[(i + 1) % 3], KITH_PAIR(old, ring[i]), NULL));
        }
        const Bytes save = saved_before_restart();
        BOND(.symmetric = true);
        if (goes_back) expect_ok(load(save));
        if (!goes_back) expect_refused(save);
    }
}

WorldTest(type_change, inheritance_goes_by_the_type_of_today, EACH_STORAGE) {
    const kith_entity base = SPAWN(7, BOND(.size = 4));
    const kith_entity instance = SPAWN(0, KITH_PAIR(KITH_IS_A, base));
    const uint64_t before = hash();
    Bytes save = saved_before_restart();
    kith_id bond = BOND(.size = 4, .inheritable = true);
    expect_ok(load(save));
    expect(number_of(instance, bond) == 7 && hash() == before);

    save = saved_before_restart();
    bond = BOND(.size = 4);
    expect_ok(load(save));
    expect_eq(number_of(instance, bond), ABSENT);
}

WorldTest(type_change, a_type_that_has_become_transient_is_skipped, EACH_STORAGE) {
    const kith_id old = OWNING_TYPE(.name = "Bond");
    const kith_entity entity = SPAWN(1, Position_id, old, KITH_PAIR(old, KITH_GLOBAL), Wide_id);
    const Bytes save = saved_before_restart();
    const kith_id bond = BOND(.size = 4, .transient = true);
    expect_ok(load(save));
    expect(!kith_has(world, entity, KITH_PAIR(bond, KITH_ANY)));
    expect_eq(number_of(entity, Wide_id), 1);
}

WorldTest(type_change, objects_migrate_as_components_do, ONCE) {
    const kith_id old = BOND(.size = 4, .shared = true, KITH_MEMBERS({"gold", .kind = KITH_I32}));
    const kith_entity holder = kith_create(world);
    expect_ok(kith_share(world, holder, object_of(old, -5)));
    const Bytes save = saved_before_restart();
    const kith_id bond = BOND(.size = 8, .shared = true, .id = KITH_TYPE_ID(900),
                              KITH_MEMBERS({"gold", .kind = KITH_I64}));
    expect_ok(load(save));
    expect_eq(*(const int64_t *)kith_get(world, holder, bond), -5);
}
