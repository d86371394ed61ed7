#include "storage/sparse/pair_pool.h"

kithi_column kithi_node_column(void) {
    const kith_id node_id = 1; /* sorts between the sources and the values */
    static const kithi_type node = {
        .desc = {.size = sizeof(kithi_pair_node), .align = KITHI_ALIGN}};
    return kithi_column_for(node_id, &node);
}

KITHI_COLD kithi_pair_pool *kithi_pool_new(kithi_heap *heap, kithi_type *type) {
    kithi_pair_pool *pool = kithi_alloc_zeroed(heap, sizeof *pool);
    if (!pool) return NULL;
    pool->firsts[KITHI_SOURCE] = (kithi_slot_map){.type = type, .role = KITHI_MAP_SOURCES};
    pool->firsts[KITHI_TARGET] = (kithi_slot_map){.type = type, .role = KITHI_MAP_TARGETS};
    pool->columns[0] = kithi_entity_column();
    pool->columns[1] = kithi_node_column();
    pool->columns[2] = kithi_pool_column(type);
    pool->rows.columns = pool->columns;
    pool->rows.column_count = pool->columns[2].size ? 3 : 2;
    return pool;
}

void kithi_pool_free(kithi_heap *heap, kithi_pair_pool *pool) {
    if (!pool) return;
    kithi_rows_clear(&pool->rows);
    kithi_rows_release(heap, &pool->rows);
    kithi_slot_map_free(heap, &pool->firsts[KITHI_SOURCE]);
    kithi_slot_map_free(heap, &pool->firsts[KITHI_TARGET]);
    kithi_map_free(heap, &pool->by_pair);
    kithi_free(heap, pool, sizeof *pool, KITHI_ALIGN);
}

static uint64_t pair_key(kith_entity source, kith_entity target) {
    return ((uint64_t)kith_entity_slot(source) << KITHI_SLOT_BITS | kith_entity_slot(target)) + 1;
}

static uint64_t key_of_row(const kithi_pair_pool *pool, uint32_t row) {
    return pair_key(kithi_pool_end(pool, KITHI_SOURCE, row),
                    kithi_pool_end(pool, KITHI_TARGET, row));
}

/* The row at a position in a source's list; KITHI_NONE if the list is shorter. */
static uint32_t row_at(const kithi_pair_pool *pool, kith_entity source, uint32_t position) {
    uint32_t row = kithi_pool_first(pool, KITHI_SOURCE, source);
    for (; position > 0 && row != KITHI_NONE; position--)
        row = kithi_pool_next(pool, KITHI_SOURCE, row);
    return row;
}

bool kithi_pool_list_is_long(const kithi_pair_pool *pool, kith_entity source) {
    return row_at(pool, source, KITHI_SHORT_LIST - 1) != KITHI_NONE;
}

uint32_t kithi_pool_find(const kithi_pair_pool *pool, kith_entity source, kith_entity target) {
    uint32_t row = kithi_pool_first(pool, KITHI_SOURCE, source);
    for (uint32_t position = 0; row != KITHI_NONE && position < KITHI_SHORT_LIST; position++) {
        if (kithi_pool_node(pool, row)->target == target) return row;
        row = kithi_pool_next(pool, KITHI_SOURCE, row);
    }
    const kithi_map_entry *entry =
        row == KITHI_NONE ? NULL : kithi_map_find_inline(&pool->by_pair, pair_key(source, target));
    return entry && kithi_pool_node(pool, (uint32_t)entry->number)->target == target
               ? (uint32_t)entry->number
               : KITHI_NONE;
}

bool kithi_pool_reserve(kithi_heap *heap, kithi_pair_pool *pool, kith_entity target,
                        size_t hashed) {
    return kithi_slot_map_reserve(heap, &pool->firsts[KITHI_TARGET], target) &&
           kithi_map_reserve(heap, &pool->by_pair, hashed);
}

/* `entity` is that end of the row. */
KITHI_HOT void join_list(kithi_store *store, kithi_pair_pool *pool, kithi_side side, uint32_t row,
                         kith_entity entity) {
    const uint32_t first = kithi_slot_cell_of(&pool->firsts[side], entity)->row;
    kithi_append_node(kithi_pool_node(pool, 0), side, first, row);
    if (first == KITHI_NONE)
        kithi_slot_map_insert(&pool->firsts[side], kithi_record_of(&store->entities, entity),
                              entity, row);
}

/* Whatever led forward to `was`, whose node is in `row`, now leads to `forward`; and whatever led
 * back to it, to `back`. */
