/* A flat hash map for each type, from slot to value: linear probing, at most three quarters full,
 * and no tombstones.
 *
 * Invariant: no bucket between a key's home and its place is vacant. */
#include "support/random.h"

typedef struct pool {
    size_t size, count;
    size_t capacity; /* 0, or a power of two */
    uint32_t *keys;  /* the slot plus one; 0 is vacant */
    char *bytes;
} pool;

#include "layouts/shared/pooled.h"

static void pool_free(pool *values) {
    free(values->keys);
    free(values->bytes);
}

/* Salted with the capacity: filling a small map in a larger one's order would otherwise pile the
 * keys into one cluster. Maps of one size keep one order, which makes joining them cheaper. */
static inline size_t home_of(const pool *values, uint32_t key) {
    return (size_t)mix((uint64_t)values->capacity << 32 | key) & (values->capacity - 1);
}

static inline size_t bucket_after(const pool *values, size_t bucket) {
    return (bucket + 1) & (values->capacity - 1);
}

static inline void *value_in_bucket(const pool *values, size_t bucket) {
    return values->bytes + bucket * values->size;
}

/* The slot's bucket, or the vacant one where it belongs. */
static inline size_t probe(const pool *values, uint32_t slot) {
    size_t bucket = home_of(values, slot + 1);
    while (values->keys[bucket] && values->keys[bucket] != slot + 1)
        bucket = bucket_after(values, bucket);
    return bucket;
}

static bool has_room(size_t capacity, size_t count) {
    return count <= capacity / 4 * 3;
}

static void rehash(pool *values, size_t count) {
    pool grown = {.size = values->size, .capacity = 16};
    while (!has_room(grown.capacity, count)) grown.capacity *= 2;
    grown.keys = allocate_zeroed(grown.capacity, sizeof(uint32_t));
    grown.bytes = reallocate(NULL, grown.capacity, grown.size);
    for (size_t bucket = 0; bucket < values->capacity; bucket++) {
        uint32_t slot = 0;
        const void *value = pool_at(values, bucket, &slot);
        if (value) copy_value(pool_insert(&grown, slot), value, grown.size);
    }
    pool_free(values);
    *values = grown;
}

ALWAYS_INLINE void pool_reserve(pool *values, size_t more, size_t slot_limit) {
    (void)slot_limit;
    if (!has_room(values->capacity, values->count + more)) rehash(values, values->count + more);
}

static inline void *pool_find(const pool *values, uint32_t slot) {
    if (!values->count) return NULL;
    const size_t bucket = probe(values, slot);
    return values->keys[bucket] ? value_in_bucket(values, bucket) : NULL;
}

static inline void *pool_insert(pool *values, uint32_t slot) {
    const size_t bucket = probe(values, slot);
    values->keys[bucket] = slot + 1;
    values->count++;
    return value_in_bucket(values, bucket);
}

ALWAYS_INLINE bool pool_erase(pool *values, uint32_t slot) {
    if (!values->count) return false;
    size_t hole = probe(values, slot);
    if (!values->keys[hole]) return false;
    const size_t mask = values->capacity - 1;
    for (size_t at = bucket_after(values, hole); values->keys[at]; at = bucket_after(values, at)) {
        const size_t from_home = (at - home_of(values, values->keys[at])) & mask;
        if (from_home < ((at - hole) & mask)) continue;
        values->keys[hole] = values->keys[at];
        copy_value(value_in_bucket(values, hole), value_in_bucket(values, at), values->size);
        hole = at;
    }
    values->keys[hole] = 0;
    values->count--;
    return true;
}

static inline size_t pool_extent(const pool *values) {
    return values->capacity;
}

static inline void *pool_at(const pool *values, size_t place, uint32_t *slot) {
    *slot = values->keys[place] - 1;
    return values->keys[place] ? value_in_bucket(values, place) : NULL;
}

const layout hash_map_layouts[] = {
    {.name = "hash-map", .summary = "a flat hash map for each type", POOLED_LAYOUT},
    {0},
};
