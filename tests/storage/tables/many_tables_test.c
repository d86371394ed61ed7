/* More tables than the index's first map takes, and than come loose from the default allocator. */
#include "world/view.h"

#include "support/support.h"

enum { BITS = 12, TABLES = 1 << BITS, ENOUGH_SLICES = 20000 };

/* An entity in a table of its own, which has a tag for each bit of its number. */
static kith_entity spawn_in_table(const kith_id *tags, size_t number) {
    kith_id ids[BITS + 2] = {Health_id};
    for (size_t bit = 0, count = 1; bit < BITS; bit++) {
        if (number >> bit & 1) ids[count++] = tags[bit];
    }
    return spawn_with((int32_t)number, ids);
}

static kith_entity *fill_tables(const kith_id *tags) {
    kith_entity *crowd = scratch(TABLES, sizeof *crowd);
    for (size_t i = 0; i < TABLES; i++) crowd[i] = spawn_in_table(tags, i);
    return crowd;
}

static void collect_in_slices(uint32_t budget) {
    for (int slices = 0; kith_gc_step(world, budget); slices++) expect(slices < ENOUGH_SLICES);
}

WorldTest(many_tables, a_table_in_a_shard_is_still_found_when_the_first_map_has_room, ONCE) {
    const kith_id *tags = register_tags(BITS);
    const size_t pinned = stats().tables;
    const kith_entity *crowd = fill_tables(tags);
    expect(kithi_store_of(world)->tables.by_hash[0].count == KITHI_UNSHARDED_TABLES);
    expect_ok(kith_destroy_many(world, crowd, TABLES / 2));
    expect_ok(kith_gc(world));
    expect_eq(stats().tables, pinned + TABLES / 2);

    expect_numbered(fill_tables(tags), TABLES, Health_id);
    expect_eq(stats().tables, pinned + TABLES);
}

WorldTest(many_tables, the_collector_comes_to_an_end_and_gives_back_what_many_tables_took,
          EACH_ALLOCATOR) {
    const kith_id *tags = register_tags(BITS);
    /* The entity index never shrinks, so it grows first. */
    expect_ok(kith_destroy_many(world, create_crowd(TABLES), TABLES));
    expect_ok(kith_gc(world));
    const size_t before = stats().bytes_reserved;

    /* The last table keeps the numbers long. */
    const kith_entity *crowd = fill_tables(tags);
    for (size_t i = 0; i < TABLES - 1; i++) expect_ok(kith_destroy(world, crowd[i]));
    collect_in_slices(0);
    expect_eq(stats().empty_tables, 0);
    expect_eq(number_of(crowd[TABLES - 1], Health_id), TABLES - 1);

    expect_ok(kith_destroy(world, crowd[TABLES - 1]));
    collect_in_slices(1);
    note("%zu bytes, from %zu", stats().bytes_reserved, before);
    expect(stats().bytes_reserved <= before + 8192); /* slices leave an arena its first chunk */
}

WorldTest(many_tables, a_new_table_takes_a_low_number_so_that_the_high_ones_can_go, ONCE) {
    enum { PEAK = 200 };
    const kithi_table_numbers *numbers = &kithi_store_of(world)->tables.numbers;
    const kith_id *tags = register_tags(BITS);
    kith_entity crowd[PEAK];
    for (size_t i = 0; i < PEAK; i++) crowd[i] = spawn_in_table(tags, i);
    expect_ok(kith_destroy_many(world, crowd + 1, PEAK - 3));
    expect_ok(kith_gc(world));
    expect_ok(kith_destroy(world, crowd[0]));
    expect_ok(kith_gc(world));
    expect_ok(kith_destroy(world, crowd[PEAK - 2]));
    expect_ok(kith_gc(world));

    const kith_entity survivor = SPAWN(7, Position_id);
    expect_ok(kith_destroy(world, crowd[PEAK - 1]));
    expect_ok(kith_gc(world));
    expect(numbers->tables.capacity < PEAK && numbers->links.capacity < PEAK);
    expect_eq(number_of(survivor, Position_id), 7);
}

WorldTest(many_tables, the_collector_does_not_end_while_an_empty_shard_holds_memory, ONCE) {
    const kithi_map *maps = kithi_store_of(world)->tables.by_hash;
    const kith_id *tags = register_tags(BITS);
    size_t tables = 0;
    while (maps[0].count < KITHI_UNSHARDED_TABLES) spawn_in_table(tags, tables++);
    collect_in_slices(0);
    for (int i = 0; i < 8; i++) expect_ok(kith_destroy(world, spawn_in_table(tags, tables++)));
    collect_in_slices(0);
    for (size_t i = 1; i <= KITHI_SHARDS; i++) expect_eq(kithi_map_capacity(&maps[i]), 0);
}
