/* The textbook sparse set: packed values, and an array by slot that says where each one is.
 *
 * Invariant: row_after[slots[row]] == row + 1, and row_after is 0 for every other slot. */
#include <stddef.h>
#include <stdint.h>

typedef struct pool {
    size_t size, count, capacity, slot_limit;
    uint32_t *row_after;
    uint32_t *slots;
    char *bytes;
} pool;

#include "layouts/shared/pooled.h"

static void pool_free(pool *values) {
    free(values->row_after);
    free(values->slots);
    free(values->bytes);
}

ALWAYS_INLINE void pool_reserve(pool *values, size_t more, size_t slot_limit) {
    if (slot_limit > values->slot_limit) {
        const size_t grown = grown_capacity(values->slot_limit, slot_limit);
        values->row_after =
            reallocate_zeroed(values->row_after, values->slot_limit, grown, sizeof(uint32_t));
        values->slot_limit = grown;
    }
    if (values->count + more > values->capacity) {
        values->capacity = grown_capacity(values->capacity, values->count + more);
        values->slots = reallocate(values->slots, values->capacity, sizeof(uint32_t));
        values->bytes = reallocate(values->bytes, values->capacity, values->size);
    }
}

static inline void *value_in_row(const pool *values, size_t row) {
    return values->bytes + row * values->size;
}

static inline void *pool_find(const pool *values, uint32_t slot) {
    if (slot >= values->slot_limit || !values->row_after[slot]) return NULL;
    return value_in_row(values, values->row_after[slot] - 1);
}

static inline void *pool_insert(pool *values, uint32_t slot) {
    const size_t row = values->count++;
    values->slots[row] = slot;
    values->row_after[slot] = (uint32_t)row + 1;
    return value_in_row(values, row);
}

ALWAYS_INLINE bool pool_erase(pool *values, uint32_t slot) {
    void *hole = pool_find(values, slot);
    if (!hole) return false;
    const uint32_t row = values->row_after[slot] - 1;
    const size_t last = --values->count;
    if (row != last) {
        copy_value(hole, value_in_row(values, last), values->size);
        values->slots[row] = values->slots[last];
        values->row_after[values->slots[row]] = row + 1;
    }
    values->row_after[slot] = 0;
    return true;
}

static inline size_t pool_extent(const pool *values) {
    return values->count;
}

static inline void *pool_at(const pool *values, size_t place, uint32_t *slot) {
    *slot = values->slots[place];
    return value_in_row(values, place);
}

const layout sparse_set_layouts[] = {
    {.name = "sparse-set", .summary = "the textbook sparse set for each type", POOLED_LAYOUT},
    {0},
};
