/* What a kept order asks of the allocator. */
#include "support/support.h"

/* Longer than the collector waits. */
enum { FRAMES = 200 };

static void count_visits(kith_iter *it) {
    *(size_t *)it->ctx += it->count;
}

static size_t visits, visits_of_the_root;

static void add_ordered_systems(void) {
    SYSTEM(.query = {{KITH_IN(Follows), {Follows_id, KITH_OPTIONAL, .via = ChildOf_id}},
                     .order_by_depth = ChildOf_id},
           .fn = count_visits, .ctx = &visits);
    SYSTEM(.query = {{KITH_IN(Follows)}, .gather = true, .sort.member = "number"},
           .fn = count_visits, .ctx = &visits);
}

static void expect_step_over(size_t count) {
    visits = 0;
    expect_ok(kith_step(world, 0));
    expect_eq(visits, 2 * count);
}

static kith_entity *grow_tree(size_t count) {
    kith_entity *tree = SPAWN_CROWD(count, Follows_id);
    for (size_t i = 1; i < count; i++) expect_ok(kith_set_parent(world, tree[i], tree[i / 4]));
    return tree;
}

/* Leaves are replaced, a branch moves to and fro, and keys change. */
static void churn(kith_entity *tree, size_t count, size_t frame) {
    for (size_t i = count - 1 - frame % 10; i > count - 100; i -= 10) {
        expect_ok(kith_destroy(world, tree[i]));
        tree[i] = SPAWN(i, Follows_id, PAIR(ChildOf, tree[i / 4]));
    }
    expect_ok(kith_set_parent(world, tree[20], tree[frame % 2 ? 1 : 30]));
    *(int32_t *)kith_get_mut(world, tree[frame % 10], Follows_id) ^= 0x155;
}

RelationTest(order_memory, a_steady_frame_with_churn_allocates_nothing, EACH_STORAGE | EACH_HEAP) {
    enum { COUNT = 1000 };
    kith_entity *tree = grow_tree(COUNT);
    add_ordered_systems();
    size_t requests = 0;
    for (size_t frame = 0; frame < 2 * (size_t)FRAMES; frame++) {
        if (frame == FRAMES) requests = heap.requests;
        churn(tree, COUNT, frame);
        expect_step_over(COUNT);
    }
    expect_eq(heap.requests, requests);
}

/* The bytes of a world that had a large tree, and has run for a while with its root alone. */
static size_t bytes_after_shrinking(bool is_ordered) {
    enum { COUNT = 20000 };
    restart_world();
    register_relations();
    const kith_entity *tree = grow_tree(COUNT);
    expect_ok(kith_add(world, tree[0], Position_id, NULL));
    if (is_ordered) {
        add_ordered_systems();
        /* This one stays small, and so goes on reading the journal that the others have widened. */
        SYSTEM(.query = {{KITH_IN(Position)}, .order_by_depth = ChildOf_id}, .fn = count_visits,
               .ctx = &visits_of_the_root);
        expect_step_over(COUNT);
    }
    expect_ok(kith_destroy_many(world, tree + 1, 3));
    for (int frame = 0; frame < 2 * FRAMES; frame++) expect_step_over(is_ordered);
    return heap.live_bytes;
}

WorldTest(order_memory, it_comes_back_after_the_world_has_shrunk, EACH_STORAGE) {
    enum { FOR_SMALL_ORDERS = 80 * 1024 }; /* most of it the lanes of a cursor */
    const size_t plain = bytes_after_shrinking(false);
    expect(bytes_after_shrinking(true) < plain + FOR_SMALL_ORDERS);
}

RelationTest(order_memory, a_full_collection_takes_all_of_it_and_the_next_run_is_right,
             EACH_STORAGE) {
    enum { COUNT = 5000 };
    grow_tree(COUNT);
    add_ordered_systems();
    expect_ok(kith_gc(world));
    const size_t before = heap.live_bytes;
    expect_step_over(COUNT);
    expect(heap.live_bytes > before + COUNT * sizeof(kith_entity));
    expect_ok(kith_gc(world));
    expect_eq(heap.live_bytes, before);
    expect_step_over(COUNT);
}
