/* A whole layout, for a baseline that keeps one container, a pool, for each type.
 *
 * Include it after defining `pool`, which is empty when it is all zero and has the members `size`
 * (of a value) and `count`. A query walks its smallest pool and probes the others. */
#ifndef BENCH_POOLED_H
#define BENCH_POOLED_H

#include "layouts/shared/change_loops.h"
#include "layouts/shared/slots.h"

#include <stdlib.h>

static void pool_free(pool *values);
/* Makes room for `more` values, of slots below `slot_limit`. */
ALWAYS_INLINE void pool_reserve(pool *values, size_t more, size_t slot_limit);
/* The slot's value, or NULL. */
static inline void *pool_find(const pool *values, uint32_t slot);
/* A place for the value of a slot that has none. There is room for it. */
static inline void *pool_insert(pool *values, uint32_t slot);
/* Returns whether the slot had a value. */
ALWAYS_INLINE bool pool_erase(pool *values, uint32_t slot);
/* A walk covers the places below this. */
static inline size_t pool_extent(const pool *values);
/* The value in a place, and its slot; NULL if the place is vacant. */
static inline void *pool_at(const pool *values, size_t place, uint32_t *slot);

struct store {
    slot_table slots;
    pool pools[TYPE_COUNT];
    type_id declared[TYPE_COUNT];
    size_t declared_count;
};

static store *open_pools(store_options wanted) {
    (void)wanted;
    return allocate_zeroed(1, sizeof(store));
}

static void close_pools(store *world) {
    for (size_t type = 0; type < TYPE_COUNT; type++) pool_free(&world->pools[type]);
    free(world->slots.records);
    free(world);
}

static void declare_pool(store *world, type_id type, size_t size, bool studied) {
    (void)studied;
    world->pools[type].size = size;
    world->declared[world->declared_count++] = type;
}

ALWAYS_INLINE const void *find(store *world, handle entity, type_id type) {
    return is_alive(&world->slots, entity) ? pool_find(&world->pools[type], slot_of(entity)) : NULL;
}

ALWAYS_INLINE void each(store *world, const query *matches, size_t terms, system_fn *body,
                        void *context) {
    const pool *pools[MAX_TERMS];
    const pool *smallest = &world->pools[matches->terms.ids[0]];
    for (size_t term = 0; term < terms; term++) {
        pools[term] = &world->pools[matches->terms.ids[term]];
        if (pools[term]->count < smallest->count) smallest = pools[term];
    }
    handle entity = 0;
    batch row = {.count = 1, .terms = terms, .entities = &entity};
    const size_t extent = pool_extent(smallest);
    for (size_t place = 0; place < extent; place++) {
        uint32_t slot = 0;
        void *walked = pool_at(smallest, place, &slot);
        bool has_all = walked != NULL;
        for (size_t term = 0; has_all && term < terms; term++) {
            row.columns[term] = pools[term] == smallest ? walked : pool_find(pools[term], slot);
            has_all = row.columns[term] != NULL;
        }
        if (!has_all) continue;
        entity = handle_in(&world->slots, slot);
        body(&row, context);
    }
}

ALWAYS_INLINE void put(pool *values, uint32_t slot, const void *value) {
    pool_reserve(values, 1, (size_t)slot + 1);
    copy_value(pool_insert(values, slot), value, values->size);
}

ALWAYS_INLINE handle spawn_one(store *world, const cohort *group, size_t index) {
    const uint32_t slot = take_slot(&world->slots);
    for (size_t column = 0; column < group->types.count; column++)
        put(&world->pools[group->types.ids[column]], slot, cohort_value(group, column, index));
    return handle_in(&world->slots, slot);
}

static void spawn_pool_by_pool(store *world, const cohort *group, handle *out) {
    for (size_t i = 0; i < group->count; i++)
        out[i] = handle_in(&world->slots, take_slot(&world->slots));
    for (size_t column = 0; column < group->types.count; column++) {
        pool *values = &world->pools[group->types.ids[column]];
        pool_reserve(values, group->count, world->slots.count);
        for (size_t i = 0; i < group->count; i++) {
            void *place = pool_insert(values, slot_of(out[i]));
            copy_value(place, cohort_value(group, column, i), values->size);
        }
    }
}

ALWAYS_INLINE void destroy_one(store *world, handle entity) {
    const uint32_t slot = living_slot(&world->slots, entity);
    for (size_t i = 0; i < world->declared_count; i++)
        pool_erase(&world->pools[world->declared[i]], slot);
    free_slot(&world->slots, slot);
}

ALWAYS_INLINE void add_one(store *world, handle entity, change what) {
    const uint32_t slot = living_slot(&world->slots, entity);
    if (pool_find(&world->pools[what.type], slot)) fail("a component was added twice");
    put(&world->pools[what.type], slot, what.value);
}

ALWAYS_INLINE void remove_one(store *world, handle entity, type_id type) {
    if (!pool_erase(&world->pools[type], living_slot(&world->slots, entity)))
        fail("an absent component was removed");
}

#define POOLED_LAYOUT \
    .open = open_pools, .close = close_pools, .declare = declare_pool, \
    .spawn_many = spawn_pool_by_pool, READ_LOOPS, CHANGE_LOOPS, BULK_AS_LOOPS

#endif
