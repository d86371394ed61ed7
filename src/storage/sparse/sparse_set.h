/* A sparse set: the plain values of one type that is kept out of the tables.
 *
 * Invariant: an entity is in `index` exactly if it has a row, and `index` gives that row. */
#ifndef KITHI_STORAGE_SPARSE_SPARSE_SET_H
#define KITHI_STORAGE_SPARSE_SPARSE_SET_H

#include "storage/rows/capacity.h"
#include "storage/slot_map.h"
#include "storage/tables/table.h"

typedef struct kithi_sparse_set {
    kithi_slot_map index;
    kithi_rows rows;
    kithi_column columns[2]; /* the entities and the values; a tag's rows leave the second out */
} kithi_sparse_set;

/* Makes an empty set, whose slot map has no number yet. NULL if memory runs out. */
kithi_sparse_set *kithi_sparse_set_new(kithi_heap *heap, kithi_type *type);

/* Frees a set, and drops its values. Ignores NULL. */
void kithi_sparse_set_free(kithi_heap *heap, kithi_sparse_set *set);

static inline const kithi_column *kithi_sparse_values(const kithi_sparse_set *set) {
    return &set->columns[1];
}

/* Gives the entity a reserved row, and returns it for its value to be made. */
KITHI_HOT uint32_t kithi_set_insert(kithi_store *store, kithi_sparse_set *set, kith_entity entity) {
    kithi_record *record = kithi_record_of(&store->entities, entity);
    const uint32_t row = kithi_rows_append(&set->rows, 1);
    kithi_slot_map_insert(&set->index, record, entity, row);
    kithi_row_entities(&set->rows)[row] = entity;
    kithi_note_sparse_change(store, set->index.type, entity);
    return row;
}

/* `row` is the entity's. The last row takes its place. */
KITHI_HOT void kithi_set_remove(kithi_store *store, kithi_sparse_set *set, kith_entity entity,
                                uint32_t row) {
    kithi_record *record = kithi_record_of(&store->entities, entity);
    kith_entity *entities = (void *)set->columns[0].data;
    const uint32_t last = --set->rows.count;
    kithi_slot_cell_of(&set->index, entities[row] = entities[last])->row = row;
    kithi_slot_map_remove(&store->slot_maps, &set->index, record, entity);
    if (kithi_sparse_values(set)->size)
        kithi_vacate(kithi_sparse_values(set), false, NULL, row, last);
    kithi_note_sparse_change(store, set->index.type, entity);
    kithi_watch_if_low(&store->watched_sets, &set->rows);
}

#endif
