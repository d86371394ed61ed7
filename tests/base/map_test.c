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

Test(hash, a_key_is_the_xxh3_of_its_bytes) {
    expect(kithi_hash_key("Position", 8) == 0x48cf60f304f8b075U);
}
