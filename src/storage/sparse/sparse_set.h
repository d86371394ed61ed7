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

static inline kith_entity *kithi_set_entities(const kithi_sparse_set *set) {
    return (kith_entity *)(void *)set->columns[0].data;
}

/* Gives the entity a reserved row, and returns it for its value to be made. The caller notes the
 * change. */
KITHI_HOT uint32_t kithi_set_append(kithi_sparse_set *set, kithi_record *record,
                                    kith_entity entity) {
    const uint32_t row = kithi_rows_append(&set->rows, 1);
    kithi_slot_map_insert(&set->index, record, entity, row);
    kithi_set_entities(set)[row] = entity;
    return row;
}

KITHI_HOT uint32_t kithi_set_insert(kithi_store *store, kithi_sparse_set *set, kith_entity entity) {
    const uint32_t row = kithi_set_append(set, kithi_record_of(&store->entities, entity), entity);
    kithi_note_sparse_change(store, set->index.type, entity);
    return row;
}

/* Drops the row of an entity that has left the index. The last row takes its place. */
KITHI_HOT void kithi_set_drop_row(kithi_sparse_set *set, uint32_t row) {
    kith_entity *entities = kithi_set_entities(set);
    const uint32_t last = --set->rows.count;
    if (row != last) kithi_slot_cell_of(&set->index, entities[row] = entities[last])->row = row;
    if (kithi_sparse_values(set)->size)
        kithi_vacate(kithi_sparse_values(set), false, NULL, row, last);
}

/* Removes an entity from its row, as kithi_slot_map_remove() does. */
void kithi_set_remove_fully(kithi_store *store, kithi_sparse_set *set, kith_entity entity,
                            uint32_t row);

/* The same, but where nobody has to hear of it, the entity's cell stays in its chain. That writes
 * neither to the record nor to another set. */
KITHI_HOT void kithi_set_remove(kithi_store *store, kithi_sparse_set *set, kith_entity entity,
                                uint32_t row) {
    if (KITHI_UNLIKELY(!kithi_slot_map_can_keep_cell(&set->index, entity) ||
                       kithi_notes_sparse_changes(store, set->index.type) ||
                       kithi_rows_need_watching(&set->rows, set->rows.count - 1))) {
        kithi_set_remove_fully(store, set, entity, row);
        return;
    }
    kithi_slot_map_empty_cell(&set->index, entity);
    kithi_set_drop_row(set, row);
}

#endif
