#include "scene/stage.h"

#include <stdlib.h>
#include <string.h>

kith_id Numbers_id, Gun_id, Paint_id, In_id, After_id, Aboard_id;

static void describe(kith_id type, kith_type_desc members) {
    kith_type_desc desc = *kith_type_info(world, type);
    desc.members = members.members;
    desc.member_count = members.member_count;
    expect_eq(kith_register(world, &desc), type);
}

#define DESCRIBE(type, ...) describe(type, (kith_type_desc){KITH_MEMBERS(__VA_ARGS__)})

void set_stage(void) {
    DESCRIBE(Position_id, KITH_MEMBER(Position, x), KITH_MEMBER(Position, y));
    DESCRIBE(Health_id, KITH_MEMBER(Health, points));
    DESCRIBE(Owned_id, KITH_MEMBER(Owned, number));
    DESCRIBE(Unique_id, KITH_MEMBER(Owned, number));
    Numbers_id = TYPE(.name = "Numbers", .size = sizeof(Numbers),
                      KITH_MEMBERS(KITH_MEMBER(Numbers, i8), KITH_MEMBER(Numbers, u8),
                                   KITH_MEMBER(Numbers, i16), KITH_MEMBER(Numbers, u16),
                                   KITH_MEMBER(Numbers, i32), KITH_MEMBER(Numbers, u32),
                                   KITH_MEMBER(Numbers, i64), KITH_MEMBER(Numbers, u64),
                                   KITH_MEMBER(Numbers, f32), KITH_MEMBER(Numbers, f64)));
    Gun_id = TYPE(.name = "Gun", .size = sizeof(Gun),
                  KITH_MEMBERS(KITH_MEMBER(Gun, is_loaded), KITH_MEMBER(Gun, label),
                               KITH_MEMBER_AS(Gun, target, KITH_ENTITY),
                               KITH_STRUCT_MEMBER(Gun, mounts, Position)));
    Paint_id =
        TYPE(.name = "Paint", .size = sizeof(Paint), .shared = true,
             KITH_MEMBERS(KITH_MEMBER(Paint, colour), KITH_MEMBER_AS(Paint, maker, KITH_ENTITY)));
    In_id = TYPE(.name = "In", .exclusive = true);
    After_id = TYPE(.name = "After", .acyclic = true);
    Aboard_id = TYPE(.name = "Aboard", .on_target_destroyed = KITH_CLEANUP_DESTROY);
}

void restart_stage(void) {
    restart_world();
    set_stage();
}

char *quoted(const char *json) {
    char *text = scratch(strlen(json) + 1, 1);
    for (size_t i = 0; json[i]; i++) text[i] = (char)(json[i] == '\'' ? '"' : json[i]);
    return text;
}

size_t keep_text(const void *bytes, size_t size, void *text) {
    *(char **)text = memcpy(scratch(size + 1, 1), bytes, size);
    return size;
}

char *written(kith_entity root) {
    char *text = NULL;
    expect_ok(kith_scene_write(world, root, &(kith_stream){.write = keep_text, .ctx = &text}));
    return text;
}

kith_status write_nothing(kith_entity root) {
    char *text = NULL;
    const kith_status status =
        kith_scene_write(world, root, &(kith_stream){.write = keep_text, .ctx = &text});
    expect(text == NULL);
    return status;
}

kith_status read_under(kith_entity parent, const char *json) {
    return kith_scene_read(world, parent, quoted(json), strlen(json));
}

kith_status read_scene(const char *json) {
    return read_under(KITH_NULL, json);
}

kith_entity at(const char *path) {
    const kith_entity entity = kith_find(world, path);
    if (!entity) fail_at(HERE, "there is no %s", path);
    return entity;
}

kith_entity child_of(kith_entity parent, size_t index) {
    kith_entity *children = scratch(index + 1, sizeof *children);
    expect(kith_children(world, parent, children, index + 1) > index);
    return children[index];
}

void expect_round_trip(void) {
    char *text = strdup(written(KITH_NULL));
    expect(text != NULL);
    restart_stage();
    expect_ok(kith_scene_read(world, KITH_NULL, text, strlen(text)));
    expect_text(written(KITH_NULL), text);
    free(text);
}

void expect_refused_at(const char *place, const char *json, kith_status status,
                       const char *const *words) {
    const uint64_t hash = kith_world_hash(world);
    kith_observer *observer = watch(ANY_ID);
    note("%.200s", json);
    expect_error_at(place, "read_scene()", read_scene(json), status, words);
    expect_at(place, "the same hash", kith_world_hash(world) == hash);
    expect_no_events_at(place);
    kith_observer_free(observer);
}
