/* Random trees are copied to a world whose types have other ids and storages, and each copy is held
 * against its original by plain look-ups. Every entity's Health is a number of its own, by which
 * its copy is found. */
#include "model/dice.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

enum { POPULATION = 120, LOOKS = 4, STAND_INS = 200, MOST_IDS = 64, SEEDS = 25 };

static kith_world *target;
static kith_id Pointer_id;
static kith_entity originals[POPULATION], looks[LOOKS];
static kith_entity copies[POPULATION + LOOKS + 1]; /* by the originals' slots */
static kith_entity stand_ins[STAND_INS];
static bool maps_outside;

static kith_id twin_of(kith_id id) {
    const bool is_built_in =
        id == ChildOf_id || id == KITH_IS_A || id == KITH_PREFAB || id == KITH_DISABLED;
    return is_built_in ? id : kith_find_type(target, kith_type_name(world, id));
}

static void open_target(void) {
    const kith_world_desc desc = world_desc();
    target = kith_world_new(&desc);
    kith_id types[MOST_IDS];
    for (size_t count = kith_types(world, types, MOST_IDS); count-- > 0;) {
        kith_type_desc type = *kith_type_info(world, types[count]);
        type.id = KITH_NULL;
        if (one_in(2)) type.storage = !type.storage;
        expect(kith_register(target, &type));
    }
    for (size_t i = 0; i < STAND_INS; i++) stand_ins[i] = kith_create(target);
}

/* Exclusive and acyclic pairs go to earlier entities, so none closes a cycle. */
static void furnish(size_t index) {
    const kith_entity entity = originals[index];
    const kith_id plain[] = {Position_id, Owned_id, Wide_id, Frozen_id, KITH_PREFAB, KITH_DISABLED};
    const kith_id backward[] = {ChildOf_id, ChildOf_id, ChildOf_id,
                                Inside_id,  KITH_IS_A,  Follows_id};
    const kith_id any[] = {Likes_id, Owes_id, Knows_id};
    char name[16];
    snprintf(name, sizeof name, "e%zu", index);
    if (one_in(3)) expect_ok(kith_set_name(world, entity, name));
    if (one_in(4)) expect_ok(kith_share(world, entity, ONE_OF(looks)));
    if (one_in(6)) expect_ok(kith_link(world, entity, ONE_OF(looks)));
    if (one_in(3)) expect_ok(kith_add(world, entity, Pointer_id, &ONE_OF(originals)));
    for (uint32_t n = below(6) + (one_in(20) ? 30 : 0); n > 0; n--) {
        kith_id id = one_in(2) ? ONE_OF(plain) : KITH_PAIR(ONE_OF(any), ONE_OF(originals));
        if (index && one_in(2)) id = KITH_PAIR(ONE_OF(backward), originals[below(index)]);
        expect_ok(kith_set(world, entity, id, is_tag(id) ? NULL : NUMBER(below(1000))));
    }
}

static kith_entity stand_in_for(kith_entity entity, void *ctx) {
    (void)ctx;
    expect(kith_alive(world, entity));
    return maps_outside && kith_entity_slot(entity) % 3 ? stand_ins[kith_entity_slot(entity)]
                                                        : KITH_NULL;
}

static kith_entity mapped(kith_entity entity) {
    const kith_entity copy = copies[kith_entity_slot(entity)];
    return copy ? copy : stand_in_for(entity, NULL);
}

static void find_copies(void) {
    memset(copies, 0, sizeof copies);
    kith_entity all[STAND_INS + POPULATION + LOOKS];
    const size_t count = kith_entities(target, all, COUNT_OF(all));
    for (size_t i = STAND_INS; i < count; i++) {
        const Health *health = kith_get(target, all[i], twin_of(Health_id));
        const Owned *look = health ? NULL : kith_get(target, all[i], twin_of(Mesh_id));
        expect(health || look);
        const uint32_t slot =
            kith_entity_slot(health ? originals[health->points] : looks[look->number]);
        expect(!copies[slot]);
        copies[slot] = all[i];
    }
}

