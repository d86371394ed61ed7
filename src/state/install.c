#include "state/install.h"

#include "schedule/timer.h"
#include "storage/change/commit.h"
#include "storage/change/cycles.h"
#include "storage/relations/names.h"
#include "storage/rows/capacity.h"
#include "storage/tables/table_index.h"
#include "world/table_events.h"

#include <string.h>

/* ---- Patching a set or a pool ---- */

/* A patch gives a sparse set or a pair pool the structure of a part. Only the rows that differ are
 * indexed again, so a rollback of a few frames costs little more than a comparison. */

/* Whether two parts have the same structure in `count` rows. */
static bool are_the_same(const kithi_part *a, const kithi_part *b, uint32_t row, size_t count) {
    for (uint32_t i = 0; i < kithi_first_value_column(a); i++) {
        if (memcmp(kithi_cell(&a->columns[i], row), kithi_cell(&b->columns[i], row),
                   count * a->columns[i].size) != 0)
            return false;
    }
    return true;
}

/* The first row from `row` on in which two parts differ; else `end`. */
static uint32_t look_closely(const kithi_part *a, const kithi_part *b, uint32_t row, size_t end) {
    const kith_entity *const entities[] = {kithi_part_entities(a), kithi_part_entities(b)};
    const kithi_pair_node *const nodes[] = {kithi_part_nodes(a), kithi_part_nodes(b)};
    if (kithi_has_nodes(a->content)) {
        while (row < end && entities[0][row] == entities[1][row] &&
               memcmp(&nodes[0][row], &nodes[1][row], sizeof **nodes) == 0)
            row++;
    } else {
        while (row < end && entities[0][row] == entities[1][row] &&
               (a->content != KITHI_NAMES || are_the_same(a, b, row, 1)))
            row++;
    }
    return row;
}

/* The first row from `row` on that differs, as does any that only one of them has. It goes row by
 * row where changes are near, and after a stretch without any it compares whole stretches. */
static uint32_t next_change(const kithi_part *a, const kithi_part *b, uint32_t row) {
    enum { STRETCH = 128 };
    const size_t end = kithi_min(a->count, b->count);
    while (row < end) {
        const size_t stop = kithi_min(end, (size_t)row + STRETCH);
        row = look_closely(a, b, row, stop);
        if (row < stop) return row;
        while (end - row >= STRETCH && are_the_same(a, b, row, STRETCH)) row += STRETCH;
    }
    return row;
}

/* Walks the rows of `part` that are not the same in `other`, from the first such. */
#define EACH_CHANGE(row, part, other, first) \
    for (uint32_t(row) = (first); (row) < (part)->count; \
         (row) = next_change(part, other, (row) + 1))

static kithi_side last_side_of(const kithi_part *part) {
    return kithi_has_nodes(part->content) ? KITHI_TARGET : KITHI_SOURCE;
}

static const kithi_name *names_of(const kithi_part *part) {
    return (const void *)part->columns[1].data;
}

static size_t shortfall(size_t count, size_t needed) {
    return needed - kithi_min(count, needed);
}

/* False if memory runs out. */
static bool reserve_patch(kithi_store *store, kithi_part *part) {
    kithi_heap *heap = &store->heap;
    const kithi_part old = kithi_part_behind(part->map);
    part->first_change = next_change(part, &old, 0);
    EACH_CHANGE(row, part, &old, part->first_change) {
        for (kithi_side side = KITHI_SOURCE; side <= last_side_of(part); side++) {
            if (!kithi_slot_map_reserve(heap, part->map + side, kithi_endpoint(part, side, row)))
                return false;
        }
    }
    const size_t extra = shortfall(old.count, part->count);
    return kithi_rows_reserve(heap, kithi_rows_behind(part->map), (uint32_t)extra, KITHI_NO_PINS) &&
           (part->content != KITHI_NAMES || kithi_map_reserve(heap, &store->names, extra)) &&
           (!part->hashed_pairs ||
            kithi_map_reserve(heap, &kithi_pool_of_map(part->map)->by_pair,
                              shortfall(old.hashed_pairs, part->hashed_pairs)));
}

/* Takes the ends of an old row that differs out of the indexes, with their whole lists; reindex()
 * puts those of a new row in. That is enough, because a list that changes and stays has a row that
 * differs among the old ones, and one among the new. */
