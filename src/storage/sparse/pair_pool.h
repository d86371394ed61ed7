/* A pair pool: the pairs of one type that is kept out of the tables, one row each.
 *
 * Every row is in two lists, its source's and its target's, in the order of arrival. So both
 * directions cost what they return. A list ends in KITHI_NONE, and its first row's `prev` is its
 * last, so the rows alone tell the whole order. A pair is found by walking the first few of its
 * source's list; those beyond are in `by_pair` too, so a long list is never scanned. */
#ifndef KITHI_STORAGE_SPARSE_PAIR_POOL_H
#define KITHI_STORAGE_SPARSE_PAIR_POOL_H

#include "storage/rows/capacity.h"
#include "storage/store.h"
#include "storage/tables/table.h"

typedef enum kithi_side { KITHI_SOURCE, KITHI_TARGET } kithi_side;

/* How many of a source's pairs are found without `by_pair`. */
enum { KITHI_SHORT_LIST = 4 };

typedef struct kithi_pair_node {
    kith_entity target;
    struct {
        uint32_t prev, next;
    } links[2]; /* by kithi_side */
} kithi_pair_node;

typedef struct kithi_pair_pool {
    kithi_slot_map firsts[2]; /* by kithi_side: the first row of an entity's list */
    kithi_rows rows;
    kithi_column columns[3]; /* sources, nodes, values; a tag or a shared type has no values */
    kithi_map by_pair;
} kithi_pair_pool;

kithi_column kithi_node_column(void);

static inline kithi_column kithi_pool_column(const kithi_type *type) {
    kithi_column values = kithi_column_for(type->desc.id, type);
    if (type->desc.shared) values.size = 0;
    return values;
}

/* Makes an empty pool, whose slot maps have no numbers yet. NULL if memory runs out. */
kithi_pair_pool *kithi_pool_new(kithi_heap *heap, kithi_type *type);

/* Frees a pool, and drops its values. Ignores NULL. */
void kithi_pool_free(kithi_heap *heap, kithi_pair_pool *pool);

static inline const kithi_column *kithi_pool_values(const kithi_pair_pool *pool) {
    return &pool->columns[2];
}

static inline kithi_pair_pool *kithi_pool_of_values(const kithi_column *values) {
    return KITHI_OWNER(values - 2, kithi_pair_pool, columns);
}

/* The pool that owns a map of sources or of targets. */
static inline kithi_pair_pool *kithi_pool_of_map(const kithi_slot_map *map) {
    return KITHI_OWNER(map->role == KITHI_MAP_TARGETS ? map - 1 : map, kithi_pair_pool, firsts);
}

static inline kithi_pair_node *kithi_pool_node(const kithi_pair_pool *pool, uint32_t row) {
    return (kithi_pair_node *)(void *)pool->columns[1].data + row;
}

static inline kith_entity kithi_pool_end(const kithi_pair_pool *pool, kithi_side side,
                                         uint32_t row) {
    return side == KITHI_SOURCE ? kithi_row_entities(&pool->rows)[row]
                                : kithi_pool_node(pool, row)->target;
}

/* The first row of a living entity's list, or KITHI_NONE. */
KITHI_HOT uint32_t kithi_pool_first(const kithi_pair_pool *pool, kithi_side side,
                                    kith_entity entity) {
    return kithi_slot_map_get_inline(&pool->firsts[side], entity);
}

/* The row after this one in its list, or KITHI_NONE. */
KITHI_HOT uint32_t kithi_pool_next(const kithi_pair_pool *pool, kithi_side side, uint32_t row) {
    return kithi_pool_node(pool, row)->links[side].next;
}

/* A living source's first target, or KITH_NULL. */
KITHI_HOT kith_entity kithi_pool_target(const kithi_pair_pool *pool, kith_entity source) {
    const uint32_t row = kithi_pool_first(pool, KITHI_SOURCE, source);
    return row == KITHI_NONE ? KITH_NULL : kithi_pool_node(pool, row)->target;
}

static inline bool kithi_begins_list(const kithi_pair_node *nodes, kithi_side side, uint32_t row) {
    return nodes[nodes[row].links[side].prev].links[side].next == KITHI_NONE;
}

/* Makes a row the last of the list that begins at `first`, or a list of its own for KITHI_NONE. */
KITHI_HOT void kithi_append_node(kithi_pair_node *nodes, kithi_side side, uint32_t first,
                                 uint32_t row) {
    nodes[row].links[side].next = KITHI_NONE;
    nodes[row].links[side].prev = row;
    if (first == KITHI_NONE) return;
    const uint32_t last = nodes[first].links[side].prev;
    nodes[row].links[side].prev = last;
    nodes[last].links[side].next = nodes[first].links[side].prev = row;
}

/* The row of a living source's pair, or KITHI_NONE. The target may be dead. */
uint32_t kithi_pool_find(const kithi_pair_pool *pool, kith_entity source, kith_entity target);

/* Whether a new pair of this source would go into `by_pair`. */
bool kithi_pool_list_is_long(const kithi_pair_pool *pool, kith_entity source);

/* Makes room in the indexes for a target, and for `hashed` more entries in `by_pair`. False if
 * memory runs out. */
bool kithi_pool_reserve(kithi_heap *heap, kithi_pair_pool *pool, kith_entity target, size_t hashed);

/* Adds a pair in reserved room, and returns its row for its value to be made. */
uint32_t kithi_pool_insert(kithi_store *store, kithi_pair_pool *pool, kith_entity source,
                           kith_entity target);

/* Adds pairs of a tag with one target, in reserved room, for one or more sources that have none. */
void kithi_pool_insert_sources(kithi_store *store, kithi_pair_pool *pool,
                               const kith_entity *sources, uint32_t count, kith_entity target);

/* Points a source's only pair at another target, as the last of that one's list. */
void kithi_pool_retarget(kithi_store *store, kithi_pair_pool *pool, uint32_t row,
                         kith_entity target);

void kithi_pool_remove(kithi_store *store, kithi_pair_pool *pool, uint32_t row);

/* For an exclusive tag: removes the pairs of these entities in turn, while the pool is the first in
 * their chains. Returns how many of them, from the start, that leaves with no chain at all. */
size_t kithi_pool_remove_sources(kithi_store *store, kithi_pair_pool *pool,
                                 const kith_entity *sources, size_t count);

/* Enters a source's whole list in `by_pair`, which has room, or takes it out. The nodes need not be
 * the pool's own yet. */
void kithi_pool_hash_list(kithi_pair_pool *pool, kith_entity source, const kithi_pair_node *nodes,
                          uint32_t first, bool is_coming);

#endif
