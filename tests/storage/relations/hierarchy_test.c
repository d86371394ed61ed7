/* Parents and children, and what is done to a whole tree. */
#include "support/support.h"

WorldTest(hierarchy, children_are_listed_in_the_order_of_their_attaching, EACH_TIMING) {
    const kith_entity parent = kith_create(world);
    const kith_entity *kids = create_crowd(4);
    const size_t tables = stats().tables;
    for (int i = 4; i-- > 0;) apply(kith_set_parent(world, kids[i], parent));
    expect_children(parent, kids[3], kids[2], kids[1], kids[0]);
    expect_eq(stats().tables, tables);

    apply(kith_destroy(world, kids[2]));
    apply(kith_set_parent(world, kids[3], KITH_NULL));
    expect_eq(kith_parent(world, kids[3]), KITH_NULL);
    apply(kith_add(world, kids[3], PAIR(ChildOf, parent), NULL));
    expect_ok(kith_gc(world));
    expect_children(parent, kids[1], kids[0], kids[3]);
}

WorldTest(hierarchy, the_same_parent_again_changes_nothing, EACH_TIMING) {
    const kith_entity parent = node(KITH_NULL, "parent");
    const kith_entity first = node(parent, "first");
    const kith_entity second = node(parent, "second");
    apply(kith_set_parent(world, first, parent));
    apply(kith_set(world, first, PAIR(ChildOf, parent), NULL));
    apply(kith_set_parent(world, parent, KITH_NULL));
    expect_children(parent, first, second);
}

WorldTest(hierarchy, a_child_takes_its_descendants_to_a_new_parent, EACH_TIMING) {
    const kith_entity old = kith_create(world);
    const kith_entity new = kith_create(world);
    const kith_entity child = node(old, NULL);
    const kith_entity grandchild = node(child, NULL);
    apply(kith_set_parent(world, child, new));
    apply(kith_destroy(world, old));
    expect_children(new, child);
    expect_children(child, grandchild);
    apply(kith_destroy(world, new));
    expect_dead(child, grandchild);
}

WorldTest(hierarchy, no_entity_becomes_its_own_ancestor, EACH_TIMING) {
    const kith_entity root = kith_create(world);
    const kith_entity child = node(root, NULL);
    const kith_entity grandchild = node(node(child, NULL), NULL);
    expect_error(APPLIED(kith_set_parent(world, child, child)), KITH_ERR_CYCLE, "kith_set_parent");
    expect_error(APPLIED(kith_set_parent(world, child, grandchild)), KITH_ERR_CYCLE, LABEL(child));
    expect_children(root, child);
    expect_children(grandchild, KITH_NULL);
}

WorldTest(hierarchy, children_spawned_together_are_in_the_order_of_their_handles, EACH_TIMING) {
    const kith_entity parent = kith_create(world);
    kith_entity kids[3];
    apply(kith_spawn_many(world, &(kith_value){.id = PAIR(ChildOf, parent)}, 1, 3, kids));
    expect_children(parent, kids[0], kids[1], kids[2]);
}

WorldTest(hierarchy, disabling_hides_a_tree_until_it_is_enabled, EACH_STORAGE | EACH_TIMING) {
    const kith_entity root = SPAWN(0, Owned_id);
    const kith_entity branch = SPAWN(1, Owned_id, PAIR(ChildOf, root));
    const kith_entity leaf = SPAWN(2, Owned_id, PAIR(ChildOf, branch));
    kith_query *query = QUERY(KITH_IN(Owned));
    apply(kith_enable(world, branch, false));
    expect_matches(query, root);
    apply(kith_enable(world, root, false));
    expect_no_matches(query);

    apply(kith_enable(world, root, true));
    apply(kith_enable(world, root, true));
    expect_matches(query, root, branch, leaf);
    expect_eq(number_of(leaf, Owned_id), 2);
}

WorldTest(hierarchy, a_prefab_tree_is_seen_only_by_queries_that_name_the_tag, EACH_TIMING) {
    const kith_entity root = kith_create(world);
    const kith_entity branch = node(root, NULL);
    const kith_entity leaf = node(branch, NULL);
    apply(kith_make_prefab(world, leaf));
    apply(kith_make_prefab(world, branch));
    expect_matches(EVERYTHING(), root);
    expect_matches(QUERY({.id = KITH_PREFAB}), branch, leaf);
}

WorldTest(hierarchy, a_queued_call_on_a_tree_takes_the_tree_as_it_is_at_its_turn, ONCE) {
    const kith_entity root = kith_create(world);
    kith_defer_begin(world);
    node(root, NULL);
    expect_ok(kith_enable(world, root, false));
    const kith_entity late = node(root, NULL);
    expect_ok(kith_defer_end(world));
    expect_matches(EVERYTHING(), late);
}

WorldTest(hierarchy, a_world_freed_with_a_tree_and_an_ordered_query_gives_all_back, EACH_HEAP) {
    const size_t bytes = heap.live_bytes;
    const kith_world_desc desc = world_desc();
    kith_world *other = kith_world_new(&desc);
    kith_entity parent = KITH_NULL;
    for (int i = 0; i < 100; i++) {
        const kith_entity child = kith_create(other);
        expect_ok(kith_set_parent(other, child, parent));
        expect_ok(kith_set_name(other, child, "link"));
        parent = child;
    }
    kith_query *query = kith_query_new(other, &(kith_query_desc){.order_by_depth = ChildOf_id});
    kith_iter left_open = kith_query_iter(other, query);
    expect(kith_next(&left_open));
    expect_ok(kith_set_name(other, parent, "queued"));
    kith_world_free(other);
    expect_eq(heap.live_bytes, bytes);
}