static void unindex(kithi_store *store, const kithi_part *old, uint32_t row) {
    if (old->content == KITHI_NAMES)
        kithi_drop_values(old->map->type, kithi_cell(&old->columns[1], row), 1);
    for (kithi_side side = KITHI_SOURCE; side <= last_side_of(old); side++) {
        const kith_entity entity = kithi_endpoint(old, side, row);
        const uint32_t first = kithi_slot_cell_of(old->map + side, entity)->row;
        if (first == KITHI_NONE) continue;
        if (old->hashed_pairs && side == KITHI_SOURCE)
            kithi_pool_hash_list(kithi_pool_of_map(old->map), entity, kithi_part_nodes(old), first,
                                 false);
        kithi_slot_map_remove(&store->slot_maps, old->map + side,
                              kithi_record_of(&store->entities, entity), entity);
    }
}

static uint32_t first_of_list(const kithi_part *part, kithi_side side, uint32_t row) {
    while (kithi_has_nodes(part->content) && !kithi_begins_list(kithi_part_nodes(part), side, row))
        row = kithi_part_nodes(part)[row].links[side].prev;
    return row;
}

static void reindex(kithi_store *store, const kithi_part *part, uint32_t row) {
    if (part->content == KITHI_NAMES) {
        kithi_retain_names(&names_of(part)[row], 1);
        kithi_file_name(store, &names_of(part)[row]);
    }
    for (kithi_side side = KITHI_SOURCE; side <= last_side_of(part); side++) {
        const kith_entity entity = kithi_endpoint(part, side, row);
        if (kithi_slot_cell_of(part->map + side, entity)->row != KITHI_NONE) continue;
        const uint32_t first = first_of_list(part, side, row);
        if (part->hashed_pairs && side == KITHI_SOURCE)
            kithi_pool_hash_list(kithi_pool_of_map(part->map), entity, kithi_part_nodes(part),
                                 first, true);
        kithi_slot_map_insert(part->map + side, kithi_record_of(&store->entities, entity), entity,
                              first);
    }
}

/* Drops the users' values, and leaves raw memory for the part's. The records of all the entities,
 * old and new, are within the index's capacity, with their chains as they were. */
static void commit_patch(kithi_store *store, const kithi_part *part) {
    kithi_rows *rows = kithi_rows_behind(part->map);
    const kithi_part old = kithi_part_behind(part->map);
    const uint32_t first = part->first_change;
    EACH_CHANGE(row, &old, part, first) unindex(store, &old, row);
    EACH_CHANGE(row, part, &old, first) reindex(store, part, row);

    for (uint32_t i = 0; i < rows->column_count; i++) {
        const kithi_column *column = &rows->columns[i];
        if (i >= kithi_first_value_column(part)) {
            if (old.count) kithi_drop_values(column->type, column->data, old.count);
        } else if (first < part->count) {
            memcpy(kithi_cell(column, first), kithi_cell(&part->columns[i], first),
                   (size_t)(part->count - first) * column->size);
        }
    }
    rows->count = 0;
    kithi_rows_append(rows, part->count);
    kithi_watch_if_low(&store->watched_sets, rows);

    if (part->hashed_pairs < old.hashed_pairs)
        kithi_keep_watching_map(&store->slot_maps, part->map);
}

/* ---- Reserving ---- */

/* A new table is not indexed yet, because its targets' slots may have other entities in them. */
static bool reserve_table(kithi_core *core, kithi_part *part) {
    kithi_store *store = &core->store;
    part->table = kithi_find_table(store, part->signature, part->hash);
    if (!part->table) {
        part->table = kithi_prepare_table(store, part->signature, part->hash);
        if (!part->table || !kithi_queries_meet(&store->heap, &core->queries, part->table))
            return false;
    }
    kithi_rows *rows = &part->table->rows;
    return part->count <= rows->count ||
           kithi_rows_reserve(&store->heap, rows, part->count - rows->count, KITHI_NO_PINS);
}

static bool is_new(const kithi_table *table) {
    return table && table->number == 0;
}

