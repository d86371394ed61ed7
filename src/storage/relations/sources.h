/* The other direction: from a target to its sources, whichever storage their pairs are in.
 *
 * Relations are walked with the store's marks, a set of entities that is also a list. That needs no
 * stack: go down the list, and mark what each entity leads to. Whoever marks clears the marks
 * before the call ends. */
#ifndef KITHI_STORAGE_RELATIONS_SOURCES_H
#define KITHI_STORAGE_RELATIONS_SOURCES_H

#include "storage/sparse/pair_pool.h"

static inline bool kithi_is_marked(const kithi_marks *marks, kith_entity entity) {
    const uint32_t slot = kith_entity_slot(entity);
    return slot / 64 < marks->bits.count && (marks->bits.items[slot / 64] >> slot % 64 & 1);
}

/* Marks and appends the entities that are not marked yet. False if memory runs out. */
bool kithi_mark(kithi_heap *heap, kithi_marks *marks, const kith_entity *entities, size_t count);

void kithi_clear_marks(kithi_marks *marks);

bool kithi_marks_are_loose(const kithi_marks *marks);

/* Frees the marks' memory if little of it was used since the last trim; with `now`, regardless. */
void kithi_marks_trim(kithi_heap *heap, kithi_marks *marks, bool now);

/* Sources that lie side by side, in a table or a pool. It may be empty. */
typedef struct kithi_span {
    const kithi_rows *rows;
    uint32_t first, count;
} kithi_span;

static inline const kith_entity *kithi_span_entities(kithi_span span) {
    return span.count ? kithi_row_entities(span.rows) + span.first : NULL;
}

/* The map that leads from the targets of a type to their sources. */
static inline const kithi_slot_map *kithi_targets_map(const kithi_type *type) {
    return type->pairs ? &type->pairs->firsts[KITHI_TARGET] : type->tables_by_target;
}

/* The map that leads from the objects of a shared type to who shares them. */
static inline const kithi_slot_map *kithi_sharers_map(const kithi_type *type) {
    return &type->shares->firsts[KITHI_TARGET];
}

/* Gives the span at `*position` and moves that on, to KITHI_NONE at the end. The first position
 * is what the map has for the target. A pool's span is cut at `most`, which is not 0. The order
 * owes nothing to the collector. */
kithi_span kithi_take_sources(const kithi_store *store, const kithi_slot_map *map,
                              kith_entity target, uint32_t *position, size_t most);

/* Appends the sources of a living target to the marks. False if memory runs out. */
bool kithi_mark_sources(kithi_store *store, const kithi_slot_map *map, kith_entity target);

/* Marks a living entity and its descendants, level by level, with siblings in order. */
bool kithi_mark_tree(kithi_store *store, kith_entity root);

/* Walks a tree with children before their parents: the first entity under `top`, and the one after
 * an entity that has a parent. The lists of siblings stand in for a stack. */
kith_entity kithi_first_leaf(const kithi_store *store, kith_entity top);
kith_entity kithi_next_in_post_order(const kithi_store *store, kith_entity entity);

/* Walks all living entities and objects, from KITH_NULL to KITH_NULL. The trees come by their
 * roots' slots, highest first, each with children before their parents. */
kith_entity kithi_next_in_forest(const kithi_store *store, kith_entity entity);

/* The next map, after `map` or from the start if that is NULL, in which a living entity is a
 * target. NULL ends them. Their order is not one that a caller may see. */
static inline const kithi_slot_map *
kithi_next_targets_map(const kithi_store *store, const kithi_slot_map *map, kith_entity entity) {
    const kithi_slot_maps *maps = &store->slot_maps;
    uint32_t number = map ? kithi_cell_next(kithi_slot_cell_of(map, entity))
                          : kithi_record_chain(kithi_record_of(&store->entities, entity));
    while (number) {
        map = maps->all.items[number];
        const kithi_slot_cell *cell = kithi_slot_cell_of(map, entity);
        if (kithi_maps_targets(map) && cell->row != KITHI_NONE) return map;
        number = kithi_cell_next(cell);
    }
    return NULL;
}

/* The lowest type above `after` in which a living entity is a target; NULL if there is none. With
 * `must_cascade`, only a type whose sources die with their target counts. */
KITHI_HOT const kithi_type *kithi_lowest_relation_to(const kithi_store *store, kith_entity target,
                                                     kith_id after, bool must_cascade) {
    const kithi_type *lowest = NULL;
    for (const kithi_slot_map *map = NULL; (map = kithi_next_targets_map(store, map, target));) {
        const kith_type_desc *desc = &map->type->desc;
        if (must_cascade && desc->on_target_destroyed != KITH_CLEANUP_DESTROY) continue;
        if (desc->id > after && (!lowest || desc->id < lowest->desc.id)) lowest = map->type;
    }
    return lowest;
}

/* The same, of any type. */
const kithi_type *kithi_next_relation_to(const kithi_store *store, kith_entity target,
                                         kith_id after);

KITHI_HOT bool kithi_is_target(const kithi_store *store, kith_entity entity) {
    return kithi_record_chain(kithi_record_of(&store->entities, entity)) &&
           kithi_next_targets_map(store, NULL, entity);
}

/* Whether a table names a living entity, or a source would die with it. */
bool kithi_has_dependants(const kithi_store *store, kith_entity entity);

#endif
