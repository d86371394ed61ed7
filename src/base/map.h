/* A hash map from 64-bit keys, never zero, to pointers or numbers. One that is all zero is empty.
 *
 * Open addressing with linear probing, at most three quarters full; a removal shifts its
 * followers back, so there are no tombstones. A key may repeat, which lets a key be the hash of
 * something larger: the caller walks its entries and compares each in full.
 *
 * A large map changes its capacity by a move: each reserve, trim or settle takes a few more entries
 * to the new block, so that none of them is long. Meanwhile a search looks in both blocks. */
#ifndef KITHI_BASE_MAP_H
#define KITHI_BASE_MAP_H

#include "base/compiler.h"
#include "base/heap.h"

#include <stdint.h>

typedef struct kithi_map_entry {
    uint64_t key;
    union {
        void *pointer;
        uint64_t number;
    };
} kithi_map_entry;

typedef struct kithi_map {
    kithi_map_entry *entries;
    struct kithi_map_move *move; /* NULL if the map is settled: all of it is in `entries` */
    uint32_t count;
    uint8_t bits;  /* the capacity is 1 << bits, unless `entries` is NULL */
    bool was_used; /* it has been an eighth full since the last trim */
} kithi_map;

static inline size_t kithi_map_capacity(const kithi_map *map) {
    return map->entries ? (size_t)1 << map->bits : 0;
}

/* A number of this many bits, from 1 to 32, that depends on all of the key. */
static inline size_t kithi_spread(uint64_t key, unsigned bits) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    return (uint32_t)((key ^ key >> 32) * golden_ratio >> (64 - bits));
}

KITHI_HOT size_t kithi_map_home(const kithi_map *map, uint64_t key) {
    return kithi_spread(key, map->bits);
}

KITHI_HOT kithi_map_entry *kithi_map_probe(const kithi_map *map, uint64_t key, size_t from) {
    const size_t mask = ((size_t)1 << map->bits) - 1;
    for (size_t at = from;; at++) {
        kithi_map_entry *entry = &map->entries[at & mask];
        if (entry->key == key) return entry;
        if (entry->key == 0) return NULL;
    }
}

/* The first entry with this key in the block that a moving map is leaving, or NULL. */
kithi_map_entry *kithi_map_find_unmoved(const kithi_map *map, uint64_t key);

/* The first entry with this key, or NULL. It is good until the map changes, as a reserve may. */
kithi_map_entry *kithi_map_find(const kithi_map *map, uint64_t key);

KITHI_HOT kithi_map_entry *kithi_map_find_inline(const kithi_map *map, uint64_t key) {
    if (!map->count) return NULL;
    kithi_map_entry *entry = kithi_map_probe(map, key, kithi_map_home(map, key));
    return !entry && KITHI_UNLIKELY(map->move) ? kithi_map_find_unmoved(map, key) : entry;
}

/* The next entry with the same key, or NULL. */
kithi_map_entry *kithi_map_find_next(const kithi_map *map, const kithi_map_entry *entry);

/* Makes room for `extra` more entries. False if memory runs out. */
bool kithi_map_reserve(kithi_heap *heap, kithi_map *map, size_t extra);

/* Takes reserved room, and returns the entry for its value to be set. */
kithi_map_entry *kithi_map_insert(kithi_map *map, uint64_t key);

void kithi_map_remove(kithi_map *map, kithi_map_entry *entry);

/* Removes the entry, which must exist, that has this key and this pointer. */
void kithi_map_remove_pointer(kithi_map *map, uint64_t key, const void *pointer);

/* Empties the map. It keeps its memory, unless it had so few entries that wiping it would be the
 * main cost. */
void kithi_map_clear(kithi_heap *heap, kithi_map *map);
void kithi_map_free(kithi_heap *heap, kithi_map *map);

/* Carries a move on, as far as the budget, in bytes, goes. False if it is not over yet. */
bool kithi_map_settle(kithi_heap *heap, kithi_map *map, size_t *budget);

/* Whether the map is moving, or is less than an eighth full and big enough for that to matter. */
bool kithi_map_is_loose(const kithi_map *map);

/* Shrinks a map that has stayed loose since the last trim, which for a large one only starts a
 * move. With `now`, it shrinks one that is loose or empty, at once. False if memory runs out. */
bool kithi_map_trim(kithi_heap *heap, kithi_map *map, bool now);

#endif
