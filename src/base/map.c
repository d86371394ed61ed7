#include "base/map.h"

#include "base/arithmetic.h"
#include "base/compiler.h"

#include <assert.h>
#include <string.h>

enum { FEWEST_BITS = 2, MOST_BITS = 31, LOOSE_FROM = 32, LOOSE_RATIO = 8 };

static size_t most_entries(size_t capacity) {
    return capacity / 4 * 3;
}

static bool rehash(kithi_heap *heap, kithi_map *map, size_t room) {
    kithi_map resized = {.bits = FEWEST_BITS};
    while (most_entries((size_t)1 << resized.bits) < room) {
        if (resized.bits++ == MOST_BITS) return false;
    }
    const size_t size = kithi_bytes_for((size_t)1 << resized.bits, sizeof(kithi_map_entry));
    resized.entries = kithi_alloc_zeroed(heap, size);
    if (!resized.entries) return false;

    for (const kithi_map_entry *old = map->entries; resized.count < map->count; old++) {
        if (old->key) *kithi_map_insert(&resized, old->key) = *old;
    }
    kithi_map_free(heap, map);
    *map = resized;
    return true;
}

bool kithi_map_reserve(kithi_heap *heap, kithi_map *map, size_t extra) {
    const size_t room = map->count + extra;
    return room <= most_entries(kithi_map_capacity(map)) || rehash(heap, map, room);
}

kithi_map_entry *kithi_map_insert(kithi_map *map, uint64_t key) {
    assert(key != 0 && map->count < most_entries(kithi_map_capacity(map)));
    kithi_map_entry *entry = kithi_map_probe(map, 0, kithi_map_home(map, key));
    entry->key = key;
    map->count++;
    if (!kithi_map_is_loose(map)) map->was_used = true;
    return entry;
}

void kithi_map_remove(kithi_map *map, kithi_map_entry *entry) {
    const size_t mask = kithi_map_capacity(map) - 1;
    size_t hole = (size_t)(entry - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        const size_t from_home = (at - kithi_map_home(map, map->entries[at].key)) & mask;
        if (from_home < ((at - hole) & mask)) continue;
        map->entries[hole] = map->entries[at];
        hole = at;
    }
    map->entries[hole].key = 0;
    map->count--;
}

void kithi_map_remove_pointer(kithi_map *map, uint64_t key, const void *pointer) {
    kithi_map_entry *entry = kithi_map_find(map, key);
    while (entry && entry->pointer != pointer) entry = kithi_map_find_next(map, entry);
    assert(entry);
    if (entry) kithi_map_remove(map, entry);
}

void kithi_map_clear(kithi_heap *heap, kithi_map *map) {
    enum { CHEAP_TO_WIPE = 4096, MOST_WIPED_FOR_EACH = 64 };
    const size_t capacity = kithi_map_capacity(map);
    if (map->count && capacity > CHEAP_TO_WIPE && map->count < capacity / MOST_WIPED_FOR_EACH)
        kithi_map_free(heap, map);
    if (map->count) memset(map->entries, 0, capacity * sizeof(kithi_map_entry));
    map->count = 0;
}

KITHI_NOINLINE void kithi_map_free(kithi_heap *heap, kithi_map *map) {
    kithi_free(heap, map->entries, kithi_map_capacity(map) * sizeof(kithi_map_entry), KITHI_ALIGN);
    *map = (kithi_map){0};
}

bool kithi_map_is_loose(const kithi_map *map) {
    const size_t capacity = kithi_map_capacity(map);
    return capacity >= LOOSE_FROM && map->count < capacity / LOOSE_RATIO;
}

KITHI_COLD bool kithi_map_trim(kithi_heap *heap, kithi_map *map, bool now) {
    const bool is_due = kithi_map_is_loose(map) && (now || !map->was_used);
    map->was_used = false;
    if (map->count == 0 && (is_due || now)) {
        kithi_map_free(heap, map);
        return true;
    }
    return !is_due || rehash(heap, map, (size_t)map->count * 2);
}
