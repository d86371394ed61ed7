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

SceneTest(symmetric_scene, a_second_partner_is_refused_before_the_world_is_touched, EACH_STORAGE) {
    register_symmetric_relations();
    node(KITH_NULL, "single");
    expect_ok(kith_add(world, node(KITH_NULL, "wife"), PAIR(Weds, kith_create(world)), NULL));
    expect_refused(ENTITIES("{'pairs': {'Weds': '/single'}}, {'pairs': {'Weds': '/single'}}"),
                   KITH_ERR_EXISTS, "entities[1].pairs.Weds", "a second partner");
    expect_refused(ENTITIES("{'name': 'a', 'pairs': {'Weds': 'b'}},"
                            "{'name': 'b', 'pairs': {'Weds': 'b'}}"),
                   KITH_ERR_EXISTS, "pairs.Weds", "a second partner");
    expect_refused(ENTITIES("{'pairs': {'Weds': '/wife'}}"), KITH_ERR_EXISTS,
                   "entities[0].pairs.Weds");
    expect_refused(ENTITIES("{'instance_of': '/wife'}"), KITH_ERR_EXISTS, "entities[0].pairs.Weds");
    expect_refused("{'global': {'pairs': {'Weds': '/wife'}}}", KITH_ERR_EXISTS,
                   "global.pairs.Weds");
    expect_refused(ENTITIES("{'pairs': {'Twins': '#global'}}"), KITH_ERR_TYPE,
                   "entities[0].pairs.Twins", "cascading");
    expect_ok(read_scene(ENTITIES("{'name': 'a', 'pairs': {'Weds': 'b', 'Twins': 'a'}},"
                                  "{'name': 'b', 'pairs': {'Weds': 'a', 'Twins': '/wife'}}")));
}

static bool attempt_a_twin(size_t grants, Outage outage) {
    set_stage();
    register_symmetric_relations();
    const kith_entity old = node(KITH_NULL, "old");
    heap_fail_after(grants, outage);
    const kith_status status =
        read_scene(ENTITIES("{'pairs': {'Twins': '/old'}}, {'Health': {'points': 1}}"));
    const bool has_met_it = heap_recover();
    if (status != KITH_OK) expect_report(KITH_ERR_MEMORY, "out of memory");
    expect(kith_alive(world, old));
    return has_met_it;
}

WorldTest(symmetric_scene, one_that_runs_out_of_memory_takes_no_twin_with_it, ONCE) {
    for (size_t grants = 0; attempt_a_twin(grants, FAIL_ONCE); grants++) restart_world();
}
