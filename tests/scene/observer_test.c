/* What observers see of a scene. */
#include "scene/stage.h"

/* Every kind of id, on a prefab, an instance of it, an instance of a living prefab and their
 * descendants, with references forwards and in a circle. */
static const char fleet[] =
    "{'global': {'Health': {}, 'pairs': {'In': 'b'}}, 'entities': ["
    "  {'Frozen': true, 'Paint': '#red', 'pairs': {'In': 'b/gun', 'Paint': '#red'}, 'name': 'a',"
    "   'prefab': true, 'children': [{'Gun': {'target': 'b'}, 'name': 'gun',"
    "     'children': [{'disabled': true, 'pairs': {'Health': {'a': {'points': 2}}}}]}]},"
    "  {'instance_of': 'a', 'name': 'b', 'overrides': {'gun': {'Position': {'x': 3}}}},"
    "  {'Health': {'points': 4}, 'instance_of': '/raft'}],"
    " 'objects': {'red': {'Paint': {'colour': 5}}}}";

static void note_world(kith_world *from, kith_event kind, kith_entity entity, kith_id id,
                       void *first_seen) {
    char **first = first_seen;
    if (!*first) *first = written(KITH_NULL);
    expect_text(written(KITH_NULL), *first);
    log_event(from, kind, entity, id, NULL);
}

SceneTest(observer, each_id_is_announced_once_when_the_whole_scene_is_there, EACH_STORAGE) {
    expect_ok(read_scene(ENTITIES("{'name': 'raft', 'children': [{'Position': {}}]}")));
    char *seen = NULL;
    const kith_id observed[] = {ANY_ID, PAIR(ChildOf, KITH_ANY), KITH_PREFAB, KITH_DISABLED};
    for (size_t i = 0; i < COUNT_OF(observed); i++)
        OBSERVER(.id = observed[i], .events = ALL_EVENTS, .fn = note_world, .ctx = &seen);
    expect_ok(read_scene(fleet));
    expect_text(seen, written(KITH_NULL));
    enum { PARENTS = 5, PREFABS = 3, DISABLED = 2, OF_GLOBAL = 2, PARTS = 6 + 7 + 2 };
    expect_eq(skip_events(), PARENTS + PREFABS + DISABLED + OF_GLOBAL + PARTS);
}

static void expect_position(kith_entity entity) {
    expect_eq(number_of(entity, Position_id), 4);
    trace('p');
}

SceneTest(observer, the_order_of_the_keys_hides_no_component, EACH_STORAGE) {
    react(KITH_ON_ADD, Health_id, expect_position);
    expect_ok(read_scene(ENTITIES("{'Health': {}, 'Position': {'x': 4}},"
                                  "{'Position': {'x': 4}, 'Health': {}}")));
    expect_trace("pp");
}

static void destroy_b(kith_entity entity) {
    (void)entity;
    expect_ok(kith_destroy(world, at("b")));
}

SceneTest(observer, what_one_destroys_has_been_announced_before_it_is_removed, EACH_STORAGE) {
    react(KITH_ON_ADD, Frozen_id, destroy_b);
    OBSERVER(.id = Health_id, .events = KITH_ON_ADD, .fn = trace_observer, .ctx = letter('+'));
    OBSERVER(.id = Health_id, .events = KITH_ON_REMOVE, .fn = trace_observer, .ctx = letter('-'));
    expect_ok(read_scene(ENTITIES("{'Frozen': true}, {'name': 'b', 'Health': {}}")));
    expect_trace("+-");
}

SceneTest(observer, a_scene_is_refused_while_the_program_has_muted_them, ONCE) {
    expect_ok(kith_mute_begin(world));
    expect_refused(ENTITIES("{'Owned': {}}"), KITH_ERR_BUSY, "kith_mute_begin");
    expect_ok(kith_mute_end(world, NULL, 0));
}

SceneTest(observer, an_entity_enters_once_and_only_if_it_matches_when_whole, EACH_STORAGE) {
    WATCH_MATCHES(KITH_HAS(Health), KITH_HAS(Position), KITH_NOT(Frozen));
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'Health': {}, 'Position': {}, 'prefab': true},"
                                  "{'name': 'b', 'instance_of': 'a'},"
                                  "{'name': 'c', 'Position': {}, 'Health': {}},"
                                  "{'Health': {}, 'Position': {}, 'Frozen': true}")));
    expect_event_set(ENTERED(at("b")), ENTERED(at("c")));
}
