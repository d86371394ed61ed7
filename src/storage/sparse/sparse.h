/* One interface to the two kinds of sparse storage: a type's set, which has its plain values, and
 * its pools, which have its pairs and its shares.
 *
 * A kithi_sparse is chosen once for an id, and then serves any number of entities. Everything is
 * inline, so a caller that knows the kind pays nothing for the other. */
#ifndef KITHI_STORAGE_SPARSE_SPARSE_H
#define KITHI_STORAGE_SPARSE_SPARSE_H

#include "storage/sparse/pair_pool.h"
#include "storage/sparse/sparse_set.h"

typedef struct kithi_sparse {
    kithi_slot_map *index; /* from an entity to its row, or to the first of its rows */
    kithi_rows *rows;
    const kithi_column *values;
    bool is_pool; /* a constant to the compiler, where `pool != NULL` would not be */
    kithi_pair_pool *pool;
    kith_entity target; /* of the id, for finding, reserving and inserting in a pool */
} kithi_sparse;

/* Where the plain component of a sparse type is stored. */
KITHI_HOT kithi_sparse kithi_sparse_plain(const kithi_type *type) {
    kithi_sparse_set *set = type->set;
    return (kithi_sparse){.index = &set->index, .rows = &set->rows, .values = &set->columns[1]};
}

KITHI_HOT kithi_sparse kithi_sparse_pairs(kithi_pair_pool *pool, kith_entity target) {
    return (kithi_sparse){pool->firsts, &pool->rows, kithi_pool_values(pool), true, pool, target};
}

/* Where the id of a value of a sparse type is stored. */
KITHI_HOT kithi_sparse kithi_sparse_for(const kithi_value *value) {
    const kithi_type *type = value->type;
    if (!kithi_is_pair(value->id)) return kithi_sparse_plain(type);
    return kithi_sparse_pairs(value->is_share ? type->shares : type->pairs,
                              kith_id_target(value->id));
}

/* The set or pool that a slot map belongs to, without a target. */
KITHI_HOT kithi_sparse kithi_sparse_behind(const kithi_slot_map *map) {
    return map->role == KITHI_MAP_VALUES ? kithi_sparse_plain(map->type)
                                         : kithi_sparse_pairs(kithi_pool_of_map(map), KITH_NULL);
}

/* The target of a row's pair; KITH_NULL in a set. */
KITHI_HOT kith_entity kithi_sparse_target(kithi_sparse sparse, uint32_t row) {
    return sparse.is_pool ? kithi_pool_node(sparse.pool, row)->target : KITH_NULL;
}

/* The row in which a living entity has the id, or KITHI_NONE. With `any_target`, its first pair
 * will do. */
KITHI_HOT uint32_t kithi_sparse_find(kithi_sparse sparse, kith_entity entity, bool any_target) {
    const uint32_t first = kithi_slot_map_get_inline(sparse.index, entity);
    if (!sparse.is_pool || any_target || first == KITHI_NONE) return first;
    return kithi_pool_find(sparse.pool, entity, sparse.target);
}

/* Whether a new row of the entity would need an entry in a pool's `by_pair`. */
KITHI_HOT bool kithi_sparse_would_hash(kithi_sparse sparse, kith_entity entity) {
    return sparse.is_pool && kithi_slot_map_get_inline(sparse.index, entity) != KITHI_NONE &&
           kithi_pool_list_is_long(sparse.pool, entity);
}

KITHI_HOT bool kithi_sparse_has_target_cell(kithi_sparse sparse) {
    return !sparse.is_pool ||
           kithi_slot_map_has_room(&sparse.pool->firsts[KITHI_TARGET], sparse.target);
}

/* Whether the id can be inserted without reserving, for an entity that has no row here. */
KITHI_HOT bool kithi_sparse_has_room_for_first(kithi_sparse sparse, kith_entity entity) {
    return kithi_slot_map_has_room(sparse.index, entity) && kithi_rows_have_room(sparse.rows) &&
           kithi_sparse_has_target_cell(sparse);
}

/* The same for any entity. */
KITHI_HOT bool kithi_sparse_has_room(kithi_sparse sparse, kith_entity entity) {
    return kithi_sparse_has_room_for_first(sparse, entity) &&
           !kithi_sparse_would_hash(sparse, entity);
}

/* Makes room for `count` new rows, of which `hashed` would hash. Each entity also needs
 * kithi_slot_map_reserve() in the index. False if memory runs out. */
KITHI_HOT bool kithi_sparse_reserve(kithi_heap *heap, kithi_sparse sparse, uint32_t count,
                                    size_t hashed, kithi_pins pins) {
    return kithi_rows_reserve(heap, sparse.rows, count, pins) &&
           (!sparse.is_pool || kithi_pool_reserve(heap, sparse.pool, sparse.target, hashed));
}

/* Gives the id to an entity that lacks it, and returns the row for its value to be made in. */
KITHI_HOT uint32_t kithi_sparse_insert(kithi_store *store, kithi_sparse sparse,
                                       kith_entity entity) {
    return sparse.is_pool ? kithi_pool_insert(store, sparse.pool, entity, sparse.target)
                          : kithi_set_insert(
                                store, KITHI_OWNER(sparse.index, kithi_sparse_set, index), entity);
}

/* Points an entity's only pair at the id's target. False, with nothing done, if it points there
 * already or there is no room. */
KITHI_HOT bool kithi_sparse_retarget(kithi_store *store, kithi_sparse sparse, uint32_t row) {
    if (kithi_sparse_target(sparse, row) == sparse.target || !kithi_sparse_has_target_cell(sparse))
        return false;
    kithi_pool_retarget(store, sparse.pool, row, sparse.target);
    return true;
}

/* Removes a row of `entity`, and drops its value. */
KITHI_HOT void kithi_sparse_remove(kithi_store *store, kithi_sparse sparse, kith_entity entity,
                                   uint32_t row) {
    if (sparse.is_pool) {
        kithi_pool_remove(store, sparse.pool, row);
    } else {
        kithi_set_remove(store, KITHI_OWNER(sparse.index, kithi_sparse_set, index), entity, row);
    }
}

#endif
