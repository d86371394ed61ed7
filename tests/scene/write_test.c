/* What is written, and that it reads back. */
#include "scene/stage.h"

#include <string.h>

static const char sample[] =
    "{\n"
    "  'version': 1,\n"
    "  'global': {\n"
    "    'Health': {'points': 9}\n"
    "  },\n"
    "  'entities': [\n"
    "    {\n"
    "      'name': 'ship',\n"
    "      'prefab': true,\n"
    "      'Frozen': true,\n"
    "      'Paint': '#1',\n"
    "      'Position': {'x': 1, 'y': -2},\n"
    "      'pairs': {\n"
    "        'Health': {\n"
    "          'ship/gun': {'points': 3}\n"
    "        },\n"
    "        'In': '#global'\n"
    "      },\n"
    "      'children': [\n"
    "        {\n"
    "          'id': '2',\n"
    "          'prefab': false\n"
    "        },\n"
    "        {\n"
    "          'name': 'gun',\n"
    "          'disabled': true,\n"
    "          'Gun': {'is_loaded': true, 'label': 'é\\'\\n', 'target': '#2', "
    "'mounts': [{'x': 0, 'y': 0}, {'x': 5, 'y': 6}]},\n"
    "          'pairs': {\n"
    "            'After': [\n"
    "              'ship',\n"
    "              '#2'\n"
    "            ]\n"
    "          }\n"
    "        }\n"
    "      ]\n"
    "    },\n"
    "    {}\n"
    "  ],\n"
    "  'objects': {\n"
    "    '1': {'Paint': {'colour': 5, 'maker': 'ship'}},\n"
    "    '3': {'Paint': {'colour': 6, 'maker': null}}\n"
    "  }\n"
    "}\n";

SceneTest(write, the_text_is_the_same_in_any_storage_and_reads_back_equal, EACH_STORAGE) {
    expect_ok(read_scene(sample));
    expect_text(written(KITH_NULL), quoted(sample));
    const uint64_t hash = kith_world_hash(world);
    expect_round_trip();
    expect_eq(kith_world_hash(world), hash);
}

SceneTest(write, the_order_of_handles_does_not_change_the_text, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(4, Health_id);
    for (size_t i = 3; i > 0; i--) expect_ok(kith_set_parent(world, crowd[i], crowd[0]));
    for (size_t i = 1; i < 4; i++)
        expect_ok(KITH_ADD_PAIR(world, crowd[0], Position, crowd[i], {(int32_t)i, 0}));
    expect_round_trip();
}

SceneTest(write, a_tree_brings_its_objects_and_still_points_outside_when_moved, ONCE) {
    expect_ok(read_scene(
        "{'objects': {'red': {'Paint': {'colour': 5}}, 'other': {'Paint': {}}}, 'entities': ["
        "  {'name': 'port', 'disabled': true, 'children': [{'name': 'ship', 'Paint': '#red',"
        "     'pairs': {'In': 'port'}, 'children': [{'Gun': {'target': 'port/ship'}}]}]},"
        "  {'name': 'sea'}]}"));
    const size_t before = stats().entities;
    expect_ok(read_under(at("sea"), written(at("port/ship"))));
    expect_eq(stats().entities, before + 3);
    expect_eq(kith_target(world, at("sea/ship"), In_id), at("port"));
    expect_eq(KITH_GET(world, child_of(at("sea/ship"), 0), Gun)->target, at("sea/ship"));
    expect_eq(KITH_GET(world, at("sea/ship"), Paint)->colour, 5);
    expect(kith_has(world, at("sea/ship"), KITH_DISABLED));

    expect_ok(kith_set_name(world, at("port"), NULL));
    expect_error(write_nothing(at("sea/ship")), KITH_ERR_MISSING, "ship (", ").pairs.In: ");
}

SceneTest(write, names_that_look_like_the_formats_own_are_kept_apart, ONCE) {
    const kith_id tags[] = {TYPE(.name = "children"), TYPE(.name = "type:children")};
    const kith_entity entity = SPAWN(0, tags[0], tags[1]);
    expect_ok(kith_set_name(world, entity, "#global"));
    expect_ok(kith_add(world, entity, kith_pair(tags[1], entity), NULL));
    const char *text = written(entity);
    expect_ok(kith_destroy(world, entity));
    expect_ok(read_scene(text));
    expect(kith_has(world, at("#global"), tags[0]) && kith_has(world, at("#global"), tags[1]));
    expect_eq(kith_target(world, at("#global"), tags[1]), at("#global"));
}

SceneTest(write, transient_values_are_skipped_and_a_dead_handle_is_null, ONCE) {
    const kith_entity entity = SPAWN(1, TYPE(.name = "Sprite", .size = 8, .transient = true));
    expect_ok(KITH_ADD(world, entity, Gun, {.target = dead_entity()}));
    expect(strstr(written(entity), "Sprite") == NULL);
    expect(strstr(written(entity), "\"target\": null") != NULL);
}

SceneTest(write, what_would_be_lost_is_refused, ONCE) {
    expect_error(write_nothing(SPAWN(1, Velocity_id)), KITH_ERR_TYPE, "Velocity: ", "members");
    expect_error(write_nothing(SPAWN(1, Owned_id)), KITH_ERR_TYPE, "Owned: ", "hook");

    const kith_entity entity = kith_create(world);
    expect_ok(KITH_SET(world, entity, Gun, {.label = "caf\xE9"}));
    expect_error(write_nothing(entity), KITH_ERR_FORMAT, LABEL(entity), ".Gun.label: ", "UTF-8");
    memset(KITH_GET_MUT(world, entity, Gun)->label, 'x', sizeof(Gun){0}.label);
    expect_error(write_nothing(entity), KITH_ERR_FORMAT, ".Gun.label: ", "NUL");

    expect_ok(kith_set_parent(world, entity, KITH_GLOBAL));
    expect_error(write_nothing(KITH_NULL), KITH_ERR_TYPE, "global: ", "children");
}
