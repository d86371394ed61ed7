/* An array of optional values for each type, indexed by slot. The flags lie apart from the values,
 * so that they cost no padding and a walk over absent ones is short. */
#include <stdbool.h>
#include <stddef.h>

typedef struct pool {
    size_t size, count, capacity;
    bool *present;
    char *bytes;
} pool;

#include "layouts/shared/pooled.h"

static void pool_free(pool *values) {
    free(values->present);
    free(values->bytes);
}

ALWAYS_INLINE void pool_reserve(pool *values, size_t more, size_t slot_limit) {
    (void)more;
    if (slot_limit <= values->capacity) return;
    const size_t grown = grown_capacity(values->capacity, slot_limit);
    values->present = reallocate_zeroed(values->present, values->capacity, grown, sizeof(bool));
    values->bytes = reallocate(values->bytes, grown, values->size);
    values->capacity = grown;
}

static inline void *pool_find(const pool *values, uint32_t slot) {
    if (slot >= values->capacity || !values->present[slot]) return NULL;
    return values->bytes + slot * values->size;
}

static inline void *pool_insert(pool *values, uint32_t slot) {
    values->present[slot] = true;
    values->count++;
    return values->bytes + slot * values->size;
}

ALWAYS_INLINE bool pool_erase(pool *values, uint32_t slot) {
    if (!pool_find(values, slot)) return false;
    values->present[slot] = false;
    values->count--;
    return true;
}

static inline size_t pool_extent(const pool *values) {
    return values->capacity;
}

static inline void *pool_at(const pool *values, size_t place, uint32_t *slot) {
    *slot = (uint32_t)place;
    return pool_find(values, *slot);
}

const layout optional_array_layouts[] = {
    {.name = "optional-array",
     .summary = "an array of optional values for each type",
     POOLED_LAYOUT},
    {0},
};
