/* An ordered query runs level by level. */
#include "threads/rig/fixture.h"

enum { WIDTH = CROWD / 2 - 10 };

/* Two levels that are wide enough to split, and then a chain. The top of the tree is at the end of
 * the table, and children are far from their parents, so that the order of the rows is no help. */
static size_t parent_of(size_t child) {
    if (child >= CROWD - 1 - WIDTH) return CROWD - 1;
    if (child >= CROWD - 1 - 2 * WIDTH) return CROWD - 2 - child % WIDTH;
    return child + 1;
}

static uint64_t heat_from_the_top(size_t node) {
    uint64_t heat = 2 * node;
    while (node != CROWD - 1) {
        node = parent_of(node);
        heat += 2 * node;
    }
    return heat;
}

/* Returns a query that writes HEAT, and reads that of the target. */
static kith_query *grow_tree(kith_id relation) {
    spawn_crowd();
    for (size_t i = 0; i < CROWD - 1; i++) {
        expect_ok(kith_add(world, crowd[i], kith_pair(relation, crowd[parent_of(i)]), NULL));
    }
    return query_from(
        &(kith_query_desc){{WRITES(HEAT), {HEAT, .via = relation}}, .order_by_depth = relation});
}

static void inherit_heat(kith_iter *it) {
    uint64_t *heat = kith_column_mut(it, 0, HEAT);
    const uint64_t *inherited = kith_single(it, 1, HEAT);
    for (size_t i = 0; i < it->count; i++) heat[i] += *inherited;
}

static void expect_one_run_to_reach_the_leaves(kith_id relation) {
    expect_ok(run_parallel(grow_tree(relation), inherit_heat, NULL));
    for (size_t i = 0; i < CROWD; i++) {
        expect_eq(value_of(world, crowd[i], HEAT), heat_from_the_top(i));
    }
}

ThreadTest(one_run_carries_a_value_down_the_hierarchy, EVERY_SETUP) {
    expect_one_run_to_reach_the_leaves(KITH_CHILD_OF);
}

ThreadTest(one_run_carries_a_value_down_a_relation_in_tables, ONE_AND_EIGHT) {
    expect_one_run_to_reach_the_leaves(INSIDE);
}

static void sprout(kith_iter *it) {
    expect(!kith_has(it->world, kith_owner(it, 1), FRIEND));
    for (size_t i = 0; i < it->count; i++) {
        expect_ok(kith_add(it->world, it->entities[i], FRIEND, VALUE(kith_create(it->world))));
    }
}

ThreadTest(the_queues_of_all_levels_wait_for_the_last, ONE_AND_EIGHT | JOBS_IN_TURN) {
    expect_ok(run_parallel(grow_tree(KITH_CHILD_OF), sprout, NULL));
    expect_eq(kith_world_stats(world).entities, 2 * CROWD - 1);
    expect_same_in_every_setup(digest_of(world));
}
