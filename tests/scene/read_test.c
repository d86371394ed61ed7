/* What a scene makes. */
#include "scene/stage.h"

SceneTest(read, a_scene_makes_the_world_that_the_same_calls_would, EACH_STORAGE) {
    expect_ok(read_scene("{'version': 1, 'global': {'Health': {'points': 9}}, 'entities': ["
                         "  {'name': 'ship', 'Position': {'y': 2}, 'Frozen': true,"
                         "   'pairs': {'Health': {'ship/gun': {'points': 3}}, 'In': '#global'},"
                         "   'children': [{'name': 'gun'}, {}]}]}"));
    const uint64_t hash = kith_world_hash(world);

    restart_stage();
    const kith_entity ship = kith_create(world);
    const kith_entity gun = kith_create(world);
    expect_ok(kith_set_parent(world, gun, ship));
    expect_ok(kith_set_parent(world, kith_create(world), ship));
    expect_ok(kith_set_name(world, ship, "ship"));
    expect_ok(kith_set_name(world, gun, "gun"));
    expect_ok(KITH_ADD(world, KITH_GLOBAL, Health, {9}));
    expect_ok(KITH_ADD(world, ship, Position, {0, 2}));
    expect_ok(kith_add(world, ship, Frozen_id, NULL));
    expect_ok(KITH_ADD_PAIR(world, ship, Health, gun, {3}));
    expect_ok(kith_add(world, ship, kith_pair(In_id, KITH_GLOBAL), NULL));
    expect_eq(kith_world_hash(world), hash);
}

SceneTest(read, members_hold_text_entities_arrays_and_structs, ONCE) {
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'Gun': {'is_loaded': true, 'label': '1234567',"
                                  "  'target': 'b', 'mounts': [{'y': 4}]}}, {'name': 'b'}")));
    const Gun *gun = KITH_GET(world, at("a"), Gun);
    expect(gun->is_loaded);
    expect_text(gun->label, "1234567");
    expect_eq(gun->target, at("b"));
    expect_eq(gun->mounts[0].y, 4);
    expect_eq(gun->mounts[1].y, 0);
}

SceneTest(read, a_value_starts_as_its_hooks_make_it_and_is_never_copied, EACH_STORAGE) {
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'Owned': {}, 'Unique': {'number': 7}, 'Wide': {},"
                                  " 'pairs': {'Owned': 'a'}}")));
    expect_eq(number_of(at("a"), Owned_id), INITIAL_NUMBER);
    expect_eq(number_of(at("a"), Unique_id), 7);
    expect_eq(number_of(at("a"), Wide_id), INITIAL_NUMBER);
    expect_eq(number_of(at("a"), kith_pair(Owned_id, at("a"))), INITIAL_NUMBER);
    expect_eq(ledger.copies, 0);
}

SceneTest(read, paths_start_at_the_parent_at_an_id_or_at_the_roots, ONCE) {
    expect_ok(
        read_scene(ENTITIES("{'name': 'b'}, {'name': 'level', 'children': [{'name': 'c'}]}")));
    expect_ok(read_under(at("level"),
                         ENTITIES("{'name': 'a', 'pairs': {'After': ['b', '/b', 'c', '#x/y']}},"
                                  "{'name': 'b'}, {'id': 'x', 'children': [{'name': 'y'}]}")));
    const kith_entity targets[] = {at("level/b"), at("b"), at("level/c"),
                                   child_of(child_of(at("level"), 3), 0)};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        expect(kith_has(world, at("level/a"), kith_pair(After_id, targets[i])));
}

SceneTest(read, an_object_lives_while_it_is_held_or_stays_if_it_never_was, ONCE) {
    expect_ok(
        read_scene("{'entities': [{'name': 'a', 'Paint': '#red'},"
                   "  {'name': 'b', 'pairs': {'Paint': '#red'}, 'Gun': {'target': '#spare'}}],"
                   " 'objects': {'red': {'Paint': {'colour': 5, 'maker': 'b'}},"
                   "             'spare': {'Paint': {}}}}"));
    const kith_entity red = kith_shared_object(world, at("a"), Paint_id);
    const kith_entity spare = KITH_GET(world, at("b"), Gun)->target;
    expect_eq(kith_target(world, at("b"), Paint_id), red);
    expect_eq(KITH_GET(world, red, Paint)->maker, at("b"));
    expect_ok(kith_destroy(world, at("a")));
    expect_ok(kith_destroy(world, at("b")));
    expect(!kith_alive(world, red));
    expect_ok(kith_object_release(world, spare));
}

SceneTest(read, children_are_disabled_like_their_parent_unless_they_say_otherwise, ONCE) {
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'disabled': true, 'children': ["
                                  "  {'name': 'b'}, {'name': 'c', 'disabled': false}]}")));
    expect(kith_has(world, at("a/b"), KITH_DISABLED));
    expect(!kith_has(world, at("a/c"), KITH_DISABLED));
}

static void vanish(kith_entity entity) {
    expect_eq(entity, at("a/marker"));
    expect_ok(kith_destroy(world, entity));
}

