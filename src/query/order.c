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

bool kithi_refresh_order(kithi_store *store, kith_query *query) {
    kithi_order *order = &query->order;
    if (order->version == store->version) return true;
    order->version = 0;
    order->entities.count = 0;
    kithi_map_clear(&order->depths);

    sorter sort = {.store = store, .relation = query->plan.ordered_by, .order = order};
    kith_iter it;
    kithi_cursor_init(&it, query);
    for (kithi_cursor_start(&it, store, KITHI_VISIT_ONCE_UNORDERED);
         kithi_cursor_next(&it, store);) {
        if (!add_batch(&sort, &it)) return false;
    }

    kith_entity *entities = order->entities.items;
    const size_t count = order->entities.count;
    if (count)
        kithi_sort_by_bits(entities, entities + count, count, KITHI_SLOT_BITS, KITHI_MAX_SLOTS - 1);
    for (size_t i = 0; i < count; i++)
        entities[i] =
            kithi_entity(kith_entity_slot(entities[i]),
                         kithi_record_generation(kithi_record_of(&store->entities, entities[i])));
    order->version = store->version;

    /* A hierarchy that has shrunk gives its room back; failing to is harmless. */
    if (count < order->entities.capacity / 16)
        (void)KITHI_ARRAY_RESIZE(&store->heap, &order->entities, kithi_max(count * 4, 16));
    kithi_map_trim(&store->heap, &order->depths, false);
    return true;
}

void kithi_order_free(kithi_heap *heap, kithi_order *order) {
    KITHI_ARRAY_FREE(heap, &order->entities);
    kithi_map_free(heap, &order->depths);
    order->version = 0;
}
