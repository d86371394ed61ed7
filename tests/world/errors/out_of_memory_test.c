/* Every allocation is made to fail in turn. */
#include "support/support.h"

static bool attempt_world(size_t grants, Outage outage) {
    const kith_world_desc desc = world_desc();
    const size_t bytes = heap.live_bytes;
    heap_fail_after(grants, outage);
    kith_world *other = kith_world_new(&desc);
    if (!other) expect_report(KITH_ERR_MEMORY, "kith_world_new");
    if (other) expect_ok(kith_world_validate(other));
    kith_world_free(other);
    expect_eq(heap.live_bytes, bytes);
    return heap_recover();
}

WorldTest(out_of_memory, a_world_that_cannot_be_made_leaks_nothing, EACH_HEAP) {
    fail_each_allocation(attempt_world);
}

static bool attempt_types(size_t grants, Outage outage) {
    const kith_member member = {.name = "grams", .kind = KITH_I32};
    heap_fail_after(grants, outage);
    for (size_t i = 0; i < 26; i++) {
        const char name[] = {(char)('A' + i), '\0'};
        const kith_type_desc desc = {.name = name,
                                     .size = sizeof(int32_t),
                                     .storage = storage_of_type(i),
                                     .members = &member,
                                     .member_count = 1};
        if (kith_register(world, &desc)) continue;
        expect(heap_recover());
        expect_report(KITH_ERR_MEMORY, "kith_register");
        expect_eq(kith_find_type(world, name), KITH_NULL);
        expect_eq(kith_register(world, &desc), KITH_TYPE_ID(STANDARD_TYPES + 1 + i));
    }
    return heap_recover();
}

WorldTest(out_of_memory, a_type_that_cannot_be_registered_takes_no_name_or_id, EACH_STORAGE) {
    fail_each_allocation(attempt_types);
}

static bool attempt_query(size_t grants, Outage outage) {
    const kith_entity moving = SPAWN(1, Position_id, Velocity_id);
    const kith_entity hurt = SPAWN(2, Position_id, Health_id);
    const kith_query_desc desc = {{KITH_IN(Position), MAYBE(Velocity)}, .name = "movers"};
    heap_fail_after(grants, outage);
    kith_query *query = kith_query_new(world, &desc);
    const bool met_outage = heap_recover();
    if (!query) {
        expect_report(KITH_ERR_MEMORY, "kith_query_new");
        expect_eq(stats().queries, 0);
        query = query_from(&desc);
    }
    expect_matches(query, moving, hurt);
    return met_outage;
}

WorldTest(out_of_memory, a_query_that_cannot_be_made_is_not_kept, EACH_STORAGE) {
    fail_each_allocation(attempt_query);
}

static bool attempt_collection(size_t grants, Outage outage) {
    enum { PEAK = 1000, KEPT = 10 };
    const kith_entity *crowd = SPAWN_CROWD(PEAK, Position_id, Owned_id);
    expect_ok(kith_destroy(world, SPAWN(0, Health_id)));
    expect_ok(kith_destroy_many(world, crowd + KEPT, PEAK - KEPT));
    heap_fail_after(grants, outage);
    const kith_status status = kith_gc(world);
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "kith_gc");
    expect_eq(stats().empty_tables, 0);
    expect_numbered(crowd, KEPT, Owned_id);
    expect_ok(kith_gc(world));
    return met_outage;
}

WorldTest(out_of_memory, a_collection_that_cannot_shrink_does_the_rest, EACH_STORAGE | EACH_HEAP) {
    fail_each_allocation(attempt_collection);
}

static bool attempt_large_move(size_t grants, Outage outage) {
    enum { COUNT = 3000 };
    kith_query *query = QUERY(KITH_HAS(Position), KITH_NOT(Velocity));
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id, Owned_id);
    SPAWN(0, Position_id, Health_id);
    heap_fail_after(grants, outage);
    const kith_status status = kith_add_all(world, query, Velocity_id, NUMBER(5));
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "kith_add_all");
    expect_eq(kith_query_count(world, query), status == KITH_OK ? 0 : COUNT + 1);
    expect_numbered(crowd, COUNT, Owned_id);
    return met_outage;
}

WorldTest(out_of_memory, a_large_table_moves_whole_or_not_at_all, EACH_HEAP) {
    fail_each_allocation(attempt_large_move);
}

WorldTest(out_of_memory, a_queued_spawn_that_fails_is_dead_for_good, EACH_STORAGE) {
    kith_defer_begin(world);
    const kith_entity entity = SPAWN(1, Owned_id);
    expect_ok(kith_add(world, entity, Wide_id, NUMBER(2)));
    heap_fail_after(0, FAIL_FOR_GOOD);
    expect_error(kith_defer_end(world), KITH_ERR_MEMORY, "kith_spawn");
    expect(heap_recover());

    expect_eq(ledger.live, 0);
    expect(kith_create(world) != entity);
    expect(!kith_alive(world, entity));
}

WorldTest(out_of_memory, reading_and_iterating_need_no_memory, EACH_STORAGE) {
    const kith_entity entity = SPAWN(7, Position_id, Velocity_id);
    kith_query *query = QUERY(KITH_IN(Position), KITH_IN(Velocity));
    /* A query that is used again asks for a cache, and does without. */
    heap_fail_after(0, FAIL_FOR_GOOD);
    expect_matches(query, entity);
    heap_recover();
    expect_matches(query, entity);

    heap_fail_after(0, FAIL_FOR_GOOD);
    expect_eq(number_of(entity, Position_id), 7);
    expect_matches(query, entity);
    expect(kith_describe(world, entity, NULL, 0) > 0);
    expect_error(kith_remove(world, entity, Health_id), KITH_ERR_MISSING, "Health");
    expect(!heap_recover());
}

WorldTest(out_of_memory, the_collectors_slices_end_even_if_nothing_can_shrink, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(1000, Position_id, Owned_id);
    expect_ok(kith_destroy_many(world, crowd + 10, 990));
    heap_fail_after(0, FAIL_FOR_GOOD);
    for (int slices = 0; kith_gc_step(world, 0); slices++) expect(slices < 1000);
    expect(heap_recover());
    expect_numbered(crowd, 10, Owned_id);
}
