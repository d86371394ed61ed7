/* Reads what an entity has, whichever storage it is in. The entity is always alive.
 *
 * A pattern is an id or a wildcard, whose type is registered or is a wildcard too. An entity's
 * ids come by type, each plain component before its pairs. */
#ifndef KITHI_STORAGE_ACCESS_H
#define KITHI_STORAGE_ACCESS_H

#include "storage/sparse/sparse.h"

#include <kith/lookup.h>

/* Where an id is. The column is NULL if it is absent; a tag has a column, but no value. */
typedef struct kithi_place {
    const kithi_column *column;
    uint32_t row;
} kithi_place;

/* The value at a place, or NULL. For a reference to an object, see kithi_value_of(). */
static inline void *kithi_value_at(kithi_place place) {
    return place.column ? kithi_cell_or_null(place.column, place.row) : NULL;
}

KITHI_HOT kithi_place kithi_place_in_set(const kithi_sparse_set *set, kith_entity entity) {
    const uint32_t row = kithi_slot_map_get_inline(&set->index, entity);
    return (kithi_place){row == KITHI_NONE ? NULL : kithi_sparse_values(set), row};
}

/* Finds the plain component of a type that is not shared. `record` is that of `entity`. */
KITHI_HOT kithi_place kithi_locate(const kithi_store *store, const kithi_record *record,
                                   kith_entity entity, const kithi_type *type, kith_id id) {
    if (type->set) return kithi_place_in_set(type->set, entity);
    return (kithi_place){kithi_table_column_inline(kithi_table_of(store, record), id), record->row};
}

/* The entity's first id that matches a pattern, and the one after `last`. */
kithi_place kithi_find(const kithi_store *store, kith_entity entity, kith_id pattern);
kithi_place kithi_find_next(const kithi_store *store, kith_entity entity, kith_id pattern,
                            kithi_place last);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `place` */
#define KITHI_EACH_PLACE(place, store, entity, pattern) \
    for (kithi_place place = kithi_find(store, entity, pattern); place.column; \
         place = kithi_find_next(store, entity, pattern, place))
/* NOLINTEND(bugprone-macro-parentheses) */

/* kithi_find(), of an entity that may be dead or not yet spawned, and then has nothing. */
kithi_place kithi_find_if_alive(const kithi_store *store, kith_entity entity, kith_id pattern);

/* Finds the plain component of an inheritable type on the entity, or else on the nearest of its
 * bases that has it. */
kithi_place kithi_find_inherited(const kithi_store *store, kith_entity entity, kith_id id);

/* The pool that a place is in; NULL if it is in a table or a set. */
KITHI_HOT kithi_pair_pool *kithi_pool_at(kithi_place place) {
    const kithi_sparse_set *set = place.column->type->set;
    return set && place.column != kithi_sparse_values(set) ? kithi_pool_of_values(place.column)
                                                           : NULL;
}

/* The id that is at a place; KITH_NULL for nowhere. */
kith_id kithi_id_at(kithi_place place);

KITHI_HOT kith_id kithi_id_at_inline(kithi_place place) {
    if (!place.column) return KITH_NULL;
    const kithi_pair_pool *pool = kithi_pool_at(place);
    if (!pool || pool == place.column->type->shares) return place.column->id;
    return KITH_PAIR(place.column->id, kithi_pool_node(pool, place.row)->target);
}

/* The object that is shared or linked at a place; else KITH_NULL. */
KITHI_HOT kith_entity kithi_object_at(kithi_place place) {
    const kithi_pair_pool *pool =
        place.column && place.column->type->desc.shared ? kithi_pool_at(place) : NULL;
    return pool ? kithi_pool_node(pool, place.row)->target : KITH_NULL;
}

/* The value that a place gives, which for a reference is its object's. */
void *kithi_value_of(kithi_place place);

KITHI_HOT void *kithi_value_of_inline(kithi_place place) {
    const kith_entity object = kithi_object_at(place);
    return kithi_value_at(
        place.column && object ? kithi_place_in_set(place.column->type->set, object) : place);
}

/* The entity's first target of a relation, or KITH_NULL. */
kith_entity kithi_target_of(const kithi_store *store, kith_entity entity,
                            const kithi_type *relation);

kith_entity kithi_parent_of(const kithi_store *store, kith_entity entity);

/* The entity's lowest type above `after`, built-in and hidden ones too; NULL if there is none. */
kithi_type *kithi_next_type(const kithi_store *store, kith_entity entity, kith_id after);

/* The type of an object; NULL for any other entity. */
kithi_type *kithi_object_type(const kithi_store *store, kith_entity entity);

/* The inline way to a checked id. */
kith_lookup kithi_lookup_of(const kithi_store *store, kith_id id);

/* Going through all slot maps, this gives the rows of each set and pool once, and else NULL. */
static inline kithi_rows *kithi_rows_behind(const kithi_slot_map *map) {
    return kithi_maps_targets(map) ? NULL : kithi_sparse_behind(map).rows;
}

#endif