KITHI_HOT void redirect(kithi_pair_pool *pool, kithi_side side, uint32_t row, uint32_t was,
                        uint32_t forward, uint32_t back) {
    kithi_pair_node *nodes = kithi_pool_node(pool, 0);
    const uint32_t next = nodes[row].links[side].next;
    uint32_t *from_before = &nodes[nodes[row].links[side].prev].links[side].next;
    if (*from_before == was && next != KITHI_NONE) {
        *from_before = forward;
        nodes[next].links[side].prev = back;
        return;
    }
    uint32_t *first =
        &kithi_slot_cell_of(&pool->firsts[side], kithi_pool_end(pool, side, row))->row;
    *(*first == was ? first : from_before) = forward;
    nodes[next == KITHI_NONE ? *first : next].links[side].prev = back;
}

KITHI_HOT void leave_list(kithi_store *store, kithi_pair_pool *pool, kithi_side side,
                          uint32_t row) {
    const kithi_pair_node *node = kithi_pool_node(pool, row);
    if (node->links[side].prev != row) {
        redirect(pool, side, row, row, node->links[side].next, node->links[side].prev);
        return;
    }
    const kith_entity entity = kithi_pool_end(pool, side, row);
    kithi_slot_map *map = &pool->firsts[side];
    /* The record of a source is far away when its target dies. */
    if (side == KITHI_SOURCE && kithi_slot_map_can_keep_cell(map, entity)) {
        kithi_slot_map_empty_cell(map, entity);
    } else {
        kithi_slot_map_remove(&store->slot_maps, map, kithi_record_of(&store->entities, entity),
                              entity);
    }
}

KITHI_HOT void note_change(kithi_store *store, const kithi_pair_pool *pool, uint32_t row) {
    kithi_note_sparse_change(store, kithi_pool_values(pool)->type,
                             kithi_pool_end(pool, KITHI_SOURCE, row));
}

/* The row is the last of its source's list. */
static KITHI_NOINLINE void hash_if_late(kithi_pair_pool *pool, uint32_t row) {
    if (row_at(pool, kithi_pool_end(pool, KITHI_SOURCE, row), KITHI_SHORT_LIST) != KITHI_NONE)
        kithi_map_insert(&pool->by_pair, key_of_row(pool, row))->number = row;
}

uint32_t kithi_pool_insert(kithi_store *store, kithi_pair_pool *pool, kith_entity source,
                           kith_entity target) {
    const uint32_t row = kithi_rows_append(&pool->rows, 1);
    kithi_row_entities(&pool->rows)[row] = source;
    kithi_pool_node(pool, row)->target = target;
    join_list(store, pool, KITHI_SOURCE, row, source);
    join_list(store, pool, KITHI_TARGET, row, target);
    if (kithi_pool_node(pool, row)->links[KITHI_SOURCE].prev != row) hash_if_late(pool, row);
    note_change(store, pool, row);
    return row;
}

void kithi_pool_insert_sources(kithi_store *store, kithi_pair_pool *pool,
                               const kith_entity *sources, uint32_t count, kith_entity target) {
    const uint32_t first = kithi_pool_insert(store, pool, sources[0], target);
    const uint32_t last = first + count - 1;
    kithi_pair_node *nodes = kithi_pool_node(pool, 0);
    kithi_rows_append(&pool->rows, count - 1);
    memcpy(kithi_row_entities(&pool->rows) + first, sources, count * sizeof *sources);
    for (uint32_t row = first + 1; row <= last; row++) {
        const kith_entity source = *++sources;
        nodes[row].target = target;
        kithi_append_node(nodes, KITHI_SOURCE, KITHI_NONE, row);
        nodes[row].links[KITHI_TARGET].prev = row - 1;
        nodes[row - 1].links[KITHI_TARGET].next = row;
        kithi_slot_map_insert(&pool->firsts[KITHI_SOURCE],
                              kithi_record_of(&store->entities, source), source, row);
        note_change(store, pool, row);
    }
    nodes[last].links[KITHI_TARGET].next = KITHI_NONE;
    nodes[kithi_pool_first(pool, KITHI_TARGET, target)].links[KITHI_TARGET].prev = last;
}

void kithi_pool_retarget(kithi_store *store, kithi_pair_pool *pool, uint32_t row,
                         kith_entity target) {
    leave_list(store, pool, KITHI_TARGET, row);
    kithi_pool_node(pool, row)->target = target;
    join_list(store, pool, KITHI_TARGET, row, target);
    note_change(store, pool, row);
}

/* A long list loses one entry: the row's own, or that of the pair which moves up into the short
 * part in its place. */
