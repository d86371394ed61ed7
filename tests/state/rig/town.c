#include "town.h"

#include "support/support.h"

void build_town(void) {
    const kith_entity *crowd = SPAWN_CROWD(6, Position_id, Owned_id);
    const kith_entity hall = node(KITH_NULL, "hall");
    const kith_entity tower = node(hall, "tower");
    const kith_entity mayor = SPAWN(7, Wide_id, Frozen_id, PAIR(Inside, hall), PAIR(Owes, crowd[0]),
                                    PAIR(Likes, crowd[4]), PAIR(Likes, crowd[2]));
    expect_ok(kith_set_name(world, mayor, "mayor"));
    expect_ok(kith_set_parent(world, crowd[3], hall));
    SPAWN(8, Health_id, PAIR(PartOf, tower), PAIR(Follows, mayor), KITH_DISABLED);
    expect_ok(kith_set(world, KITH_GLOBAL, Owned_id, NUMBER(9)));

    const kith_entity mesh = object_of(Mesh_id, 10);
    expect_ok(kith_share(world, tower, mesh));
    expect_ok(kith_link(world, mayor, mesh));
    expect_ok(kith_object_release(world, mesh));
    object_of(Skin_id, 11);
    expect_ok(kith_destroy(world, crowd[1]));
    expect_ok(kith_destroy(world, crowd[5]));
}

void shake_town(void) {
    const kith_entity mayor = kith_find(world, "mayor");
    expect_ok(kith_destroy(world, kith_find(world, "hall")));
    expect_ok(kith_remove(world, mayor, PAIR(Mesh, KITH_ANY)));
    expect_ok(kith_set_name(world, mayor, "exile"));
    expect_ok(kith_set(world, mayor, Wide_id, NUMBER(20)));
    expect_ok(kith_set(world, KITH_GLOBAL, Health_id, NUMBER(21)));
    SPAWN_CROWD(20, Velocity_id, Owned_id, PAIR(Needs, mayor));
    expect_ok(kith_share(world, node(mayor, "camp"), object_of(Skin_id, 22)));
}

kith_id transient_type(const char *name) {
    kith_type_desc desc = *kith_type_info(world, Unique_id);
    desc.name = name;
    desc.id = KITH_NULL;
    desc.transient = true;
    desc.hooks.save = NULL;
    desc.hooks.load = NULL;
    return register_type(desc);
}

kith_entity last_of_its_slot(void) {
    const uint64_t last_generation = (KITH_ANY >> 28) - 1;
    kith_entity entity = kith_create(world);
    while (entity >> 28 < last_generation) {
        expect(kith_destroy(world, entity) == KITH_OK);
        entity = kith_create(world);
    }
    return entity;
}
