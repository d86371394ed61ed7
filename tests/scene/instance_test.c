/* Instances of prefabs, from the scene and from the world. */
#include "scene/stage.h"

#define PAINTS "'objects': {'red': {'Paint': {'colour': 5}}}"
#define TANK \
    "{'name': 'tank', 'prefab': true, 'Position': {'x': 1, 'y': 2}, 'Frozen': true," \
    " 'Paint': '#red', 'Owned': {'number': 3}, 'pairs': {'In': 'depot'}, 'children': [" \
    "   {'name': 'turret', 'Gun': {'target': 'tank'}, 'pairs': {'Health': {'tank': {'points': " \
    "4}}}}," \
    "   {'disabled': true, 'pairs': {'Paint': '#red'}}]}, {'name': 'depot'}"

/* Runs a check with the prefab later in the same scene, and with one that is in the world. */
#define with_each_prefab(instances, check) \
    do { \
        expect_ok(read_scene("{" PAINTS ", 'entities': [" instances ", " TANK "]}")); \
        check(); \
        restart_stage(); \
        expect_ok(read_scene("{" PAINTS ", 'entities': [" TANK "]}")); \
        expect_ok(read_scene(ENTITIES(instances))); \
        check(); \
    } while (0)

static void expect_a_clone(void) {
    const kith_entity instance = at("a");
    expect_eq(KITH_GET(world, at("a/turret"), Gun)->target, instance);
    expect_eq(number_of(instance, Owned_id), 3);
    expect_eq(kith_shared_object(world, instance, Paint_id),
              kith_shared_object(world, at("tank"), Paint_id));

    const kith_entity clone = kith_clone(world, at("tank"));
    expect_ok(kith_set_name(world, instance, NULL));
    expect_ok(kith_remove(world, instance, Owned_id));
    expect_ok(kith_remove(world, clone, Owned_id));
    expect_text(written(instance), written(clone));
}

SceneTest(instance, an_instance_is_what_a_clone_would_be, EACH_STORAGE) {
    with_each_prefab("{'name': 'a', 'instance_of': 'tank'}", expect_a_clone);
}

static void expect_overrides(void) {
    expect_eq(KITH_GET(world, at("a"), Position)->x, 1);
    expect_eq(KITH_GET(world, at("a"), Position)->y, 9);
    expect_eq(KITH_GET(world, at("tank"), Position)->y, 2);
    expect(!kith_has(world, at("a"), Frozen_id) && !kith_has(world, at("a"), Owned_id));
    expect_eq(kith_target(world, at("a"), In_id), at("a/turret"));
    expect_text(KITH_GET(world, at("a/turret"), Gun)->label, "big");
    expect_eq(KITH_GET(world, at("a/turret"), Gun)->target, at("a"));
    expect(kith_has(world, at("a/turret"), KITH_DISABLED));
    expect_eq(child_of(at("a"), 2), at("a/flag"));
}

SceneTest(instance, an_instance_changes_adds_and_leaves_out_what_it_names, ONCE) {
    with_each_prefab("{'name': 'a', 'instance_of': 'tank', 'Position': {'y': 9}, 'Frozen': false,"
                     " 'Owned': null, 'pairs': {'In': 'a/turret'}, 'children': [{'name': 'flag'}],"
                     " 'overrides': {'turret': {'Gun': {'label': 'big'}, 'disabled': true}}}",
                     expect_overrides);
}

SceneTest(instance, a_shorter_array_keeps_the_tail_of_the_prefabs, ONCE) {
    expect_ok(
        read_scene(ENTITIES("{'name': 'a', 'Gun': {'mounts': [{'x': 1}, {'x': 2}]}},"
                            "{'name': 'b', 'instance_of': 'a', 'Gun': {'mounts': [{'x': 9}]}}")));
    expect_eq(KITH_GET(world, at("b"), Gun)->mounts[0].x, 9);
    expect_eq(KITH_GET(world, at("b"), Gun)->mounts[1].x, 2);
}

static void expect_nesting(void) {
    const Gun *gun = KITH_GET(world, at("a/lead/turret"), Gun);
    expect(gun->is_loaded);
    expect_text(gun->label, "mine");
    expect_eq(gun->target, at("a/lead"));
    expect(kith_has(world, at("squad/lead/turret"), KITH_PREFAB));
    expect(!kith_has(world, at("a/lead/turret"), KITH_PREFAB));
}

SceneTest(instance, a_prefab_may_hold_instances_and_overrides_add_up, ONCE) {
    with_each_prefab(
        "{'name': 'a', 'instance_of': 'squad',"
        " 'overrides': {'lead/turret': {'Gun': {'label': 'mine'}}}},"
        "{'name': 'squad', 'prefab': true, 'children': [{'name': 'lead',"
        " 'instance_of': 'tank', 'overrides': {'turret': {'Gun': {'is_loaded': true}}}}]}",
        expect_nesting);
}

SceneTest(instance, what_cannot_be_inherited_is_refused, ONCE) {
    expect_ok(read_scene("{" PAINTS ", 'entities': [" TANK ", {'name': 'key', 'Unique': {}}]}"));
    expect_refused(ENTITIES("{'instance_of': 'key'}"), KITH_ERR_TYPE, "entities[0]: ", "Unique");
    expect_refused(ENTITIES("{'instance_of': '#global'}"), KITH_ERR_TYPE, "[0].instance_of: ");
    expect_refused(ENTITIES("{'instance_of': 'tank', 'children': [{'name': 'turret'}]}"),
                   KITH_ERR_EXISTS, "entities[0].children[0].name: ", "overrides");
    expect_refused(ENTITIES("{'instance_of': 'tank', 'overrides': {'turet': {}}}"),
                   KITH_ERR_MISSING, "entities[0].overrides.turet: ", "nearest is \"turret\"");
    expect_refused(ENTITIES("{'instance_of': 'tank', 'overrides': {'turret': {'name': 'x'}}}"),
                   KITH_ERR_FORMAT, "overrides.turret.name: ");
    expect_refused(
        ENTITIES("{'instance_of': 'tank', 'children': [{'name': 'x'}], 'overrides': {'x': {}}}"),
        KITH_ERR_FORMAT, "does not come from the prefab");
    expect_refused(ENTITIES("{'overrides': {}}"), KITH_ERR_FORMAT, "instance_of");
}

SceneTest(instance, a_prefab_that_would_hold_itself_is_refused, ONCE) {
    expect_refused(ENTITIES("{'name': 'a', 'instance_of': 'a'}"), KITH_ERR_CYCLE, "entities[0]: ");
    expect_refused(ENTITIES("{'name': 'a', 'children': [{'instance_of': 'b'}]},"
                            "{'name': 'b', 'instance_of': 'a'}"),
                   KITH_ERR_CYCLE, "instance_of");
}
