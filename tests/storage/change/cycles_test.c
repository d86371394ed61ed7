/* Acyclic relations in graphs that are large enough to get levels. */
#include "support/support.h"

#include <string.h>

enum { NODES = 300 };

static kith_entity *nodes;
static bool needs[NODES][NODES];
static uint64_t dice;

static size_t roll(size_t sides) {
    dice = dice * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(dice >> 33) % sides;
}

static bool leads_to(size_t from, size_t to) {
    size_t found[NODES] = {from};
    bool is_found[NODES] = {false};
    size_t count = 1;
    is_found[from] = true;
    for (size_t i = 0; i < count; i++) {
        const bool *row = needs[found[i]];
        for (const bool *at = row; (at = memchr(at, true, NODES - (size_t)(at - row))); at++) {
            const size_t next = (size_t)(at - row);
            if (is_found[next]) continue;
            is_found[next] = true;
            found[count++] = next;
        }
    }
    return is_found[to];
}

static kith_status add_need(size_t source, size_t target) {
    return kith_add(world, nodes[source], PAIR(Needs, nodes[target]), NULL);
}

/* The pair must be refused exactly if it closes a cycle. */
static void try_need(size_t source, size_t target) {
    if (leads_to(target, source)) {
        expect_error(add_need(source, target), KITH_ERR_CYCLE, "Needs");
    } else if (!needs[source][target]) {
        expect_ok(add_need(source, target));
        needs[source][target] = true;
    }
}

static void drop_need(size_t source, size_t target) {
    expect_ok(kith_remove(world, nodes[source], PAIR(Needs, nodes[target])));
    needs[source][target] = false;
}

static void make_nodes(void) {
    nodes = create_crowd(NODES);
    memset(needs, 0, sizeof needs);
    dice = 1;
}

/* Each node needs the one that is `distance` before it. */
static void chain(size_t distance) {
    for (size_t i = distance; i < NODES; i++) try_need(i, i - distance);
}

/* The second pass has much above and below each pair, which gives the relation levels. */
static void make_ladder(void) {
    make_nodes();
    chain(1);
    chain(2);
}

static void replace_node(size_t node) {
    expect_ok(kith_destroy(world, nodes[node]));
    for (size_t i = 0; i < NODES; i++) needs[node][i] = needs[i][node] = false;
    const size_t target = (node + 1 + roll(NODES - 1)) % NODES;
    nodes[node] = SPAWN(0, PAIR(Needs, nodes[target]));
    needs[node][target] = true;
}

RelationTest(cycles, only_cycles_are_refused_while_a_graph_is_rewired, EACH_STORAGE) {
    make_ladder();
    for (int turn = 0; turn < 3000; turn++) {
        const size_t node = roll(NODES);
        if (turn % 4 == 0) {
            replace_node(node);
        } else {
            try_need(node, roll(2) ? roll(NODES) : (node + NODES - 3 + roll(7)) % NODES);
        }
        if (turn % 50 == 0) expect_ok(kith_world_validate(world));
    }
}

RelationTest(cycles, a_node_that_moves_to_the_same_gap_again_and_again_keeps_its_order,
             EACH_STORAGE) {
    make_ladder();
    for (size_t i = 0; i < NODES; i++) {
        for (size_t distance = 1; distance <= 2 && distance <= i; distance++)
            drop_need(i, i - distance);
    }
    /* Each comes between the one before and the last, which halves the room there. */
    try_need(NODES - 1, NODES - 2);
    for (size_t i = NODES - 2; i-- > 0;) {
        try_need(NODES - 1, i);
        try_need(i, i + 1);
        try_need(i + 1, i);
        try_need(i, NODES - 1);
    }
}

RelationTest(cycles, a_leaf_that_gains_a_target_is_below_it_from_then_on, EACH_STORAGE) {
    make_ladder();
    drop_need(1, 0);
    drop_need(2, 0);
    try_need(0, NODES / 2);
    try_need(NODES / 2, 0);
    try_need(1, 0);
}

RelationTest(cycles, a_restore_brings_back_the_old_direction, EACH_STORAGE) {
    make_nodes();
    expect_ok(add_need(0, 1));
    kith_snapshot *before = kith_snapshot_new(world);
    expect_ok(kith_snapshot_take(before));
    drop_need(0, 1);
    chain(1);
    chain(2);
    expect_ok(kith_snapshot_restore(before));
    expect_error(add_need(1, 0), KITH_ERR_CYCLE, "Needs");
    kith_snapshot_free(before);
}

RelationTest(cycles, the_collector_comes_to_rest_and_the_check_stays_true, ONCE) {
    make_ladder();
    while (kith_gc_step(world, 0)) continue;
    try_need(0, NODES - 1);
    try_need(NODES - 1, 0);
}

static bool attempt_ladder(size_t grants, Outage outage) {
    const kith_id after = TYPE(.name = "After", .acyclic = true, .storage = KITH_STORAGE_SPARSE);
    nodes = create_crowd(NODES);
    for (size_t i = 2; i < NODES; i++)
        expect_ok(kith_add(world, nodes[i], KITH_PAIR(after, nodes[i - 2]), NULL));
    heap_fail_after(grants, outage);
    kith_status status = KITH_OK;
    size_t next = 1;
    for (; next < NODES && status == KITH_OK; next++)
        status = kith_set(world, nodes[next], KITH_PAIR(after, nodes[next - 1]), NULL);
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "kith_set");
    for (next--; next < NODES; next++) {
        expect_ok(kith_set(world, nodes[next], KITH_PAIR(after, nodes[next - 1]), NULL));
        expect_error(kith_add(world, nodes[next - 1], KITH_PAIR(after, nodes[next]), NULL),
                     KITH_ERR_CYCLE, "After");
    }
    return met_outage;
}

WorldTest(cycles, the_check_stays_true_after_memory_has_run_out, ONCE) {
    fail_each_allocation(attempt_ladder);
}
