#include "state/patch.h"

#include "storage/capacity.h"
#include "storage/names.h"

#include <string.h>

/* In their structure, for `count` rows. */
static bool are_the_same(const kithi_part *a, const kithi_part *b, uint32_t row, size_t count) {
    for (uint32_t i = 0; i < kithi_first_value_column(a); i++) {
        if (memcmp(kithi_cell(&a->columns[i], row), kithi_cell(&b->columns[i], row),
                   count * a->columns[i].size) != 0)
            return false;
    }
    return true;
}

/* The first of these rows that differs; else `end`. */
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

bool kithi_reserve_patch(kithi_store *store, kithi_part *part) {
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
        kithi_hold_names(&names_of(part)[row], 1);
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

void kithi_commit_patch(kithi_store *store, const kithi_part *part) {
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