/* What has grown is left to the collector. */
static KITHI_COLD void undo_reserving(kithi_store *store, const kithi_part *part) {
    if (is_new(part->table)) {
        kithi_queries_forget(&store->heap, part->table);
        kithi_abandon_table(store, part->table);
    } else if (part->table) {
        kithi_keep_watching(&store->watched_tables, &part->table->rows);
    } else if (part->map) {
        kithi_keep_watching(&store->watched_sets, kithi_rows_behind(part->map));
        kithi_keep_watching_map(&store->slot_maps, part->map);
        if (kithi_has_nodes(part->content))
            kithi_keep_watching_map(&store->slot_maps, part->map + KITHI_TARGET);
    }
}

static bool reserve(kithi_core *core, const kithi_image *image, kithi_fault *fault) {
    kithi_store *store = &core->store;
    const size_t slots = image->entities.records.count;
    bool has_room = (slots <= store->entities.records.capacity ||
                     KITHI_ARRAY_RESIZE(&store->heap, &store->entities.records, slots)) &&
                    kithi_reserve_timers(core, image->timer_count);
    size_t new_tables = 0;
    kithi_part *part = image->parts;
    for (; has_room && part != image->parts + image->part_count; part++) {
        has_room = part->map ? reserve_patch(store, part) : reserve_table(core, part);
        new_tables += is_new(part->table);
    }
    if (kithi_allocated(fault, has_room) &&
        kithi_reserve_numbers(&store->heap, &store->tables.numbers, new_tables, fault))
        return true;

    while (part-- != image->parts) {
        undo_reserving(store, part);
    }
    return false;
}

/* ---- What the image has no place for ---- */

/* Whether the image has this handle as an entity. It may have issued it to an object instead. */
static bool survives(const kithi_image *image, kith_entity entity) {
    const kithi_record *record = image ? kithi_living_record(&image->entities, entity) : NULL;
    return record && kithi_record_table(record) != KITHI_OBJECT_TABLE;
}

/* Drops the values and pairs of those who do not survive; all of them if `image` is NULL. */
static KITHI_COLD void drop_transients(kithi_store *store, const kithi_slot_map *map,
                                       const kithi_image *image) {
    const kithi_sparse sparse = kithi_sparse_behind(map);
    for (uint32_t row = sparse.rows->count; row-- > 0;) {
        const kith_entity entity = kithi_row_entities(sparse.rows)[row];
        const kith_entity target = kithi_sparse_target(sparse, row);
        if (survives(image, entity) && (!target || survives(image, target))) continue;
        if (sparse.is_pool) {
            kithi_pool_remove(store, sparse.pool, row);
        } else {
            kithi_set_remove_fully(store, map->type->set, entity, row);
        }
    }
}

/* Empties the sets and pools that the image has no part for. */
static void empty_other_sets(kithi_store *store, const kithi_image *image,
                             kithi_install_kind kind) {
    size_t next = image->table_count;
    for (size_t i = 1; i < store->slot_maps.all.count; i++) {
        kithi_slot_map *map = store->slot_maps.all.items[i];
        const bool is_in_image = next < image->part_count && image->parts[next].map == map;
        next += is_in_image;
        if (is_in_image || !kithi_has_rows_behind(map)) continue;
        if (map->type->desc.transient) {
            drop_transients(store, map, kind == KITHI_RESTORE ? image : NULL);
        } else {
            kithi_part nothing = kithi_part_behind(map);
            nothing.count = nothing.hashed_pairs = 0;
            commit_patch(store, &nothing);
        }
    }
}

static bool names_the_dead(const kithi_image *image, const kithi_table *table) {
    for (uint32_t i = 1; i < table->width; i++) {
        const kith_entity target = kith_id_target(table->columns[i].id);
        if (target && !survives(image, target)) return true;
    }
    return false;
}

static void retire_tables_of_the_dead(kithi_store *store, const kithi_image *image) {
    size_t number = 0;
    for (kithi_table *table;
         store->tables.with_pairs && (table = kithi_table_after(store, &number));) {
        if (table->has_pairs && names_the_dead(image, table)) kithi_retire_table(store, table);
    }
}

/* Empties the tables that the image has no part for: the others have been filled since `time`. */
static void empty_other_tables(kithi_store *store, uint64_t time) {
    size_t number = 0;
    for (kithi_table *table; (table = kithi_table_after(store, &number));) {
        if (table->filled_at <= time) kithi_table_clear(store, table);
    }
}