static void unhash(kithi_store *store, kithi_pair_pool *pool, uint32_t row) {
    const uint32_t first_hashed =
        row_at(pool, kithi_pool_end(pool, KITHI_SOURCE, row), KITHI_SHORT_LIST);
    if (first_hashed == KITHI_NONE) return;
    kithi_map_entry *own = kithi_map_find(&pool->by_pair, key_of_row(pool, row));
    kithi_map_remove(&pool->by_pair,
                     own ? own : kithi_map_find(&pool->by_pair, key_of_row(pool, first_hashed)));
    if (kithi_map_is_loose(&pool->by_pair))
        kithi_keep_watching_map(&store->slot_maps, &pool->firsts[KITHI_SOURCE]);
}

void kithi_pool_remove(kithi_store *store, kithi_pair_pool *pool, uint32_t row) {
    /* Each end of this pair, and of the last, has a cell far away. */
    const uint32_t was = pool->rows.count - 1;
    for (kithi_side side = KITHI_SOURCE; side <= KITHI_TARGET; side++) {
        KITHI_PREFETCH(kithi_slot_cell_of(&pool->firsts[side], kithi_pool_end(pool, side, was)));
        KITHI_PREFETCH(kithi_slot_cell_of(&pool->firsts[side], kithi_pool_end(pool, side, row)));
    }
    note_change(store, pool, row);
    if (pool->by_pair.count) unhash(store, pool, row);
    leave_list(store, pool, KITHI_SOURCE, row);
    leave_list(store, pool, KITHI_TARGET, row);
    pool->rows.count = was;
    if (kithi_pool_values(pool)->size) kithi_vacate(kithi_pool_values(pool), false, NULL, row, was);
    if (row != was) {
        kithi_row_entities(&pool->rows)[row] = kithi_row_entities(&pool->rows)[was];
        *kithi_pool_node(pool, row) = *kithi_pool_node(pool, was);
        redirect(pool, KITHI_SOURCE, row, was, row, row);
        redirect(pool, KITHI_TARGET, row, was, row, row);
        kithi_map_entry *entry =
            pool->by_pair.count ? kithi_map_find(&pool->by_pair, key_of_row(pool, row)) : NULL;
        if (entry) entry->number = row;
    }
    kithi_watch_if_low(&store->watched_sets, &pool->rows);
}

/* Gives the last row the place of one that has left its lists, where each source has one pair. */
KITHI_HOT void fill_hole_of_exclusive(kithi_pair_pool *pool, uint32_t row) {
    const uint32_t was = --pool->rows.count;
    if (row == was) return;
    kithi_pair_node *nodes = kithi_pool_node(pool, 0);
    const kith_entity source = kithi_row_entities(&pool->rows)[was];
    kithi_row_entities(&pool->rows)[row] = source;
    kithi_slot_cell_of(&pool->firsts[KITHI_SOURCE], source)->row = row;
    nodes[row] = nodes[was];
    nodes[row].links[KITHI_SOURCE].prev = row;
    redirect(pool, KITHI_TARGET, row, was, row, row);
}

size_t kithi_pool_remove_sources(kithi_store *store, kithi_pair_pool *pool,
                                 const kith_entity *sources, size_t count) {
    kithi_slot_map *map = &pool->firsts[KITHI_SOURCE];
    size_t done = 0;
    for (; done < count; done++) {
        const kith_entity source = sources[done];
        kithi_record *record = kithi_record_of(&store->entities, source);
        if (kithi_record_chain(record) != map->number) break;
        const uint32_t row = kithi_slot_cell_of(map, source)->row;
        if (row == KITHI_NONE) break;
        kithi_slot_map_remove(&store->slot_maps, map, record, source);
        note_change(store, pool, row);
        leave_list(store, pool, KITHI_TARGET, row);
        fill_hole_of_exclusive(pool, row);
        if (kithi_record_chain(record)) break;
    }
    kithi_watch_if_low(&store->watched_sets, &pool->rows);
    return done;
}

void kithi_pool_hash_list(kithi_pair_pool *pool, kith_entity source, const kithi_pair_node *nodes,
                          uint32_t first, bool is_coming) {
    uint32_t position = 0;
    for (uint32_t row = first; row != KITHI_NONE; row = nodes[row].links[KITHI_SOURCE].next) {
        if (position++ < KITHI_SHORT_LIST) continue;
        const uint64_t key = pair_key(source, nodes[row].target);
        if (is_coming) {
            kithi_map_insert(&pool->by_pair, key)->number = row;
        } else {
            kithi_map_remove(&pool->by_pair, kithi_map_find(&pool->by_pair, key));
        }
    }
}