SceneTest(read, an_observer_finds_names_and_may_destroy_what_is_being_made, ONCE) {
    react(KITH_ON_ADD, Frozen_id, vanish);
    expect_ok(read_scene(
        ENTITIES("{'name': 'a', 'children': [{'name': 'marker', 'Frozen': true, 'Owned': {}}]},"
                 "{'name': 'b', 'pairs': {'In': 'a/marker'}}, {'pairs': {'Aboard': 'a/marker'}}")));
    expect_eq(stats().entities, 2);
    expect_eq(kith_target(world, at("b"), In_id), KITH_NULL);
}

#define ANNOTATED(NOTE) \
    "{" NOTE "'global': {" NOTE "'Health': {}}," \
    " 'objects': {" NOTE "'red': {" NOTE "'Paint': {" NOTE "'colour': 5}}}, 'entities': [" \
    "  {" NOTE "'name': 'a', 'Paint': '#red', 'Gun': {'mounts': [{" NOTE "'x': 1}]}," \
    "   'pairs': {" NOTE "'In': {" NOTE "'a': true}, 'Health': {" NOTE "'a': {" NOTE \
    "'points': 2}}}," \
    "   'children': [{'name': 'b'}]}," \
    "  {'instance_of': 'a', 'overrides': {" NOTE "'b': {" NOTE "'Frozen': true}}}]}"

SceneTest(read, a_comment_or_a_schema_is_ignored_in_any_object, ONCE) {
    expect_ok(read_scene(ANNOTATED("")));
    const uint64_t hash = kith_world_hash(world);
    static const char *const scenes[] = {
        ANNOTATED("'_comment': 'why', "),
        ANNOTATED("'$schema': 'a.json', '_comment': ['a', 'b'], ")};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        restart_stage();
        expect_ok(read_scene(scenes[i]));
        expect_eq(kith_world_hash(world), hash);
    }
    expect_ok(read_scene(
        ENTITIES("{'name': 'c', 'Frozen': {'_comment': 'tag'}, 'Velocity': {'_comment': {}}}")));
    expect(kith_has(world, at("c"), Frozen_id) && kith_has(world, at("c"), Velocity_id));
    expect_refused("{'objects': {'red': {'_comment': ''}}}", KITH_ERR_FORMAT, "one key");
    expect_refused(ENTITIES("{'type:_comment': ''}"), KITH_ERR_TYPE, "no type");
}

SceneTest(read, a_type_or_a_member_may_be_named_like_a_comment, ONCE) {
    const kith_member number = {.name = "_comment", .kind = KITH_I32};
    const kith_id plain = TYPE(.name = "_comment", .size = sizeof(int32_t), KITH_MEMBERS(number));
    const kith_id shared =
        TYPE(.name = "$schema", .size = sizeof(int32_t), .shared = true, KITH_MEMBERS(number));
    expect_ok(read_scene("{'objects': {'o': {'$schema': {'_comment': 3}}}, 'entities': ["
                         "  {'name': 'a', '_comment': {'_comment': 1}, '$schema': '#o',"
                         "   'pairs': {'_comment': {'a': {'_comment': 2}}}}]}"));
    expect_eq(number_of(at("a"), plain), 1);
    expect_eq(number_of(at("a"), kith_pair(plain, at("a"))), 2);
    expect_eq(number_of(at("a"), shared), 3);
}

SceneTest(read, an_entity_or_an_object_may_be_named_like_a_comment, ONCE) {
    expect_ok(read_scene(
        "{'objects': {'_comment': {'Paint': {'colour': 5}}}, 'entities': ["
        "  {'name': '_comment', 'children': [{'name': '_comment'}]},"
        "  {'name': 'a', 'instance_of': '_comment', 'overrides': {'_comment': {'Paint': "
        "'#_comment'}},"
        "   'pairs': {'In': {'_comment': true}, 'Health': {'_comment': {'points': 2}}}}]}"));
    expect_eq(number_of(at("a/_comment"), Paint_id), 5);
    expect_eq(kith_target(world, at("a"), In_id), at("_comment"));
    expect_eq(number_of(at("a"), kith_pair(Health_id, at("_comment"))), 2);
}

SceneTest(read, an_empty_scene_makes_nothing, ONCE) {
    expect_ok(read_scene("{}"));
    expect_ok(read_scene(ENTITIES("")));
    expect_eq(stats().entities, 0);
}

SceneTest(read, entities_are_told_from_what_only_looks_like_them, ONCE) {
    expect_ok(read_scene(
        "{'_comment': {'entities': [{}]}, 'entities': ["
        "  {'name': 'children', '_comment': [{'children': [{}]}, '}\\']'], 'children' : [ ]},"
        "  {'name': 'a', '\\u0063hildren': [{'name': 'b', 'children': [{'name': 'c'}]}]},"
        "  {'children': [{'name': '{'}], 'name': 'd'}]}"));
    expect_eq(stats().entities, 6);
    expect_eq(kith_children(world, at("children"), NULL, 0), 0);
    expect_eq(child_of(at("a/b"), 0), at("a/b/c"));
    expect_eq(child_of(at("d"), 0), at("d/{"));
}
