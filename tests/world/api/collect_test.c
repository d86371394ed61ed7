/* The collector. */
#include "support/support.h"

enum { PATIENCE = 32, ENOUGH_SLICES = 10000 };

static void run_slices(int count) {
    for (int i = 0; i < count; i++) kith_gc_step(world, 0);
}

static void collect_in_slices(uint32_t budget) {
    for (int slices = 0; kith_gc_step(world, budget); slices++) expect(slices < ENOUGH_SLICES);
}

/* Takes an entity through a table for each tag, and leaves them all empty. */
static void leave_empty_tables(const kith_id *tags, size_t count) {
    const kith_entity entity = SPAWN(1, Position_id);
    for (size_t i = 0; i < count; i++) {
        expect_ok(kith_add(world, entity, tags[i], NULL));
        expect_ok(kith_remove(world, entity, tags[i]));
    }
    expect_ok(kith_destroy(world, entity));
}

WorldTest(collect, a_new_world_has_nothing_to_collect, EACH_STORAGE) {
    const size_t tables = stats().tables;
    expect(!kith_gc_step(world, 0));
    expect_ok(kith_gc(world));
    expect_eq(stats().tables, tables);
    expect(kith_alive(world, kith_create(world)));
}

WorldTest(collect, empty_tables_go_with_their_edges_and_query_entries, ONCE) {
    const kith_id *tags = register_tags(500);
    kith_query *query = QUERY(KITH_IN(Position));
    leave_empty_tables(tags, 500);
    expect_eq(stats().empty_tables, 501);
    expect_eq(stats().edges, 500);
    expect_ok(kith_gc(world));
    expect_eq(stats().empty_tables + stats().edges, 0);

    const size_t with_query = stats().bytes_reserved;
    kith_query_free(query);
    QUERY(KITH_IN(Position));
    expect(with_query <= stats().bytes_reserved + 256);
}

WorldTest(collect, churning_through_tables_leaves_nothing_behind, EACH_STORAGE) {
    enum { ROUNDS = 10, TAGS = 50 };
    const kith_id *tags = register_tags((size_t)ROUNDS * TAGS);
    QUERY(KITH_IN(Position));
    size_t settled = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        leave_empty_tables(tags + round * TAGS, TAGS);
        expect_ok(kith_gc(world));
        if (round == 0) settled = stats().bytes_reserved;
        expect(stats().bytes_reserved <= settled);
    }
}

WorldTest(collect, a_freed_table_is_made_again_when_it_is_needed, EACH_STORAGE | EACH_TIMING) {
    kith_query *in_between = QUERY(KITH_IN(Position), KITH_NOT(Velocity));
    const kith_entity *pair = SPAWN_CROWD(2, Owned_id);
    apply(kith_add(world, pair[0], Position_id, NUMBER(0)));
    apply(kith_add(world, pair[0], Velocity_id, NULL));
    expect_ok(kith_gc(world));
    expect_no_matches(in_between);

    apply(kith_add(world, pair[1], Position_id, NUMBER(1)));
    apply(kith_remove(world, pair[0], Velocity_id));
    expect_matches(in_between, pair[0], pair[1]);
    expect_numbered(pair, 2, Position_id);
    expect_numbered(pair, 2, Owned_id);
}

WorldTest(collect, slices_free_a_table_once_it_has_stayed_empty, ONCE) {
    leave_empty_tables(NULL, 0);
    for (int i = 1; i < PATIENCE; i++) expect(kith_gc_step(world, 0));
    expect_eq(stats().empty_tables, 1);
    run_slices(PATIENCE + 1); /* it looks back over whole periods, so it may take two */
    expect_eq(stats().empty_tables, 0);
    expect(!kith_gc_step(world, 0));
}

WorldTest(collect, a_table_that_is_used_in_between_starts_its_wait_again, ONCE) {
    for (int i = 0; i < 10; i++) {
        leave_empty_tables(NULL, 0);
        run_slices(PATIENCE - 2);
        expect_eq(stats().empty_tables, 1);
    }
}

WorldTest(collect, a_slice_frees_no_more_tables_than_its_budget, ONCE) {
    enum { TAGS = 400, DEFAULT_BUDGET = 128 };
    const kith_id *tags = register_tags(TAGS);
    for (uint32_t budget = 0; budget <= 3; budget++) {
        leave_empty_tables(tags, TAGS);
        for (int slices = 0; stats().empty_tables > 0; slices++) {
            const size_t before = stats().empty_tables;
            kith_gc_step(world, budget);
            expect(before - stats().empty_tables <= (budget ? budget : DEFAULT_BUDGET));
            expect(slices < ENOUGH_SLICES);
        }
    }
}

enum { PEAK = 10000, KEPT = 100 };

