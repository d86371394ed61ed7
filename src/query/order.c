#include "query/order.h"

#include "base/sort.h"
#include "query/cursor.h"
#include "storage/access.h"

typedef struct sorter {
    kithi_store *store;
    const kithi_type *relation;
    kithi_order *order;
    kith_entity last_target; /* siblings tend to come together */
    uint64_t last_depth;
} sorter;

/* Finds the depth of the sources of `target`. It climbs to the first entity whose depth is known,
 * then climbs again to note those on the way. False if memory runs out. */
static bool measure_below(sorter *sort, kith_entity target) {
    kithi_map *depths = &sort->order->depths;
    const kithi_map_entry *known = NULL;
    size_t steps = 0;
    for (kith_entity above = target; above && !(known = kithi_map_find(depths, above)); steps++)
        above = kithi_target_of(sort->store, above, sort->relation);

    sort->last_target = target;
    sort->last_depth = steps + (known ? known->number + 1 : 0);
    if (!kithi_map_reserve(&sort->store->heap, depths, steps)) return false;
    for (size_t step = 1; step <= steps; step++) {
        kithi_map_insert(depths, target)->number = sort->last_depth - step;
        target = kithi_target_of(sort->store, target, sort->relation);
    }
    return true;
}

/* Until they are sorted, each entity has its depth in place of its generation. */
static bool add_batch(sorter *sort, const kith_iter *it) {
    kithi_order *order = sort->order;
    /* Sorting needs as much room again. */
    if (!KITHI_ARRAY_RESERVE(&sort->store->heap, &order->entities,
                             (order->entities.count + it->count) * 2))
        return false;
    for (size_t i = 0; i < it->count; i++) {
        const kith_entity target = kithi_target_of(sort->store, it->entities[i], sort->relation);
        if (target != sort->last_target && !measure_below(sort, target)) return false;
        order->entities.items[order->entities.count++] =
            sort->last_depth << KITHI_SLOT_BITS | kith_entity_slot(it->entities[i]);
    }
    return true;
}

/* Notes where the depth changes, and gives the entities their generations back. */
static bool split_into_levels(kithi_store *store, kithi_order *order) {
    kith_entity *entities = order->entities.items;
    const size_t count = order->entities.count;
    order->level_ends.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || kithi_generation(entities[i]) != kithi_generation(entities[i + 1])) {
            if (!KITHI_ARRAY_RESERVE(&store->heap, &order->level_ends, order->level_ends.count + 1))
                return false;
            order->level_ends.items[order->level_ends.count++] = (uint32_t)i + 1;
        }
        entities[i] = kithi_entity_in_slot(&store->entities, kith_entity_slot(entities[i]));
    }
    return true;
}

bool kithi_refresh_order(kithi_store *store, kith_query *query, bool may_replay) {
    kithi_order *order = &query->order;
    order->was_used = true;
    if (order->version == store->version) {
        order->is_fleeting = false;
        if (may_replay) kithi_write_replay(store, query);
        return true;
    }
    order->version = 0;
    order->entities.count = 0;
    kithi_map_clear(&store->heap, &order->depths);

    sorter sort = {.store = store, .relation = query->plan.ordered_by, .order = order};
    kith_iter it;
    kithi_cursor_init(&it, query);
    for (kithi_cursor_start(&it, store, KITHI_VISIT_ONCE_UNORDERED); kithi_cursor_next(&it);) {
        if (!add_batch(&sort, &it)) return false;
    }

    kith_entity *entities = order->entities.items;
    const size_t count = order->entities.count;
    if (count)
        kithi_sort_by_bits(entities, entities + count, count, KITHI_SLOT_BITS, KITHI_MAX_SLOTS - 1);
    if (!split_into_levels(store, order)) return false;
    order->version = store->version;

    /* A hierarchy that has shrunk gives its room back; failing to is harmless. */
    if (count < order->entities.capacity / 16) {
        (void)KITHI_ARRAY_RESIZE(&store->heap, &order->entities, kithi_max(count * 4, 16));
        KITHI_ARRAY_FREE(&store->heap, &order->replay.words);
    }
    kithi_map_trim(&store->heap, &order->depths, false);
    if (may_replay && !order->is_fleeting) kithi_write_replay(store, query);
    order->is_fleeting = true;
    return true;
}

void kithi_order_free(kithi_heap *heap, kithi_order *order) {
    KITHI_ARRAY_FREE(heap, &order->entities);
    KITHI_ARRAY_FREE(heap, &order->level_ends);
    kithi_map_free(heap, &order->depths);
    KITHI_ARRAY_FREE(heap, &order->replay.words);
    order->version = order->replay.version = 0;
}

void kithi_order_trim(kithi_store *store, kithi_order *order, bool now) {
    if (now || (!order->was_used && order->version != store->version))
        kithi_order_free(&store->heap, order);
    if (order->is_fleeting && !kithi_can_replay(&order->replay, store))
        KITHI_ARRAY_FREE(&store->heap, &order->replay.words);
    order->was_used = false;
}
