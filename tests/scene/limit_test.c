/* The limits of scene.h. */
#include "scene/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *repeat(char *end, const char *text, size_t count) {
    while (count-- > 0) end = stpcpy(end, text);
    return end;
}

static const char *nested(size_t depth) {
    char *json = scratch(depth + 1, 32);
    char *end = repeat(stpcpy(json, "{'entities': ["), "{'children': [", depth);
    repeat(end, "]}", depth + 1);
    return json;
}

/* Prefabs that each hold some copies of the one before. */
static const char *chain(int length, int copies) {
    char *json = scratch((size_t)length + 1, 128);
    char *end = json + sprintf(json, "{'entities': [{'name': '0'}");
    for (int i = 1; i < length; i++) {
        end += sprintf(end, ", {'name': '%d', 'children': [{}", i);
        for (int copy = 0; copy < copies; copy++)
            end += sprintf(end, ", {'instance_of': '%d'}", i - 1);
        end = stpcpy(end, "]}");
    }
    stpcpy(end, "]}");
    return json;
}

SceneTest(limit, a_tree_is_read_and_written_up_to_the_greatest_depth, ONCE) {
    expect_refused(nested(KITH_SCENE_MAX_DEPTH + 1), KITH_ERR_LIMIT, "256 levels");
    expect_refused(nested(10000), KITH_ERR_LIMIT, "line 1", "depth");
    expect_ok(read_scene(nested(KITH_SCENE_MAX_DEPTH)));
    expect_round_trip();

    kith_entity root = KITH_NULL;
    kith_entities(world, &root, 1);
    expect_ok(kith_set_parent(world, root, kith_create(world)));
    expect_error(write_nothing(KITH_NULL), KITH_ERR_LIMIT, "256 levels");
}

SceneTest(limit, nesting_counts_from_the_top_of_the_text, ONCE) {
    enum { LEVELS = 100, BRACKETS = 1900 };
    char *json = scratch(LEVELS + BRACKETS, 32);
    char *end = repeat(stpcpy(json, "{'entities': ["), "{'children': [", LEVELS);
    end = repeat(repeat(stpcpy(end, "{'_comment': "), "[", BRACKETS), "]", BRACKETS);
    repeat(stpcpy(end, "}"), "]}", LEVELS + 1);
    expect_refused(json, KITH_ERR_LIMIT, "line 1", "depth");
}

SceneTest(limit, prefabs_cannot_multiply_or_deepen_without_end, ONCE) {
    expect_refused(chain(80, 2), KITH_ERR_LIMIT, "500000 entities");
    expect_refused(chain(300, 1), KITH_ERR_LIMIT, "256 levels");
}

SceneTest(limit, values_cannot_take_more_memory_than_the_limit, ONCE) {
    TYPE(.name = "Vast", .size = KITH_SCENE_MAX_MEMORY + 1);
    expect_refused(ENTITIES("{'Vast': {}}"), KITH_ERR_LIMIT, "expand to");
}

SceneTest(limit, the_names_of_copies_count_as_memory, ONCE) {
    enum { NAME_SIZE = 1 << 20 };
    node(node(KITH_NULL, "a"), memset(scratch(NAME_SIZE + 1, 1), 'x', NAME_SIZE));
    /* This value leaves room for one copy of the name, and no more. */
    TYPE(.name = "Vast", .size = KITH_SCENE_MAX_MEMORY - 2 * NAME_SIZE + 1);
    expect_refused(ENTITIES("{'instance_of': 'a'}, {'instance_of': 'a'}, {'Vast': {}}"),
                   KITH_ERR_LIMIT, "expand to");
}

SceneTest(limit, the_pairs_of_copies_count_as_memory, ONCE) {
    enum { PAIRS = 100 };
    const kith_entity prefab = node(KITH_NULL, "a");
    for (size_t i = 0; i < PAIRS; i++)
        expect_ok(kith_add(world, prefab, kith_pair(After_id, kith_create(world)), NULL));
    TYPE(.name = "Vast", .size = KITH_SCENE_MAX_MEMORY - PAIRS * sizeof(kith_id));
    expect_refused(ENTITIES("{'instance_of': 'a'}, {'Vast': {}}"), KITH_ERR_LIMIT, "expand to");
}

