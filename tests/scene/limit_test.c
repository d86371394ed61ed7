/* The limits of scene.h. */
#include "scene/stage.h"

#include <stdio.h>
#include <string.h>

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

SceneTest(limit, prefabs_cannot_multiply_or_deepen_without_end, ONCE) {
    expect_refused(chain(80, 2), KITH_ERR_LIMIT, "500000 entities");
    expect_refused(chain(300, 1), KITH_ERR_LIMIT, "256 levels");
}

SceneTest(limit, values_cannot_take_more_memory_than_the_limit, ONCE) {
    TYPE(.name = "Vast", .size = KITH_SCENE_MAX_MEMORY);
    expect_refused(ENTITIES("{'Vast': {}}"), KITH_ERR_LIMIT, "expand to");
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
