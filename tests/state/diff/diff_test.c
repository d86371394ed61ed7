/* What a diff says, and in which order. */
#include "state/rig/rig.h"

#include <string.h>

typedef struct Place {
    kith_entity entity;
    const char *type;
    kith_entity target;
    const char *member;
} Place;

/* The differences are in these places, in this order. */
#define expect_places(differences, ...) \
    expect_places_at(HERE, differences, (const Place[]){__VA_ARGS__}, \
                     COUNT_OF(((const Place[]){__VA_ARGS__})))

static const char *or_none(const char *text) {
    return text ? text : "(none)";
}

static void expect_places_at(const char *here, Differences all, const Place *places, size_t count) {
    for (size_t i = 0; i < count && i < all.count; i++) {
        const kith_difference *item = &all.items[i];
        expect_text_at(here, item->text, LABEL(item->entity), LABEL(places[i].entity));
        expect_text_at(here, item->text, or_none(item->type), or_none(places[i].type));
        expect_text_at(here, item->text, LABEL(item->target), LABEL(places[i].target));
        expect_text_at(here, item->text, item->member, places[i].member ? places[i].member : "");
    }
    if (all.count > count) fail_at(here, "one too many: %s", all.items[count].text);
    expect_eq_at(here, "the number of differences", (int64_t)all.count, (int64_t)count);
}

static void describe_position(void) {
    kith_type_desc desc = {KITH_MEMBERS(KITH_MEMBER(Position, x), KITH_MEMBER(Position, y)),
                           .name = "Position", .size = sizeof(Position)};
    desc.storage = kith_type_info(world, Position_id)->storage;
    expect_eq(kith_register(world, &desc), Position_id);
}

WorldTest(diff, one_line_names_the_entity_the_member_and_both_values, EACH_STORAGE) {
    describe_position();
    create_crowd(2);
    const kith_entity bob = node(KITH_NULL, "bob");
    expect_ok(KITH_SET(world, bob, Position, {2, 5}));
    kith_world *twin = loaded_twin(MIRRORED);
    const kith_snapshot *snapshot = taken();
    expect_ok(KITH_SET(world, bob, Position, {1, 5}));
    const Differences both[] = {differences_from(snapshot), differences_from_world(twin)};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        expect_places(both[i], {bob, "Position", .member = "x"});
        expect_text(both[i].items[0].text,
                    "bob (3v1): Position.x is 1 in the first, 2 in the second");
    }
    kith_world_free(twin);
}

