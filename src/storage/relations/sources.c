#include "storage/relations/sources.h"

#include "base/arithmetic.h"
#include "storage/access.h"
#include "storage/tables/table_lists.h"

/* ---- Marks ---- */

enum { LOOSE_FROM = 512 };

bool kithi_mark(kithi_heap *heap, kithi_marks *marks, const kith_entity *entities, size_t count) {
    if (!KITHI_ARRAY_RESERVE(heap, &marks->list, marks->list.count + count)) return false;
    kith_entity *const list = marks->list.items;
    size_t listed = marks->list.count;
    size_t i = 0;
    for (; i < count; i++) {
        const kith_entity entity = entities[i];
        const size_t slot = kith_entity_slot(entity);
        if (!KITHI_ARRAY_EXTEND(heap, &marks->bits, slot / 64 + 1)) break;
        uint64_t *word = &marks->bits.items[slot / 64];
        if (*word >> slot % 64 & 1) continue;
        *word |= (uint64_t)1 << slot % 64;
        list[listed++] = entity;
    }
    marks->list.count = listed;
    return i == count;
}

void kithi_clear_marks(kithi_marks *marks) {
    for (size_t i = 0; i < marks->list.count; i++)
        marks->bits.items[kith_entity_slot(marks->list.items[i]) / 64] = 0;
    marks->peak = kithi_max(marks->peak, marks->list.count);
    marks->list.count = marks->order.count = 0;
}

bool kithi_marks_are_loose(const kithi_marks *marks) {
    return marks->list.capacity > LOOSE_FROM;
}

void kithi_marks_trim(kithi_heap *heap, kithi_marks *marks, bool now) {
    if (now || (kithi_marks_are_loose(marks) && marks->peak < marks->list.capacity / 8)) {
        KITHI_ARRAY_FREE(heap, &marks->list);
        KITHI_ARRAY_FREE(heap, &marks->order);
        KITHI_ARRAY_FREE(heap, &marks->bits);
    }
    marks->peak = 0;
}

/* ---- Sources ---- */

kithi_span kithi_take_sources(const kithi_store *store, const kithi_slot_map *map,
                              kith_entity target, uint32_t *position, size_t most) {
    if (map->role == KITHI_MAP_TABLES) {
        const kithi_table *table = kithi_table_numbered(store, *position);
        const kithi_table *next =
            kithi_next_table_with(store, table, KITH_PAIR(map->type->desc.id, target));
        *position = next ? next->number : KITHI_NONE;
        return (kithi_span){&table->rows, 0, table->rows.count};
    }
    const kithi_pair_pool *pool = kithi_pool_of_map(map);
    kithi_span span = {&pool->rows, *position, 0};
    do {
        *position = kithi_pool_next(pool, KITHI_TARGET, *position);
        span.count++;
    } while (*position == span.first + span.count && span.count < most);
    return span;
}

bool kithi_mark_sources(kithi_store *store, const kithi_slot_map *map, kith_entity target) {
    for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
        const kithi_span span = kithi_take_sources(store, map, target, &position, SIZE_MAX);
        if (!kithi_mark(&store->heap, &store->marks, kithi_span_entities(span), span.count))
            return false;
    }
    return true;
}

bool kithi_mark_tree(kithi_store *store, kith_entity root) {
    const kithi_slot_map *children = kithi_targets_map(kithi_type_of(&store->types, KITH_CHILD_OF));
    bool has_memory = kithi_mark(&store->heap, &store->marks, &root, 1);
    for (size_t i = 0; has_memory && i < store->marks.list.count; i++)
        has_memory = kithi_mark_sources(store, children, store->marks.list.items[i]);
    return has_memory;
}

kith_entity kithi_first_leaf(const kithi_store *store, kith_entity top) {
    const kithi_pair_pool *child_of = kithi_known_type(&store->types, KITH_CHILD_OF)->pairs;
    for (uint32_t row; (row = kithi_pool_first(child_of, KITHI_TARGET, top)) != KITHI_NONE;)
        top = kithi_pool_end(child_of, KITHI_SOURCE, row);
    return top;
}

kith_entity kithi_next_in_post_order(const kithi_store *store, kith_entity entity) {
    const kithi_pair_pool *child_of = kithi_known_type(&store->types, KITH_CHILD_OF)->pairs;
    const uint32_t row = kithi_pool_first(child_of, KITHI_SOURCE, entity);
    const uint32_t sibling = kithi_pool_next(child_of, KITHI_TARGET, row);
    return sibling == KITHI_NONE
               ? kithi_pool_end(child_of, KITHI_TARGET, row)
               : kithi_first_leaf(store, kithi_pool_end(child_of, KITHI_SOURCE, sibling));
}

kith_entity kithi_next_in_forest(const kithi_store *store, kith_entity entity) {
    if (entity && kithi_parent_of(store, entity)) return kithi_next_in_post_order(store, entity);
    for (size_t slot = entity ? kith_entity_slot(entity) : store->entities.records.count;
         slot-- > 0;) {
        const kith_entity root = kithi_entity_in_slot(&store->entities, slot);
        if (root && !kithi_parent_of(store, root)) return kithi_first_leaf(store, root);
    }
    return KITH_NULL;
}

const kithi_type *kithi_next_relation_to(const kithi_store *store, kith_entity target,
                                         kith_id after) {
    return kithi_lowest_relation_to(store, target, after, false);
}

bool kithi_has_dependants(const kithi_store *store, kith_entity entity) {
    for (const kithi_slot_map *map = NULL; (map = kithi_next_targets_map(store, map, entity));) {
        if (map->role == KITHI_MAP_TABLES) {
            /* The table is far away, and whoever asks is about to discard it. */
            kithi_prefetch_lines(kithi_table_numbered(store, kithi_slot_cell_of(map, entity)->row),
                                 8);
            return true;
        }
        if (map->type->desc.on_target_destroyed == KITH_CLEANUP_DESTROY) return true;
    }
    return false;
}
