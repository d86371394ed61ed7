#include "storage/validate.h"

#include "storage/access.h"
#include "storage/change/cycles.h"
#include "storage/change/mirror.h"
#include "storage/relations/names.h"
#include "storage/relations/sources.h"
#include "storage/rows/capacity.h"
#include "storage/tables/table_index.h"
#include "storage/tables/table_lists.h"

static const char *validate_rows(const kithi_rows *rows) {
    KITHI_INVARIANT(rows->count <= rows->capacity, "rows fit their capacity");
    KITHI_INVARIANT(rows->count <= rows->peak, "rows are within their peak");
    KITHI_INVARIANT(rows->incoming == 0, "no bulk call is half counted");
    for (uint32_t i = 0; i < rows->column_count; i++) {
        const kithi_column *column = &rows->columns[i];
        KITHI_INVARIANT(i == 0 || column[-1].id < column->id, "columns are sorted");
        KITHI_INVARIANT(column->size == column->type->desc.size, "a column has its type's size");
        KITHI_INVARIANT((uintptr_t)column->data % column->type->desc.align == 0,
                        "a column is aligned");
        KITHI_INVARIANT(column->own_capacity >= rows->capacity || kithi_rows_are_packed(rows),
                        "every column has the rows' capacity");
    }
    return NULL;
}

static const char *validate_table_id(const kithi_store *store, const kithi_table *table,
                                     const kithi_column *column) {
    const kithi_table_links *links = kithi_table_links_of(table, column);
    const kithi_type *type = kithi_type_of(&store->types, column->id);
    KITHI_INVARIANT(type && type == column->type && !type->set, "a table's ids are of table types");
    KITHI_INVARIANT(!kithi_is_pair(column->id) || kithi_is_alive(store, kith_id_target(column->id)),
                    "no table names a dead target");
    KITHI_INVARIANT(!type->desc.exclusive || column[-1].type != type ||
                        !kithi_is_pair(column[-1].id),
                    "an exclusive relation has one target");
    KITHI_INVARIANT(kithi_table_column(table, column->id) == column,
                    "a table finds each of its ids");

    const kithi_table *prev = kithi_table_numbered(store, links->lists[KITHI_WITH_ID].prev);
    KITHI_INVARIANT(table == (prev ? kithi_next_table_with(store, prev, column->id)
                                   : kithi_first_table_with(store, column->id)),
                    "a table is listed under each of its ids");

    const kithi_table *smaller = kithi_table_numbered(store, links->without);
    if (!links->without) return NULL;
    KITHI_INVARIANT(smaller && smaller->width + 1 == table->width &&
                        !kithi_table_column(smaller, column->id),
                    "an edge removes one id");
    const kithi_map_entry *edge = kithi_map_find(&smaller->add_edges, column->id);
    KITHI_INVARIANT(edge && edge->pointer == table, "an edge has both its ends");
    return NULL;
}

static bool is_indexed(const kithi_map *by_hash, const kithi_table *table) {
    const kithi_map_entry *entry = kithi_map_find(by_hash, table->hash);
    while (entry && entry->pointer != table) entry = kithi_map_find_next(by_hash, entry);
    return entry != NULL;
}

static const char *validate_table(const kithi_store *store, const kithi_table *table) {
    KITHI_INVARIANT(is_indexed(&store->tables.by_hash[table->shard], table),
                    "a table is found by its hash");
    KITHI_INVARIANT(table->rows.count || table->is_pinned || kithi_is_linked(&table->rows.watch),
                    "an empty table is watched");
    for (uint32_t row = 0; row < table->rows.count; row++) {
        const kithi_record *record =
            kithi_living_record(&store->entities, kithi_row_entities(&table->rows)[row]);
        KITHI_INVARIANT(record && kithi_record_table(record) == table->number && record->row == row,
                        "a row's entity is recorded there");
    }
    const char *broken = validate_rows(&table->rows);
    for (uint32_t i = 1; i < table->width && !broken; i++)
        broken = validate_table_id(store, table, &table->columns[i]);
    return broken;
}

