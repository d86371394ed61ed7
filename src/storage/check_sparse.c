#include "storage/check_sparse.h"

#include "storage/access.h"
#include "storage/check.h"
#include "storage/names.h"
#include "storage/sources.h"

static const char *count_cells(const kithi_slot_map *map, size_t *cells) {
    for (size_t i = 0; i < map->pages.count; i++) {
        const kithi_slot_page *page = &map->pages.items[i];
        size_t used = 0;
        for (size_t at = 0; page->cells && at < KITHI_PAGE_SLOTS; at++)
            used += page->cells[at].row != KITHI_NONE;
        KITHI_INVARIANT(used == page->used, "a page counts its slots");
        *cells += used;
    }
    return NULL;
}

static const char *check_set(const kithi_store *store, const kithi_sparse_set *set, size_t cells) {
    KITHI_INVARIANT(set && cells == set->rows.count, "a sparse set indexes only its rows");
    for (uint32_t row = 0; row < set->rows.count; row++) {
        const kith_entity entity = kithi_row_entities(&set->rows)[row];
        KITHI_INVARIANT(kithi_is_alive(store, entity), "a sparse set's entities are alive");
        KITHI_INVARIANT(kithi_slot_map_get(&set->index, entity) == row,
                        "a sparse set finds each of its rows");
    }
    return NULL;
}

static const char *check_pair(const kithi_store *store, const kithi_pair_pool *pool, uint32_t row) {
    const kithi_type *type = kithi_pool_values(pool)->type;
    const kith_entity source = kithi_pool_end(pool, KITHI_SOURCE, row);
    const kith_entity target = kithi_pool_end(pool, KITHI_TARGET, row);
    KITHI_INVARIANT(kithi_pool_find(pool, source, target) == row, "a pool finds each of its pairs");
    KITHI_INVARIANT(kithi_object_type(store, target) == (type->desc.shared ? type : NULL),
                    "holds, and only they, point at objects");
    const bool is_alone = kithi_pool_node(pool, row)->links[KITHI_SOURCE].prev == row;
    KITHI_INVARIANT(is_alone || !(type->desc.exclusive || pool == type->shares),
                    "an exclusive relation has one target");
    return NULL;
}

static const char *check_lists(const kithi_store *store, const kithi_pair_pool *pool,
                               kithi_side side, size_t cells) {
    size_t listed = 0;
    size_t beyond_short_list = 0;
    for (uint32_t first = 0; first < pool->rows.count; first++) {
        const kith_entity entity = kithi_pool_end(pool, side, first);
        KITHI_INVARIANT(kithi_is_alive(store, entity), "both ends of a pair are alive");
        if (kithi_pool_first(pool, side, entity) != first) continue;
        cells--;
        size_t length = 0;
        for (uint32_t row = first; row != KITHI_NONE; row = kithi_pool_next(pool, side, row)) {
            const uint32_t after = kithi_pool_next(pool, side, row);
            const uint32_t next = after == KITHI_NONE ? first : after;
            KITHI_INVARIANT(next < pool->rows.count &&
                                kithi_pool_node(pool, next)->links[side].prev == row,
                            "a list of pairs is linked both ways");
            KITHI_INVARIANT(kithi_pool_end(pool, side, row) == entity &&
                                listed++ < pool->rows.count,
                            "a list of pairs is of one entity");
            beyond_short_list += ++length > KITHI_SHORT_LIST;
        }
    }
    KITHI_INVARIANT(cells == 0 && listed == pool->rows.count,
                    "every pair is in a list, and every list has pairs");
    KITHI_INVARIANT(side == KITHI_TARGET || beyond_short_list == pool->by_pair.count,
                    "only the pairs of long lists are hashed");
    return NULL;
}

static const char *check_map(const kithi_store *store, const kithi_slot_map *map, size_t cells) {
    if (map->role == KITHI_MAP_TABLES) return NULL;
    if (map->role == KITHI_MAP_VALUES) return check_set(store, map->type->set, cells);
    const kithi_pair_pool *pool = kithi_pool_of_map(map);
    if (map->role == KITHI_MAP_SOURCES) return check_lists(store, pool, KITHI_SOURCE, cells);
    const char *broken = check_lists(store, pool, KITHI_TARGET, cells);
    for (uint32_t row = 0; row < pool->rows.count && !broken; row++)
        broken = check_pair(store, pool, row);
    return broken;
}

static const char *check_objects(const kithi_store *store) {
    const kithi_rows *objects = &kithi_table_numbered(store, KITHI_OBJECT_TABLE)->rows;
    for (uint32_t row = 0; row < objects->count; row++) {
        const kith_entity object = kithi_row_entities(objects)[row];
        KITHI_INVARIANT(kithi_object_type(store, object)->desc.shared,
                        "an object has a value of a shared type");
        KITHI_INVARIANT(kithi_is_target(store, object) ||
                            kithi_find(store, object, KITHI_UNRELEASED).column,
                        "something holds every object");
    }
    return NULL;
}

static const char *check_names(const kithi_store *store) {
    const kithi_rows *named = &kithi_known_type(&store->types, KITHI_NAME)->set->rows;
    KITHI_INVARIANT(named->count == store->names.count,
                    "the index of names holds only living names");
    for (uint32_t row = 0; row < named->count; row++) {
        const kith_entity entity = kithi_row_entities(named)[row];
        const char *text = kithi_name_of(store, entity)->text;
        KITHI_INVARIANT(
            kithi_child_named(store, kithi_parent_of(store, entity), text, strlen(text)) == entity,
            "a name finds its entity among its siblings");
    }
    return NULL;
}

const char *kithi_check_sparse(const kithi_store *store, size_t *cells) {
    for (size_t i = 1; i < store->slot_maps.all.count; i++) {
        const kithi_slot_map *map = store->slot_maps.all.items[i];
        const kithi_rows *rows = kithi_rows_behind(map);
        const size_t cells_before = *cells;
        const char *broken = count_cells(map, cells);
        if (!broken && rows) broken = kithi_check_rows(rows);
        if (!broken) broken = check_map(store, map, *cells - cells_before);
        if (broken) return broken;
    }
    const char *broken = check_objects(store);
    return broken ? broken : check_names(store);
}
