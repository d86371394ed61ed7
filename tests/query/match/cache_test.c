/* How a query finds its tables: by a search at first, and from its cache afterwards. */
#include "support/support.h"

#include <string.h>

static void count_visits(kith_iter *it) {
    *(size_t *)it->ctx += it->count;
}

/* Entities with a Position, each in a table of its own. */
static void spawn_tables(size_t count) {
    const kith_entity *targets = create_crowd(count);
    for (size_t i = 0; i < count; i++) SPAWN(i, Position_id, PAIR(Frozen, targets[i]));
}

static size_t requests_of_one_use(size_t matches) {
    const size_t before = heap.requests;
    kith_query *query = QUERY(KITH_IN(Position));
    expect_eq(visit_count(query), matches);
    kith_query_free(query);
    return heap.requests - before;
}

WorldTest(cache, a_query_that_is_made_run_once_and_freed_allocates_only_itself, ONCE) {
    enum { TABLES = 2000 };
    spawn_tables(TABLES);
    expect(requests_of_one_use(TABLES) < 16); /* the cursor grows, and keeps its room */
    expect_eq(requests_of_one_use(TABLES), 1);
}

WorldTest(cache, one_parallel_run_builds_none_either, ONCE) {
    enum { TABLES = 200 };
    spawn_tables(TABLES);
    size_t visits = 0;
    const size_t before = heap.requests;
    expect_ok(kith_query_run_parallel(world, QUERY(KITH_IN(Position)), count_visits, &visits));
    expect_eq(visits, TABLES);
    expect(heap.requests - before < TABLES / 4);
}

WorldTest(cache, it_is_built_at_the_second_use_and_is_done_without_if_memory_is_short, ONCE) {
    enum { TABLES = 100 };
    spawn_tables(TABLES);
    kith_query *query = QUERY(KITH_IN(Position));
    expect_eq(visit_count(query), TABLES);
    const size_t uncached = heap.live_bytes;
    heap_fail_after(TABLES / 2, FAIL_FOR_GOOD);
    expect_eq(visit_count(query), TABLES);
    expect(heap_recover());
    expect_eq(visit_count(query), TABLES);
    expect(heap.live_bytes > uncached + TABLES * sizeof(void *));
    const size_t requests = heap.requests;
    expect_eq(visit_count(query), TABLES);
    expect_eq(heap.requests, requests);
}

WorldTest(cache, the_first_run_has_the_order_of_later_ones_though_tables_were_refilled,
          EACH_STORAGE) {
    enum { TABLES = 100 };
    const kith_id *tags = register_tags(TABLES);
    kith_entity crowd[TABLES];
    for (size_t i = 0; i < TABLES; i++) crowd[i] = SPAWN(i, Position_id, tags[i]);
    for (size_t i = 0; i < TABLES; i += 2) {
        const size_t chosen = i * 37 % TABLES;
        expect_ok(kith_destroy(world, crowd[chosen]));
        SPAWN(i, Position_id, tags[chosen]);
    }
    kith_query *query = QUERY(KITH_IN(Position));
    const Listing first = changes_of(query);
    const Listing second = changes_of(query);
    expect(first.count == TABLES && second.count == TABLES);
    expect_eq(memcmp(first.entities, second.entities, sizeof crowd), 0);
}

WorldTest(cache, many_queries_may_be_freed_in_any_order, EACH_STORAGE) {
    enum { QUERIES = 120, KINDS = 5 };
    const kith_query_desc descs[KINDS] = {
        {.terms = {KITH_IN(Position)}},
        {.terms = {KITH_CHANGED(Position)}},
        {.terms = {KITH_IN(Position), KITH_IN(Velocity)}},
        {.terms = {EITHER(Position), EITHER(Health)}},
        {{KITH_IN(Position)}, .order_by_depth = ChildOf_id},
    };
    const kith_id *tags = register_tags(QUERIES);
    static const size_t strides[] = {1, QUERIES - 1, 49};
    for (size_t order = 0; order < COUNT_OF(strides); order++) {
        kith_query *queries[QUERIES];
        for (size_t i = 0; i < QUERIES; i++) {
            queries[i] = query_from(&descs[i % KINDS]);
            for (size_t uses = i % 3; uses > 0; uses--) visit_count(queries[i]);
        }
        for (size_t freed = 0; freed < QUERIES; freed++) {
            kith_query_free(queries[freed * strides[order] % QUERIES]);
            const kith_entity entity = SPAWN(1, Position_id, Velocity_id, tags[freed]);
            expect_ok(kith_world_validate(world));
            if (freed + 1 < QUERIES)
                expect_sequence(changes_of(queries[(freed + 1) * strides[order] % QUERIES]),
                                entity);
            expect_ok(kith_destroy(world, entity));
        }
        expect_eq(stats().queries, 0);
        expect_ok(kith_gc(world));
    }
}

/* With this many types, each bit of a table's mask stands for several. */
enum { TYPES = 200 };

WorldTest(cache, types_that_share_a_bit_of_the_mask_are_told_apart, EACH_STORAGE) {
    const kith_id *tags = register_tags(TYPES);
    kith_entity crowd[TYPES];
    /* Each tag is in enough tables that a search goes by the masks. */
    enum { SPAN = 10 };
    for (size_t i = 0; i < TYPES; i++) {
        kith_id ids[SPAN + 1] = {0};
        for (size_t n = 0; n < SPAN; n++) ids[n] = tags[(i + n) % TYPES];
        crowd[i] = spawn_with(0, ids);
    }
    for (size_t i = 0; i < TYPES; i++) {
        note("tag %zu", i);
        kith_query *with = QUERY({.id = tags[i]}, {.id = tags[(i + SPAN - 1) % TYPES]});
        kith_query *without = QUERY({tags[i], .match = KITH_WITHOUT});
        for (int use = 0; use < 2; use++) {
            expect_sequence(changes_of(with), crowd[i]);
            expect_eq(visit_count(without), TYPES - SPAN);
        }
        kith_query_free(with);
        kith_query_free(without);
    }
}

WorldTest(cache, an_order_follows_its_own_type_among_those_that_share_its_bit, EACH_STORAGE) {
    const kith_id *tags = register_tags(TYPES);
    const kith_entity entity = kith_create(world);
    kith_query *query =
        query_from(&(kith_query_desc){{{.id = tags[0]}}, .order_by_depth = ChildOf_id});
    for (size_t i = 1; i < TYPES; i++) {
        note("beside tag %zu", i);
        expect_ok(kith_add(world, entity, tags[i], NULL));
        expect_no_matches(query);
        expect_ok(kith_add(world, entity, tags[0], NULL));
        expect_matches(query, entity);
        expect_ok(kith_remove(world, entity, tags[0]));
        expect_no_matches(query);
        expect_ok(kith_remove(world, entity, tags[i]));
    }
}