/* ---- What the image has ---- */

/* A slot that loses its entity must lose its chain. The patches take the rest of that. */
static void drop_empty_cells(const kithi_store *store, size_t slot) {
    kithi_record *record = &store->entities.records.items[slot];
    if (kithi_record_chain(record)) kithi_chain_drop_empty(&store->slot_maps, record, slot);
}

/* The chains are the world's own: they follow its slot maps, which are patched and not replaced.
 * Records change slowly, so most stretches need no writing. */
static void copy_records(kithi_store *store, const kithi_entity_index *saved) {
    enum { STRETCH = 128 };
    kithi_entity_index *index = &store->entities;
    const uint64_t chain = (uint64_t)KITHI_LAST_SLOT_MAP << KITHI_CHAIN_SHIFT;
    const size_t count = saved->records.count;
    kithi_record *to = index->records.items;
    const kithi_record *from = saved->records.items;
    if (count > index->records.count)
        memset(to + index->records.count, 0, (count - index->records.count) * sizeof *to);
    for (size_t first = 0; first < count; first += STRETCH) {
        const size_t end = kithi_min(first + STRETCH, count);
        if (memcmp(to + first, from + first, (end - first) * sizeof *to) == 0) continue;
        for (size_t slot = first; slot < end; slot++) {
            if (kithi_record_table(&from[slot]) < KITHI_FIRST_TABLE) drop_empty_cells(store, slot);
            to[slot] = (kithi_record){(from[slot].word & ~chain) | (to[slot].word & chain),
                                      from[slot].row};
        }
    }
    for (size_t slot = count; slot < index->records.count; slot++) drop_empty_cells(store, slot);
    index->records.count = count;
    index->first_free = saved->first_free;
    index->free_count = saved->free_count;
    index->rewrites++;
}

/* Filling the tables in turn gives them their order, and makes them count as changed. */
static void fill_table(kithi_store *store, const kithi_part *part) {
    kithi_table *table = part->table;
    if (is_new(table)) kithi_index_table(store, table);
    kithi_rows_clear(&table->rows);
    kithi_table_append(store, table, part->count);
    kithi_watch_if_low(&store->watched_tables, &table->rows);

    const kith_entity *entities = kithi_part_entities(part);
    memcpy(kithi_row_entities(&table->rows), entities, part->count * sizeof *entities);
    for (uint32_t row = 0; table->number != part->number && row < part->count; row++)
        kithi_record_place(kithi_record_of(&store->entities, entities[row]), table->number, row);
}

static void fill_values(const kithi_part *part, kithi_install_kind kind) {
    const kithi_rows *rows = part->map ? kithi_rows_behind(part->map) : &part->table->rows;
    for (uint32_t i = kithi_first_value_column(part); i < part->column_count; i++) {
        const kithi_column *column = &rows->columns[i];
        if (kind == KITHI_LOAD) {
            kithi_move_values(column->type, column->data, part->columns[i].data, part->count);
        } else {
            kithi_copy_values(column->type, column->data, part->columns[i].data, part->count);
        }
    }
}

static void copy_clocks(kithi_schedule *schedule, const kithi_image *image) {
    schedule->time_owed = image->time_owed;
    schedule->timers.count = image->timer_count;
    for (size_t i = 0; i < image->timer_count; i++) schedule->timers.items[i] = image->timers[i];
}

bool kithi_install(kith_world *world, const kithi_image *image, kithi_install_kind kind) {
    kithi_store *store = kithi_store_of(world);
    if (!reserve(world->core, image, &world->fault)) return false;

    const uint64_t last_filled_at = store->tables.fill_clock;
    empty_other_sets(store, image, kind);
    retire_tables_of_the_dead(store, image);
    copy_records(store, &image->entities);
    for (const kithi_part *part = image->parts; part != image->parts + image->part_count; part++) {
        (part->map ? commit_patch : fill_table)(store, part);
        fill_values(part, kind);
    }
    empty_other_tables(store, last_filled_at);
    store->restores++;
    kithi_journal_break(&store->journal, UINT32_MAX);
    kithi_forget_levels(store);
    copy_clocks(&world->core->schedule, image);
    return true;
}