/* Expects that the collector gives back what a crowd that has mostly died was using. */
static void expect_shrinks(void (*collect)(void)) {
    const kith_entity *crowd = SPAWN_CROWD(PEAK, Position_id, Owned_id);
    expect_ok(kith_destroy_many(world, crowd + KEPT, PEAK - KEPT));
    const size_t before = stats().bytes_reserved;
    collect();
    expect(stats().bytes_reserved <
           before - (PEAK - 4 * KEPT) * (sizeof(Position) + sizeof(Owned)));
    expect_numbered(crowd, KEPT, Position_id);
    expect_numbered(crowd, KEPT, Owned_id);
}

static void collect_now(void) {
    expect_ok(kith_gc(world));
}

static void collect_in_the_smallest_slices(void) {
    collect_in_slices(1);
}

WorldTest(collect, storage_that_is_mostly_unused_shrinks, EACH_STORAGE | EACH_ALLOCATOR) {
    expect_shrinks(collect_now);
}

WorldTest(collect, even_the_smallest_slices_shrink_it_in_the_end, EACH_STORAGE | EACH_HEAP) {
    expect_shrinks(collect_in_the_smallest_slices);
}

WorldTest(collect, slices_leave_storage_alone_that_is_over_a_quarter_full, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(1000, Position_id, Owned_id);
    expect_ok(kith_destroy_many(world, crowd + 600, 400));
    const void *position = kith_get(world, crowd[0], Position_id);
    collect_in_slices(0);
    expect(kith_get(world, crowd[0], Position_id) == position);
}

WorldTest(collect, the_room_that_a_long_queue_needed_comes_back, EACH_STORAGE) {
    for (int by_slices = 0; by_slices <= 1; by_slices++) {
        const size_t before = stats().bytes_reserved;
        kith_defer_begin(world);
        for (int i = 0; i < PEAK; i++) expect_ok(kith_remove(world, KITH_GLOBAL, Position_id));
        expect_ok(kith_defer_end(world));
        const size_t grown = stats().bytes_reserved - before;
        (by_slices ? collect_in_the_smallest_slices : collect_now)();
        expect(stats().bytes_reserved <= before + grown / 4);
    }
}

static void run_frame(kith_query *particles) {
    const kith_value values[] = {{.id = Position_id}, {.id = Owned_id}};
    kith_entity crowd[200];
    begin_changes();
    expect_ok(kith_spawn_many(world, values, COUNT_OF(values), COUNT_OF(crowd), crowd));
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        expect_ok(kith_add(world, crowd[i], Velocity_id, NULL));
    }
    expect_ok(end_changes());
    for (kith_iter it = kith_query_iter(world, particles); kith_next(&it);) {
        for (size_t i = 0; i < it.count; i++) expect_ok(kith_destroy(world, it.entities[i]));
    }
    kith_gc_step(world, 0);
}

WorldTest(collect, tables_that_empty_and_refill_every_frame_cost_no_allocations,
          EACH_STORAGE | EACH_TIMING) {
    kith_query *particles = QUERY(KITH_IN(Position), KITH_IN(Velocity));
    for (int frame = 0; frame < 3; frame++) run_frame(particles);
    const size_t requests = heap.requests;
    for (int frame = 0; frame < 3 * PATIENCE; frame++) run_frame(particles);
    expect_eq(heap.requests, requests);
}

/* Only mapped pages can go back in parts. */
#ifdef __linux__
/* Leaves a world on the default allocator with a list of marks that is due to be freed. */
static kith_world *world_with_marks(size_t count) {
    kith_world *own = kith_world_new(NULL);
    const kith_entity parent = kith_create(own);
    const kith_value child = {.id = kith_pair(KITH_CHILD_OF, parent)};
    expect_ok(kith_spawn_many(own, &child, 1, count, NULL));
    expect_ok(kith_enable(own, parent, false));
    return own;
}

WorldTest(collect, a_large_buffer_is_given_back_over_many_slices, ONCE) {
    enum { CHILDREN = 400000, MOST_AT_ONCE = 2 << 20 };
    kith_world *own = world_with_marks(CHILDREN);
    const size_t at_first = kith_world_stats(own).bytes_reserved;
    size_t held = at_first;
    for (bool has_more = true; has_more;) {
        has_more = kith_gc_step(own, 1);
        const size_t now = kith_world_stats(own).bytes_reserved;
        expect(held < now + MOST_AT_ONCE);
        held = now;
    }
    expect(held + CHILDREN * sizeof(kith_entity) <= at_first);
    expect_ok(kith_gc(own));
    expect(kith_world_stats(own).bytes_reserved + MOST_AT_ONCE > held);
    kith_world_free(own);
}
#endif