WorldTest(diff, a_member_of_any_kind_is_named_by_its_path, EACH_STORAGE) {
    register_sheet();
    const kith_entity entity = kith_create(world);
    Sheet *sheet = blank_sheet(entity, 0);
    const kith_snapshot *blank = taken();
#define expect_member(path, value, words) \
    do { \
        blank_sheet(entity, 0)->path = (value); \
        expect_places(differences_from(blank), {entity, "Sheet", .member = #path}); \
        expect(strstr(differences_from(blank).items[0].text, #path " is " words " in the first")); \
    } while (false)
    expect_member(flag, true, "true");
    expect_member(i8, -8, "-8");
    expect_member(i16, -300, "-300");
    expect_member(i64, INT64_MIN, "-9223372036854775808");
    expect_member(u8, 200, "200");
    expect_member(u16[1], 65535, "65535");
    expect_member(u32, UINT32_MAX, "4294967295");
    expect_member(u64, UINT64_MAX, "18446744073709551615");
    expect_member(f32, 1.5f, "1.5");
    expect_member(f64, -0.0, "-0");
    expect_member(rival, entity, "1v1");
    expect_member(bones[2].x, 7, "7");
    blank_sheet(entity, 0);
    memcpy(sheet->title, "two\nrows", sizeof sheet->title);
    expect_places(differences_from(blank), {entity, "Sheet", .member = "title"});
}

RelationTest(diff, they_come_by_slot_type_name_and_member_and_the_rest_last, EACH_STORAGE) {
    describe_position();
    const kith_entity *crowd = SPAWN_CROWD(2, Position_id, Velocity_id, Owned_id);
    dead_entity();
    const kith_snapshot *before = taken();
    expect_ok(kith_step(world, 0.001f));
    dead_entity();
    expect_ok(kith_add(world, crowd[1], PAIR(Likes, crowd[0]), NULL));
    expect_ok(kith_remove(world, crowd[0], Velocity_id));
    expect_ok(KITH_SET(world, crowd[0], Position, {7, 8}));
    expect_ok(kith_set(world, crowd[0], Owned_id, NUMBER(9)));
    expect_ok(kith_add(world, crowd[0], Frozen_id, NULL));
    expect_ok(kith_add(world, KITH_GLOBAL, Wide_id, NULL));
    expect_places(differences_from(before), {KITH_GLOBAL, .type = "Wide"},
                  {crowd[0], .type = "Frozen"}, {crowd[0], .type = "Owned"},
                  {crowd[0], "Position", .member = "x"}, {crowd[0], "Position", .member = "y"},
                  {crowd[0], .type = "Velocity"}, {crowd[1], "Likes", .target = crowd[0]}, {0},
                  {0});
}

WorldTest(diff, an_entity_is_the_firsts_in_its_slot_or_else_the_seconds, ONCE) {
    const kith_entity *crowd = create_crowd(2);
    const kith_snapshot *before = taken();
    expect_ok(kith_destroy_many(world, crowd, 2));
    const kith_entity heir = kith_create(world);
    const Differences all = differences_from(before);
    expect(all.count >= 2);
    for (size_t i = 0; i < 2; i++) {
        const bool is_taken = kith_entity_slot(heir) == kith_entity_slot(crowd[i]);
        expect_eq(all.items[i].entity, is_taken ? heir : crowd[i]);
        expect(all.items[i].type == NULL);
    }
}

RelationTest(diff, names_releases_shares_and_the_values_of_pairs_are_found, EACH_STORAGE) {
    const kith_entity bob = node(KITH_NULL, "bob");
    const kith_entity eve = SPAWN(1, PAIR(Owes, bob));
    const kith_entity meshes[] = {object_of(Mesh_id, 1), object_of(Mesh_id, 1)};
    expect_ok(kith_share(world, eve, meshes[0]));
    const kith_snapshot *before = taken();
    expect_ok(kith_set_name(world, bob, "rob"));
    expect_ok(kith_set(world, eve, PAIR(Owes, bob), NUMBER(2)));
    expect_ok(kith_remove(world, eve, Mesh_id));
    expect_ok(kith_share(world, eve, meshes[1]));
    expect_ok(kith_set(world, meshes[0], Mesh_id, NUMBER(3)));
    expect_ok(kith_object_release(world, meshes[1]));
    expect_places(differences_from(before), {.entity = bob}, {eve, .type = "Mesh"},
                  {eve, "Owes", .target = bob}, {meshes[0], .type = "Mesh"}, {.entity = meshes[1]});
}

WorldTest(diff, it_fills_no_more_than_the_capacity_and_counts_all, ONCE) {
    const kith_entity *crowd = SPAWN_CROWD(5, Health_id);
    const kith_snapshot *before = taken();
    expect_ok(kith_set_all(world, QUERY(KITH_IN(Health)), Health_id, NUMBER(9)));
    kith_difference items[3] = {0};
    size_t count = 0;
    expect_ok(kith_snapshot_diff(world, before, items, 2, &count));
    expect_eq(count, 5);
    expect(items[1].entity == crowd[1] && items[2].entity == KITH_NULL);
}

WorldTest(diff, long_names_are_cut_to_fit, ONCE) {
    char name[400] = {0};
    memset(name, 'n', sizeof name - 1);
    const kith_id type = TYPE(.name = name, .size = 4, KITH_MEMBERS({name, .kind = KITH_I32}));
    const kith_entity entity = SPAWN(1, type);
    expect_ok(kith_set_name(world, entity, name));
    const kith_snapshot *before = taken();
    expect_ok(kith_set(world, entity, type, NUMBER(2)));
    const kith_difference *item = differences_from(before).items;
    expect_text(item->type, name);
    expect(strncmp(item->member, name, sizeof item->member / 2) == 0);
}

RelationTest(diff, the_second_may_be_another_worlds_snapshot_with_types_of_its_own, EACH_STORAGE) {
    build_town();
    expect_eq(differences_from_world(world).count, 0);
    kith_world *twin = loaded_twin(MIRRORED);
    const kith_entity mayor = kith_find(world, "mayor");
    expect_ok(kith_add(twin, mayor, KITH_TAG(twin, Foreign), NULL));
    kith_snapshot *snapshot = kith_snapshot_new(twin);
    expect_ok(kith_snapshot_take(snapshot));
    const size_t bytes = kith_world_stats(twin).bytes_reserved;
    expect_places(differences_from(snapshot), {mayor, .type = "Foreign"});
    expect_eq(kith_world_stats(twin).bytes_reserved, bytes);
    kith_world_free(twin);
}
