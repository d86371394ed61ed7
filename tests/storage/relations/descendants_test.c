/* kith_descendants(). */
#include "support/support.h"

static void relate(kith_entity source, kith_id relation, kith_entity target) {
    expect_ok(kith_add(world, source, KITH_PAIR(relation, target), NULL));
}

RelationTest(descendants, a_tree_comes_level_by_level_as_far_as_there_is_room, ONCE) {
    const kith_entity root = node(KITH_NULL, NULL);
    const kith_entity first = node(root, NULL);
    const kith_entity leaf = node(first, NULL);
    const kith_entity second = node(root, NULL);
    expect_sequence(descendants_of(root, ChildOf_id), first, second, leaf);
    expect_sequence(descendants_of(leaf, ChildOf_id), KITH_NULL);
    expect_sequence(descendants_of(dead_entity(), ChildOf_id), KITH_NULL);

    kith_entity out[2] = {0};
    expect_eq(kith_descendants(world, root, ChildOf_id, out, 1), 3);
    expect(out[0] == first && out[1] == KITH_NULL);
}

RelationTest(descendants, a_diamond_or_a_cycle_gives_each_once_and_never_the_root, EACH_STORAGE) {
    const kith_entity *at = create_crowd(5);
    relate(at[1], Likes_id, at[0]);
    relate(at[2], Likes_id, at[1]);
    relate(at[3], Likes_id, at[2]);
    relate(at[3], Likes_id, at[1]);
    relate(at[0], Likes_id, at[3]);
    relate(at[0], Likes_id, at[0]);
    relate(at[4], Needs_id, at[3]);
    expect_set_at(HERE, descendants_of(at[0], Likes_id), LIST_OF(kith_entity, at[1], at[2], at[3]));
    expect_sequence(descendants_of(at[2], Likes_id), at[3], at[0], at[1]);
    expect_eq(descendants_of(at[0], KITH_ANY_TYPE).entities[3], at[4]);
}

RelationTest(descendants, a_chain_may_be_a_million_deep, ONCE) {
    enum { DEPTH = 1000000 };
    const kith_id next = sparse_tag("Next");
    const kith_entity *chain = create_crowd(DEPTH);
    for (size_t i = 1; i < DEPTH; i++) relate(chain[i], next, chain[i - 1]);
    const Listing all = descendants_of(chain[0], next);
    expect_eq(all.count, DEPTH - 1);
    expect_eq(all.entities[DEPTH - 2], chain[DEPTH - 1]);
}

static void trace_descendants(kith_entity entity) {
    trace((char)('0' + kith_descendants(world, entity, KITH_ANY_TYPE, NULL, 0)));
}

RelationTest(descendants, an_observer_lists_those_that_are_dying, EACH_STORAGE) {
    const kith_entity *at = SPAWN_CROWD(3, Health_id);
    relate(at[1], PartOf_id, at[0]);
    relate(at[2], PartOf_id, at[1]);
    react(KITH_ON_REMOVE, Health_id, trace_descendants);
    expect_ok(kith_destroy(world, at[0]));
    expect_trace("012");
    expect_dead(at[0], at[1], at[2]);
}

static void count_descendants(kith_iter *it) {
    Health *counts = KITH_COLUMN_MUT(it, Health, 0);
    for (size_t i = 0; i < it->count; i++)
        counts[i].points = (int32_t)kith_descendants(it->world, it->entities[i], Likes_id, NULL, 0);
}

RelationTest(descendants, each_work_item_searches_on_its_own, EACH_STORAGE) {
    enum { COUNT = 300 };
    const kith_entity *chain = SPAWN_CROWD(COUNT, Health_id);
    for (size_t i = 1; i < COUNT; i++) relate(chain[i], Likes_id, chain[i - 1]);
    expect_ok(kith_query_run_parallel(world, QUERY(KITH_INOUT(Health)), count_descendants, NULL));
    for (size_t i = 0; i < COUNT; i++) expect_eq(number_of(chain[i], Health_id), COUNT - 1 - i);
}