static void compare_ids(kith_entity original, kith_entity copy, bool is_root, kith_entity parent) {
    kith_id ids[MOST_IDS];
    size_t expected = is_root && parent;
    for (size_t i = kith_ids(world, original, ids, MOST_IDS); i-- > 0;) {
        const kith_entity old_target = kith_id_target(ids[i]);
        if (kith_id_type(ids[i]) == ChildOf_id && is_root) continue;
        if (old_target && !mapped(old_target)) continue;
        const kith_id id =
            KITH_PAIR(twin_of(kith_id_type(ids[i])), old_target ? mapped(old_target) : 0);
        expected++;
        expect(kith_owns(target, copy, id));
        if (ids[i] == Pointer_id) {
            expect_eq(*(const kith_entity *)kith_get(target, copy, id),
                      mapped(*(const kith_entity *)kith_get(world, original, Pointer_id)));
        } else if (!is_tag(ids[i])) {
            expect_eq(number_in(kith_get(target, copy, id), ids[i]), number_of(original, ids[i]));
        }
    }
    expect_eq(kith_ids(target, copy, NULL, 0), expected);
}

static void compare(kith_entity original, bool is_root, kith_entity parent) {
    const kith_entity copy = mapped(original);
    compare_ids(original, copy, is_root, parent);
    if (is_root) expect_eq(kith_parent(target, copy), parent);
    const char *name = kith_name(world, original);
    expect_eq(name != NULL, kith_name(target, copy) != NULL);
    const kith_entity above = kith_parent(target, copy);
    if (name) expect_eq(above ? kith_find_in(target, above, name) : kith_find(target, name), copy);
    const Listing children = children_of(original);
    kith_entity theirs[POPULATION];
    expect_eq(kith_children(target, copy, theirs, POPULATION), children.count);
    for (size_t i = 0; i < children.count; i++) expect_eq(theirs[i], mapped(children.entities[i]));
}

static bool lies_under(kith_entity entity, const kith_entity *roots, size_t count) {
    for (; entity; entity = kith_parent(world, entity)) {
        for (size_t i = 0; i < count; i++) {
            if (roots[i] == entity) return true;
        }
        if (!count) return true;
    }
    return false;
}

static void play(uint64_t seed) {
    dice_start(seed, 0);
    const kith_member handle = {.name = "to", .kind = KITH_ENTITY};
    Pointer_id =
        TYPE(.name = "Pointer", .size = sizeof(kith_entity), .members = &handle, .member_count = 1);
    for (size_t i = 0; i < POPULATION; i++) originals[i] = SPAWN(i, Health_id);
    for (size_t i = 0; i < LOOKS; i++) looks[i] = object_of(Mesh_id, (int32_t)i);
    for (size_t i = 0; i < POPULATION; i++) furnish(i);
    open_target();

    const kith_entity roots[] = {originals[below(8)], ONE_OF(originals), ONE_OF(originals)};
    const size_t count = below(COUNT_OF(roots) + 1);
    const kith_entity parent = one_in(2) ? stand_ins[0] : KITH_NULL;
    const uint64_t hash = kith_world_hash(world);
    kith_entity out[COUNT_OF(roots)];
    maps_outside = one_in(2);
    const kith_copy_desc desc = {parent, .outside = maps_outside ? stand_in_for : NULL};
    expect_ok(kith_copy(target, world, count ? roots : NULL, count, &desc, out));
    expect_ok(kith_world_validate(target));
    expect_eq(kith_world_hash(world), hash);

    find_copies();
    for (size_t i = 0; i < count; i++) expect_eq(out[i], mapped(roots[i]));
    for (size_t i = 0; i < POPULATION; i++) {
        const kith_entity original = originals[i];
        const bool is_copied = lies_under(original, roots, count);
        expect_eq(copies[kith_entity_slot(original)] != KITH_NULL, is_copied);
        if (is_copied)
            compare(original, !lies_under(kith_parent(world, original), roots, count), parent);
    }
    kith_world_free(target);
}

WorldTest(copy_model, a_copy_has_all_that_its_original_has, EACH_STORAGE) {
    static uint64_t seed;
    for (int left = SEEDS; left > 0; left--) {
        restart_world();
        register_relations();
        register_symmetric_relations();
        note("seed %d", (int)++seed);
        play(seed);
    }
}
