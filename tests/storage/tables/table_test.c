/* Tables at scale: moves along edges, whole-table moves, large tables, and very many. */
#include "support/support.h"

enum { LARGE = 100000 };

WorldTest(table, one_edge_serves_an_add_and_its_remove, ONCE) {
    const kith_entity *crowd = SPAWN_CROWD(10, Position_id);
    for (size_t i = 0; i < 10; i++) {
        expect_ok(kith_add(world, crowd[i], Velocity_id, NULL));
        expect_ok(kith_remove(world, crowd[i], Velocity_id));
        expect_eq(stats().edges, 1);
    }
}

WorldTest(table, the_same_ids_share_a_table_whatever_the_path, ONCE) {
    expect_ok(kith_add(world, SPAWN(1, Position_id), Velocity_id, NULL));
    expect_ok(kith_add(world, SPAWN(2, Velocity_id), Position_id, NULL));
    expect_ok(kith_remove(world, SPAWN(3, Position_id, Velocity_id, Frozen_id), Frozen_id));
    const Matches matches = matches_of(EVERYTHING());
    expect_eq(matches.count, 3);
    expect_eq(matches.batches, 1);
}

WorldTest(table, a_sparse_component_makes_no_table_and_moves_no_value, ONCE) {
    const kith_id sparse = kith_register(
        world, &(kith_type_desc){.name = "Sparse", .size = 4, .storage = KITH_STORAGE_SPARSE});
    const kith_entity entity = SPAWN(1, Position_id);
    const void *position = kith_get(world, entity, Position_id);
    const size_t tables = stats().tables;
    expect_ok(kith_add(world, entity, sparse, NULL));
    expect_eq(stats().tables, tables);
    expect(kith_get(world, entity, Position_id) == position);
}

/* Moves `count` entities into a table that holds `residents`, and all of them back. */
static void move_whole_table(size_t count, size_t residents) {
    restart_world();
    note("%zu entities into a table of %zu", count, residents);
    kith_query *query = QUERY(KITH_HAS(Position));
    const kith_entity *hosts = SPAWN_CROWD(residents, Position_id, Velocity_id, Owned_id);
    const kith_entity *crowd = SPAWN_CROWD(count, Position_id, Owned_id);

    expect_ok(kith_add_all(world, query, Velocity_id, NUMBER(7)));
    expect_ok(kith_world_validate(world));
    expect_numbered(hosts, residents, Velocity_id);
    for (size_t i = 0; i < count; i++) expect_eq(KITH_GET(world, crowd[i], Velocity)->x, 7);

    expect_ok(kith_remove_all(world, query, Velocity_id));
    expect_no_matches(QUERY(KITH_HAS(Velocity)));
    expect_numbered(hosts, residents, Owned_id);
    expect_numbered(crowd, count, Position_id);
    expect_numbered(crowd, count, Owned_id);
}

WorldTest(table, a_whole_table_moves_into_an_empty_or_a_lived_in_one, EACH_STORAGE | EACH_HEAP) {
    const size_t sizes[] = {0, 1, 9, 3000};
    for (size_t from = 1; from < COUNT_OF(sizes); from++) {
        for (size_t to = 0; to < COUNT_OF(sizes); to++) move_whole_table(sizes[from], sizes[to]);
    }
}

WorldTest(table, a_large_table_moves_whole, EACH_ALLOCATOR) {
    move_whole_table(LARGE, 0);
    move_whole_table(LARGE, 10);
}

WorldTest(table, a_large_table_that_moves_whole_keeps_its_columns, EACH_ALLOCATOR) {
    kith_query *query = QUERY(KITH_HAS(Position));
    const kith_entity *crowd = SPAWN_CROWD(LARGE, Position_id);
    const void *column = kith_get(world, crowd[0], Position_id);
    expect_ok(kith_add_all(world, query, Frozen_id, NULL));
    expect(kith_get(world, crowd[0], Position_id) == column);
    expect_ok(kith_remove_all(world, query, Frozen_id));
    expect(kith_get(world, crowd[0], Position_id) == column);
}

WorldTest(table, an_entity_of_forty_bytes_costs_at_most_sixty_four, EACH_ALLOCATOR) {
    const kith_value values[] = {
        {.id = Position_id}, {.id = Velocity_id}, {.id = TYPE(.name = "Rest", .size = 20)}};
    expect_ok(kith_spawn_many(world, values, COUNT_OF(values), LARGE, NULL));
    expect(stats().bytes_reserved <= (size_t)LARGE * 64);
}

WorldTest(table, large_storage_grows_shrinks_and_grows_again, EACH_STORAGE | EACH_ALLOCATOR) {
    enum { PEAK = 40000, KEPT = 5000 };
    const kith_entity *crowd = SPAWN_CROWD(PEAK, Position_id, Velocity_id);
    const size_t peak_bytes = stats().bytes_reserved;
    expect_ok(kith_destroy_many(world, crowd + KEPT, PEAK - KEPT));
    expect_ok(kith_gc(world));
    expect(stats().bytes_reserved < peak_bytes - (PEAK - KEPT) * sizeof(Velocity));

    expect_ok(kith_spawn_many(world, (kith_value[]){{.id = Position_id}, {.id = Velocity_id}}, 2,
                              PEAK, NULL));
    expect_numbered(crowd, KEPT, Position_id);
    expect_numbered(crowd, KEPT, Velocity_id);
}

/* More tables than sixteen bits could number. */
WorldTest(table, tens_of_thousands_of_tables_come_and_go, ONCE) {
    enum { TAGS = 17, TABLES = 70000 };
    const kith_id *tags = register_tags(TAGS);
    kith_query *early = QUERY({.id = tags[0]}, KITH_IN(Position));
    const size_t tables = stats().tables;
    kith_entity *crowd = scratch(TABLES, sizeof *crowd);
    for (int32_t i = 0; i < TABLES; i++) {
        kith_id ids[TAGS + 2] = {Position_id};
        size_t count = 1;
        for (int bit = 0; bit < TAGS; bit++) {
            if (i >> bit & 1) ids[count++] = tags[bit];
        }
        crowd[i] = spawn_with(i, ids);
    }
    expect_eq(stats().tables, tables + TABLES);
    expect_eq(matches_of(early).batches, TABLES / 2);
    expect_eq(matches_of(QUERY({.id = tags[1]})).count, TABLES / 2);

    expect_ok(kith_remove_all(world, early, tags[0]));
    expect_ok(kith_gc(world));
    expect_eq(stats().tables, tables + TABLES / 2);
    expect_numbered(crowd, TABLES, Position_id);
}