/* A type that is `size` bytes long, with one member at its start. */
static kith_id type_with_array(size_t size, kith_kind kind, size_t count) {
    return TYPE(.name = "Array", .size = size,
                KITH_MEMBERS({.name = "items", .kind = kind, .count = count}));
}

SceneTest(limit, values_are_written_up_to_the_memory_that_reading_allows, ONCE) {
    enum { COUNT = 512 };
    const kith_id type = type_with_array(KITH_SCENE_MAX_MEMORY / COUNT, KITH_ENTITY, 1);
    kith_entity crowd[COUNT];
    expect_ok(kith_spawn_many(world, &(kith_value){.id = type}, 1, COUNT, crowd));
    /* A target without a name makes the writer go over the scene twice. */
    *(kith_entity *)kith_get_mut(world, crowd[1], type) = crowd[0];
    char path[] = "/tmp/kith-scene-XXXXXX";
    expect_eq(close(mkstemp(path)), 0);
    expect_ok(kith_scene_write_file(world, KITH_NULL, path));

    const kith_id byte = TYPE(.name = "Byte", .size = 1, KITH_MEMBERS({.name = "b", KITH_U8}));
    expect_ok(kith_add(world, kith_create(world), byte, NULL));
    expect_error(kith_scene_write_file(world, KITH_NULL, path), KITH_ERR_LIMIT, path, "expand to");

    expect_ok(kith_world_clear(world));
    expect_ok(kith_scene_read_file(world, KITH_NULL, path));
    expect_eq(stats().entities, COUNT);
    expect_eq(remove(path), 0);
}

SceneTest(limit, too_much_text_is_not_written, ONCE) {
    const kith_entity entity = kith_create(world);
    char *name = memset(scratch(KITH_SCENE_MAX_SIZE + 1, 1), 'x', KITH_SCENE_MAX_SIZE);
    expect_ok(kith_set_name(world, entity, name));
    expect_error(write_nothing(entity), KITH_ERR_LIMIT, "bytes of text");
}

SceneTest(limit, too_many_values_are_not_written, ONCE) {
    const kith_entity entity = kith_create(world);
    const kith_id type = type_with_array(KITH_SCENE_MAX_VALUES, KITH_BOOL, KITH_SCENE_MAX_VALUES);
    expect_ok(kith_add(world, entity, type, NULL));
    expect_error(write_nothing(entity), KITH_ERR_LIMIT, "JSON values");
}

SceneTest(limit, too_many_entities_and_objects_are_not_written, ONCE) {
    expect_ok(kith_spawn_many(world, NULL, 0, KITH_SCENE_MAX_ENTITIES, NULL));
    const kith_entity object = kith_object_new(world, Paint_id, NULL);
    expect_error(write_nothing(KITH_NULL), KITH_ERR_LIMIT, "500000 entities");
    expect_ok(kith_destroy(world, object));
    kith_create(world);
    expect_error(write_nothing(KITH_NULL), KITH_ERR_LIMIT, "500000 entities");
}

SceneTest(limit, too_much_text_is_refused_before_it_is_parsed, ONCE) {
    char *text = scratch(KITH_SCENE_MAX_SIZE + 1, 1);
    expect_error(kith_scene_read(world, KITH_NULL, text, KITH_SCENE_MAX_SIZE + 1), KITH_ERR_LIMIT,
                 "bytes of text");
    memset(text, ',', KITH_SCENE_MAX_VALUES + 1);
    expect_error(kith_scene_read(world, KITH_NULL, text, KITH_SCENE_MAX_VALUES + 1), KITH_ERR_LIMIT,
                 "JSON values");
}

SceneTest(limit, a_text_of_the_greatest_size_is_parsed, ONCE) {
    char *text = memset(scratch(KITH_SCENE_MAX_SIZE, 1), ' ', KITH_SCENE_MAX_SIZE);
    text[0] = '?';
    expect_error(kith_scene_read(world, KITH_NULL, text, KITH_SCENE_MAX_SIZE), KITH_ERR_FORMAT,
                 "line 1, column 1");
    memset(text, ',', KITH_SCENE_MAX_VALUES - 1);
    expect_error(kith_scene_read(world, KITH_NULL, text, KITH_SCENE_MAX_VALUES), KITH_ERR_FORMAT,
                 "line 1, column 1");
}