/* What the tables and sets hold, to be compared with what the records say. */
typedef struct totals {
    size_t entities, slot_cells;
} totals;

static const char *validate_tables(const kithi_store *store, totals *counted) {
    const kithi_tables *tables = &store->tables;
    size_t count = 0;
    size_t add_edges = 0;
    size_t remove_edges = 0;
    bool has_last_left = false;
    size_t number = 0;
    for (const kithi_table *table; (table = kithi_table_after(store, &number)); count++) {
        KITHI_INVARIANT(table->number == number, "a table knows its number");
        const char *broken = validate_table(store, table);
        if (broken) return broken;
        counted->entities += table->rows.count;
        has_last_left |= table == store->last_left;
        add_edges += table->add_edges.count;
        for (uint32_t i = 1; i < table->width; i++)
            remove_edges += kithi_table_links_of(table, &table->columns[i])->without != 0;
    }
    size_t hashed = 0;
    for (size_t i = 0; i < KITHI_COUNT_OF(tables->by_hash); i++) hashed += tables->by_hash[i].count;
    KITHI_INVARIANT(count == hashed && count == tables->numbers.used_count,
                    "the index holds only living tables");
    KITHI_INVARIANT(KITHI_FIRST_TABLE + count + tables->numbers.free_count ==
                        tables->numbers.tables.count,
                    "a table number is taken or free");
    KITHI_INVARIANT(add_edges == tables->edge_count && remove_edges == tables->edge_count,
                    "no edge leads to a freed table");
    KITHI_INVARIANT(has_last_left, "the table that was left last is not freed");
    KITHI_INVARIANT(store->global_root->rows.capacity, "KITH_GLOBAL has room to come back to");
    KITHI_INVARIANT(kithi_list_is_empty(&tables->created), "the queries have seen every table");
    return NULL;
}

static const char *validate_chain(const kithi_store *store, kith_entity entity,
                                  size_t *cells_left) {
    const kithi_slot_maps *maps = &store->slot_maps;
    const kithi_slot_map *map =
        kithi_chain_first(maps, kithi_record_of(&store->entities, entity), entity);
    for (; map; map = kithi_chain_next(maps, map, entity)) {
        KITHI_INVARIANT(kithi_slot_map_get(map, entity) != KITHI_NONE,
                        "a chain passes through maps that have its slot");
        KITHI_INVARIANT((*cells_left)-- > 0, "a chain ends");
    }
    return NULL;
}

static const char *validate_records(const kithi_store *store, totals counted) {
    const kithi_entity_index *index = &store->entities;
    size_t reusable = 0;
    for (size_t slot = 0; slot < index->records.count; slot++) {
        const kithi_record *record = &index->records.items[slot];
        const kith_entity entity = kithi_entity_in_slot(index, slot);
        KITHI_INVARIANT(entity || !kithi_record_chain(record), "a dead slot holds nothing");
        KITHI_INVARIANT(!entity || counted.entities-- > 0, "a living entity has a row");
        reusable += kithi_record_table(record) == KITHI_FREE_SLOT &&
                    kithi_record_generation(record) != KITHI_LAST_GENERATION;
        const char *broken = entity ? validate_chain(store, entity, &counted.slot_cells) : NULL;
        if (broken) return broken;
    }
    KITHI_INVARIANT(counted.slot_cells == 0, "every slot in a map is on its chain");
    KITHI_INVARIANT(reusable == index->free_count, "the free slots are counted");
    for (uint32_t slot = index->first_free; slot != KITHI_NONE;
         slot = index->records.items[slot].row) {
        KITHI_INVARIANT(slot < index->records.count &&
                            kithi_record_table(&index->records.items[slot]) == KITHI_FREE_SLOT &&
                            reusable-- > 0,
                        "the free stack holds only free slots");
    }
    KITHI_INVARIANT(reusable == 0, "every free slot is on the stack");
    KITHI_INVARIANT(kithi_living_record(index, KITH_GLOBAL), "KITH_GLOBAL is alive");
    return NULL;
}

