#include "support/relations.h"

#include "support/components.h"

kith_id Likes_id, Owes_id, Follows_id, Inside_id, Needs_id, PartOf_id, Mesh_id, Skin_id;
kith_id Knows_id, Weds_id, Twins_id;

kith_id register_owning(kith_type_desc desc) {
    const kith_type_desc *owned = kith_type_info(world, Owned_id);
    desc.size = owned->size;
    desc.align = owned->align;
    desc.hooks = owned->hooks;
    return register_type(desc);
}

void register_relations(void) {
    static const kith_member number = {.name = "number", .kind = KITH_I32};
    Likes_id = TYPE(.name = "Likes");
    Owes_id = OWNING_TYPE(.name = "Owes");
    Follows_id = TYPE(.name = "Follows", .size = sizeof(int32_t), .exclusive = true,
                      .members = &number, .member_count = 1);
    Inside_id = OWNING_TYPE(.name = "Inside", .exclusive = true, .acyclic = true);
    Needs_id = TYPE(.name = "Needs", .acyclic = true);
    PartOf_id = OWNING_TYPE(.name = "PartOf", .on_target_destroyed = KITH_CLEANUP_DESTROY);
    Mesh_id = OWNING_TYPE(.name = "Mesh", .shared = true);
    Skin_id = TYPE(.name = "Skin", .size = sizeof(int32_t), .shared = true, .exclusive = true,
                   .members = &number, .member_count = 1);
}

void register_symmetric_relations(void) {
    Knows_id = TYPE(.name = "Knows", .symmetric = true);
    Weds_id = TYPE(.name = "Weds", .symmetric = true, .exclusive = true);
    Twins_id = TYPE(.name = "Twins", .symmetric = true, .exclusive = true,
                    .on_target_destroyed = KITH_CLEANUP_DESTROY);
}

kith_id sparse_tag(const char *name) {
    return kith_register(world, &(kith_type_desc){.name = name, .storage = KITH_STORAGE_SPARSE});
}

static kith_entity made(kith_entity entity) {
    expect_ok(failure_if(entity == KITH_NULL));
    return entity;
}

kith_entity node(kith_entity parent, const char *name) {
    const kith_entity entity = made(kith_create(world));
    if (parent) expect_ok(kith_set_parent(world, entity, parent));
    if (name) expect_ok(kith_set_name(world, entity, name));
    return entity;
}

kith_entity object_of(kith_id type, int32_t number) {
    return made(kith_object_new(world, type, NUMBER(number)));
}

kith_entity clone_of(kith_entity original) {
    return made(kith_clone(world, original));
}

kith_entity *create_crowd(size_t count) {
    kith_entity *crowd = scratch(count, sizeof *crowd);
    expect_ok(kith_spawn_many(world, NULL, 0, count, crowd));
    return crowd;
}

static Listing room_for(size_t count) {
    return (Listing){scratch(count, sizeof(kith_entity)), count};
}

Listing targets_of(kith_entity source, kith_id relation) {
    const Listing all = room_for(kith_targets(world, source, relation, NULL, 0));
    expect_eq(kith_targets(world, source, relation, all.entities, all.count), all.count);
    expect_eq(kith_target(world, source, relation), all.count ? all.entities[0] : KITH_NULL);
    return all;
}

Listing sources_of(kith_entity target, kith_id relation) {
    const Listing all = room_for(kith_sources(world, target, relation, NULL, 0));
    expect_eq(kith_sources(world, target, relation, all.entities, all.count), all.count);
    return all;
}

Listing descendants_of(kith_entity root, kith_id relation) {
    const Listing all = room_for(kith_descendants(world, root, relation, NULL, 0));
    expect_eq(kith_descendants(world, root, relation, all.entities, all.count), all.count);
    return all;
}

Listing children_of(kith_entity parent) {
    const Listing all = room_for(kith_children(world, parent, NULL, 0));
    expect_eq(kith_children(world, parent, all.entities, all.count), all.count);
    for (size_t i = 0; i < all.count; i++) expect_eq(kith_parent(world, all.entities[i]), parent);
    return all;
}

static size_t expect_length_at(const char *place, Listing listing, const kith_entity *expected) {
    size_t count = 0;
    while (expected[count]) count++;
    expect_eq_at(place, "the length of the listing", (int64_t)listing.count, (int64_t)count);
    return count;
}

static int64_t times_in(const kith_entity *entities, size_t count, kith_entity entity) {
    int64_t times = 0;
    for (size_t i = 0; i < count; i++) times += entities[i] == entity;
    return times;
}

void expect_set_at(const char *place, Listing listing, const kith_entity *expected) {
    const size_t count = expect_length_at(place, listing, expected);
    for (size_t i = 0; i < count; i++) {
        expect_eq_at(place, LABEL(expected[i]), times_in(listing.entities, count, expected[i]),
                     times_in(expected, count, expected[i]));
    }
}

void expect_sequence_at(const char *place, Listing listing, const kith_entity *expected) {
    const size_t count = expect_length_at(place, listing, expected);
    for (size_t i = 0; i < count; i++) {
        expect_text_at(place, "an item", LABEL(listing.entities[i]), LABEL(expected[i]));
    }
}

void expect_dead_at(const char *place, const kith_entity *entities) {
    for (; *entities; entities++) {
        if (kith_alive(world, *entities)) fail_at(place, "%s is alive", LABEL(*entities));
    }
}
