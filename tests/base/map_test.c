#include "base/hash.h"
#include "base/map.h"

#include "support/expect.h"

#include <criterion/criterion.h>

enum { KEYS = 500 };

static size_t entries_with(const kithi_map *map, uint64_t key) {
    size_t count = 0;
    for (const kithi_map_entry *entry = kithi_map_find(map, key); entry;
         entry = kithi_map_find_next(map, entry)) {
        expect_eq(entry->number, key * 3);
        count++;
    }
    return count;
}

static void insert(kithi_heap *memory, kithi_map *map, uint64_t key) {
    expect(kithi_map_reserve(memory, map, 1));
    kithi_map_insert(map, key)->number = key * 3;
}

Test(map, repeated_keys_are_all_found_as_others_come_and_go) {
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    kithi_map map = {0};
    size_t expected[KEYS + 1] = {0};
    for (uint64_t turn = 0; turn < 20000; turn++) {
        const uint64_t random = kithi_hash_key(&turn, sizeof turn);
        const uint64_t key = random % KEYS + 1;
        if (expected[key] && random >> 63) {
            kithi_map_remove(&map, kithi_map_find(&map, key));
            expected[key]--;
        } else {
            insert(&memory, &map, key);
            expected[key]++;
        }
        expect_eq(entries_with(&map, turn % KEYS + 1), expected[turn % KEYS + 1]);
    }
    kithi_map_free(&memory, &map);
    expect_eq(memory.bytes, 0);
}

Test(map, it_shrinks_only_after_a_whole_period_of_little_use) {
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    kithi_map map = {0};
    for (uint64_t key = 1; key <= KEYS; key++) insert(&memory, &map, key);
    for (uint64_t key = 2; key <= KEYS; key++) kithi_map_remove(&map, kithi_map_find(&map, key));
    const size_t full_size = memory.bytes;

    expect(kithi_map_trim(&memory, &map, false));
    expect_eq(memory.bytes, full_size);
    expect(kithi_map_trim(&memory, &map, false));
    expect(memory.bytes < full_size / 100);
    expect_eq(entries_with(&map, 1), 1);
    kithi_map_free(&memory, &map);
}

enum { MANY_KEYS = 100000 };

/* Each key below `end` that is not a multiple of `gap` is there twice, and the others once. */
static void expect_keys(const kithi_map *map, uint64_t end, uint64_t gap) {
    for (uint64_t key = 1; key < end; key++) expect_eq(entries_with(map, key), 1 + (key % gap > 0));
    expect_eq(entries_with(map, end), 0);
}

Test(map, a_large_one_grows_over_many_inserts_and_loses_nothing_meanwhile) {
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    kithi_map map = {0};
    size_t turns_moving = 0;
    for (uint64_t key = 1; key <= MANY_KEYS / 4; key++) {
        insert(&memory, &map, key);
        insert(&memory, &map, key);
        if (key % 3 == 0) kithi_map_remove(&map, kithi_map_find(&map, key));
        if (!map.move) continue;
        turns_moving++;
        for (uint64_t old = 3; old <= key; old += 3 * (1 + key / 100)) {
            kithi_map_remove(&map, kithi_map_find(&map, old));
            kithi_map_insert(&map, old)->number = old * 3;
        }
        expect_keys(&map, key + 1, 3);
    }
    expect(turns_moving > 50);
    expect(!map.move);
    kithi_map_free(&memory, &map);
    expect_eq(memory.bytes, 0);
}

static void start_shrinking(kithi_heap *memory, kithi_map *map) {
    for (uint64_t key = 1; key <= MANY_KEYS; key++) insert(memory, map, key);
    for (uint64_t key = KEYS; key <= MANY_KEYS; key++)
        kithi_map_remove(map, kithi_map_find(map, key));
    expect(kithi_map_trim(memory, map, false) && kithi_map_trim(memory, map, false));
    expect(map->move);
}

Test(map, a_large_one_shrinks_a_budget_at_a_time) {
    enum { BUDGET = 64 * 1024 };
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    kithi_map map = {0};
    start_shrinking(&memory, &map);
    for (bool is_settled = false; !is_settled;) {
        const size_t before = memory.bytes;
        expect(kithi_map_is_loose(&map));
        is_settled = kithi_map_settle(&memory, &map, &(size_t){BUDGET});
        expect(!memory.shrinks_in_place || before - memory.bytes < (size_t)3 * BUDGET);
        expect_keys(&map, KEYS, 1);
    }
    expect(memory.bytes <= BUDGET);
    kithi_map_free(&memory, &map);
}

Test(map, one_that_is_moving_can_be_refilled_cleared_or_freed) {
    kithi_heap memory = kithi_heap_on(&(kith_allocator){0});
    kithi_map map = {0};
    start_shrinking(&memory, &map);
    expect(kithi_map_reserve(&memory, &map, MANY_KEYS));
    for (uint64_t key = KEYS; key < MANY_KEYS; key++) kithi_map_insert(&map, key)->number = key * 3;
    expect_keys(&map, MANY_KEYS, 1);
    kithi_map_clear(&memory, &map);

    start_shrinking(&memory, &map);
    kithi_map_clear(&memory, &map);
    expect_keys(&map, 1, 1);

    start_shrinking(&memory, &map);
    kithi_map_free(&memory, &map);
    expect_eq(memory.bytes, 0);
}

Test(hash, a_key_is_the_xxh3_of_its_bytes) {
    expect(kithi_hash_key("Position", 8) == 0x48cf60f304f8b075U);
}