static const char *count_cells(const kithi_slot_map *map, size_t *cells) {
    for (size_t i = 0; i < map->pages.count; i++) {
        const kithi_slot_page *page = &map->pages.items[i];
        size_t used = 0;
        for (size_t at = 0; page->cells && at <= page->mask; at++)
            used += page->cells[at].row != KITHI_NONE;
        KITHI_INVARIANT(used == page->used, "a page counts its slots");
        *cells += used;
    }
    return NULL;
}

static const char *validate_set(const kithi_store *store, const kithi_sparse_set *set,
                                size_t cells) {
    KITHI_INVARIANT(set && cells == set->rows.count, "a sparse set indexes only its rows");
    for (uint32_t row = 0; row < set->rows.count; row++) {
        const kith_entity entity = kithi_row_entities(&set->rows)[row];
        KITHI_INVARIANT(kithi_is_alive(store, entity), "a sparse set's entities are alive");
        KITHI_INVARIANT(kithi_slot_map_get(&set->index, entity) == row,
                        "a sparse set finds each of its rows");
    }
    return NULL;
}

static const char *validate_pair(const kithi_store *store, const kithi_pair_pool *pool,
                                 uint32_t row) {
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

static const char *validate_lists(const kithi_store *store, const kithi_pair_pool *pool,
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

static const char *validate_map(const kithi_store *store, const kithi_slot_map *map, size_t cells) {
    if (map->role == KITHI_MAP_TABLES) return NULL;
    if (map->role == KITHI_MAP_VALUES) return validate_set(store, map->type->set, cells);
    const kithi_pair_pool *pool = kithi_pool_of_map(map);
    if (map->role == KITHI_MAP_SOURCES) return validate_lists(store, pool, KITHI_SOURCE, cells);
    const char *broken = validate_lists(store, pool, KITHI_TARGET, cells);
    for (uint32_t row = 0; row < pool->rows.count && !broken; row++)
        broken = validate_pair(store, pool, row);
    return broken;
}

static const char *validate_objects(const kithi_store *store) {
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

static const char *validate_names(const kithi_store *store) {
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

/* Checks the sets, pools, objects and names, and adds up the cells of the slot maps. */
static const char *validate_sparse(const kithi_store *store, size_t *cells) {
    for (size_t i = 1; i < store->slot_maps.all.count; i++) {
        const kithi_slot_map *map = store->slot_maps.all.items[i];
        const kithi_rows *rows = kithi_rows_behind(map);
        const size_t cells_before = *cells;
        const char *broken = count_cells(map, cells);
        if (!broken && rows) broken = validate_rows(rows);
        if (!broken) broken = validate_map(store, map, *cells - cells_before);
        if (broken) return broken;
    }
    const char *broken = validate_objects(store);
    return broken ? broken : validate_names(store);
}

static const char *validate_mirrors(const kithi_store *store) {
    for (size_t slot = 0; slot < store->entities.records.count; slot++) {
        const kith_entity entity = kithi_entity_in_slot(&store->entities, slot);
        if (!entity) continue;
        KITHI_EACH_PLACE (place, store, entity, KITHI_EVERY_ID) {
            const kith_id id = kithi_id_at(place);
            const kith_id mirror = KITH_PAIR(kith_id_type(id), entity);
            KITHI_INVARIANT(!kithi_has_mirror(place.column->type, id) ||
                                kithi_find(store, kith_id_target(id), mirror).column,
                            "a symmetric pair has its mirror");
        }
    }
    return NULL;
}

const char *kithi_validate_store(const kithi_store *store) {
    totals counted = {0};
    const char *broken = validate_tables(store, &counted);
    if (!broken) broken = validate_sparse(store, &counted.slot_cells);
    if (!broken) broken = validate_records(store, counted);
    if (!broken && store->types.has_symmetric) broken = validate_mirrors(store);
    KITHI_INVARIANT(broken || kithi_levels_are_in_order(store), "levels exceed their targets'");
    return broken;
}
