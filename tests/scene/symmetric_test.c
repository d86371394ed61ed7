/* Symmetric relations in scenes. */
#include "scene/stage.h"

SceneTest(symmetric_scene, a_pair_may_be_stated_at_either_end_or_both, EACH_STORAGE) {
    register_symmetric_relations();
    const kith_entity old = node(KITH_NULL, "old");
    watch(PAIR(Knows, KITH_ANY));
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'pairs': {'Knows': ['a', 'b', '/old']}},"
                                  "{'name': 'b', 'pairs': {'Knows': 'a'}}")));
    const kith_entity a = at("a");
    const kith_entity b = at("b");
    expect_event_set(ADDED(a, PAIR(Knows, a), 0), ADDED(a, PAIR(Knows, b), 0),
                     ADDED(b, PAIR(Knows, a), 0), ADDED(a, PAIR(Knows, old), 0),
                     ADDED(old, PAIR(Knows, a), 0));
}

SceneTest(symmetric_scene, a_second_partner_is_refused_and_harms_nobody, EACH_STORAGE) {
    register_symmetric_relations();
    const kith_entity old = node(KITH_NULL, "old");
    expect_error(read_scene(ENTITIES("{'pairs': {'Twins': '/old'}}, {'pairs': {'Twins': '/old'}}")),
                 KITH_ERR_EXISTS, "Twins", "exclusive");
    expect(kith_alive(world, old));
    expect_eq(stats().entities, 1);
}
