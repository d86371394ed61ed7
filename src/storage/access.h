/* Reads what an entity has, whichever storage it is in. */
#ifndef KITHI_STORAGE_ACCESS_H
#define KITHI_STORAGE_ACCESS_H

#include "storage/sparse_set.h"
#include "storage/store.h"

/* Where a value is. The column is NULL if it is absent; a tag has a column, but no value. */
typedef struct kithi_place {
    const kithi_column *column;
    uint32_t row;
} kithi_place;

static inline void *kithi_value_at(kithi_place place) {
    return place.column ? kithi_cell_or_null(place.column, place.row) : NULL;
}

/* `record` is that of `entity`, which is alive, and `type` that of `id`. */
KITHI_HOT kithi_place kithi_locate(const kithi_store *store, const kithi_record *record,
                                   kith_entity entity, const kithi_type *type, kith_id id) {
    if (!type->set)
        return (kithi_place){kithi_table_column(kithi_table_of(store, record), id), record->row};
    const uint32_t row = kithi_slot_map_get(&type->set->index, entity);
    return (kithi_place){row == KITHI_NONE ? NULL : kithi_sparse_values(type->set), row};
}

/* A short cut for the commonest read: a value that the table's hint leads straight to. A hit
 * proves that the id is valid, so any number will do for it. NULL proves nothing. */
KITHI_HOT void *kithi_peek(const kithi_store *store, const kithi_record *record, kith_id id) {
    const kithi_column *column = kithi_table_hint(kithi_table_of(store, record), id);
    return column->id == id && id != KITH_NULL ? kithi_cell_or_null(column, record->row) : NULL;
}

/* The lowest id of a living entity above `after`, hidden ones aside; KITH_NULL if there is none. */
kith_id kithi_next_id(const kithi_store *store, kith_entity entity, kith_id after);

#endif
