/* The fast path of the commonest changes: one ordinary entity gains or loses a quiet id (see
 * storage/check_ids.h), where the edge is known and there is room.
 *
 * Each is a try. It finds no faults and reserves nothing, so it has no state to keep for a way
 * back. When it returns false it has done nothing, and the general path takes the call from its
 * start. */
#ifndef KITHI_STORAGE_CHANGE_FAST_PATH_H
#define KITHI_STORAGE_CHANGE_FAST_PATH_H

#include "storage/change/commit.h"
#include "storage/check_ids.h"

typedef struct kithi_fast_args {
    kith_entity entity;
    kithi_record *record;
    kithi_type *type;
} kithi_fast_args;

/* The record of any number that is a living entity, and no object; else NULL. */
KITHI_HOT kithi_record *kithi_ordinary_record(const kithi_store *store, uint64_t number) {
    kithi_record *record = kithi_current_record(&store->entities, number);
    return KITHI_UNLIKELY(!record || kithi_record_table(record) <= KITHI_OBJECT_TABLE) ? NULL
                                                                                       : record;
}

/* Whether any two numbers are such an entity and such an id. */
KITHI_HOT bool kithi_has_fast_path(const kithi_store *store, kith_entity entity, kith_id id,
                                   kithi_fast_args *one) {
    one->entity = entity;
    one->record = kithi_ordinary_record(store, entity);
    if (!one->record) return false;
    one->type = kithi_quiet_type(store, id);
    return one->type != NULL;
}

KITHI_HOT kithi_place kithi_fast_locate(const kithi_store *store, kithi_fast_args one) {
    return kithi_locate(store, one.record, one.entity, one.type, one.type->desc.id);
}

/* The table to which a table's entity can go at once, as it gains an id or loses a column; else
 * NULL. An edge for adding an id proves that the table lacks it. The column may be NULL. */

KITHI_HOT kithi_table *kithi_ready_table_with(const kithi_table *from, kith_id id) {
    kithi_table *to = kithi_known_table_with(from, id);
    return KITHI_UNLIKELY(!to || !kithi_rows_have_room(&to->rows)) ? NULL : to;
}

KITHI_HOT kithi_table *kithi_ready_table_without(const kithi_store *store, const kithi_table *from,
                                                 const kithi_column *column) {
    kithi_table *to = column ? kithi_known_table_without(store, from, column) : NULL;
    return KITHI_UNLIKELY(!to || !kithi_rows_have_room(&to->rows)) ? NULL : to;
}

bool kithi_try_add_to_table(kithi_store *store, kithi_record *record, kith_entity entity,
                            const kithi_type *type, const void *data, bool is_owned);
bool kithi_try_add_to_set(kithi_store *store, kith_entity entity, const kithi_type *type,
                          const void *data, bool is_owned);
bool kithi_try_remove_from_table(kithi_store *store, kithi_record *record, kith_entity entity,
                                 kith_id id);

/* Adds the id; false too if it is present. The type can take `data`: see kithi_make_value(). */
KITHI_HOT bool kithi_try_add(kithi_store *store, kithi_fast_args one, const void *data,
                             bool is_owned) {
    if (!one.type->set)
        return kithi_try_add_to_table(store, one.record, one.entity, one.type, data, is_owned);
    return kithi_try_add_to_set(store, one.entity, one.type, data, is_owned);
}

/* The part of kithi_try_add() whose only call is its last step, so that it has no registers to
 * save: an add to a whole page of a set, of which nobody takes note. */
KITHI_HOT bool kithi_try_add_to_whole_page(const kithi_store *store, kithi_fast_args one,
                                           const void *data, bool is_owned) {
    kithi_sparse_set *set = one.type->set;
    if (!set || KITHI_UNLIKELY(kithi_notes_sparse_changes(store, one.type) ||
                               !kithi_rows_have_room(&set->rows) ||
                               !kithi_slot_map_has_whole_page(&set->index, one.entity) ||
                               kithi_slot_cell_of(&set->index, one.entity)->row != KITHI_NONE))
        return false;
    const kithi_column *values = kithi_sparse_values(set);
    const uint32_t row = kithi_set_append(set, one.record, one.entity);
    if (values->size) kithi_make_value(one.type, kithi_cell(values, row), data, is_owned);
    return true;
}

/* kithi_try_add(), with no call in most adds to a set. */
KITHI_HOT bool kithi_try_add_inline(kithi_store *store, kithi_fast_args one, const void *data,
                                    bool is_owned) {
    return kithi_try_add_to_whole_page(store, one, data, is_owned) ||
           kithi_try_add(store, one, data, is_owned);
}

/* Removes the id; false too if it is absent. */
KITHI_HOT bool kithi_try_remove(kithi_store *store, kithi_fast_args one) {
    if (!one.type->set)
        return kithi_try_remove_from_table(store, one.record, one.entity, one.type->desc.id);
    const kithi_sparse sparse = kithi_sparse_plain(one.type);
    const uint32_t row = kithi_sparse_find(sparse, one.entity, false);
    if (KITHI_UNLIKELY(row == KITHI_NONE)) return false;
    kithi_sparse_remove(store, sparse, one.entity, row);
    return true;
}

/* Adds a pair of a quiet sparse type, between any two numbers that are ordinary entities, where it
 * can be seen at a glance to keep every rule. `sets` lets it replace the target of an exclusive
 * relation. */
bool kithi_try_add_pair(kithi_store *store, kith_entity entity, kith_id pair, const void *data,
                        bool sets);

#endif
