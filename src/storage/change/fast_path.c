#include "storage/change/fast_path.h"

#include "storage/change/rules.h"

bool kithi_try_add_to_table(kithi_store *store, kithi_record *record, kith_entity entity,
                            const kithi_type *type, const void *data, bool is_owned) {
    kithi_table *from = kithi_table_to_leave(store, record);
    kithi_table *to = kithi_ready_table_with(from, type->desc.id);
    if (!to) return false;

    /* The value comes first, because it may lie in a row that the move disturbs. */
    const kithi_column *column = kithi_table_column_inline(to, type->desc.id);
    if (column->size) kithi_make_value(type, kithi_cell(column, to->rows.count), data, is_owned);
    kithi_move_entity(store, record, entity, from, to, column);
    return true;
}

bool kithi_try_add_to_set(kithi_store *store, kith_entity entity, const kithi_type *type,
                          const void *data, bool is_owned) {
    const kithi_sparse sparse = kithi_sparse_plain(type);
    if (KITHI_UNLIKELY(!kithi_sparse_has_room(sparse, entity) ||
                       kithi_slot_cell_of(sparse.index, entity)->row != KITHI_NONE))
        return false;

    void *value = kithi_cell_or_null(sparse.values, kithi_sparse_insert(store, sparse, entity));
    if (value) kithi_make_value(type, value, data, is_owned);
    return true;
}

bool kithi_try_remove_from_table(kithi_store *store, kithi_record *record, kith_entity entity,
                                 kith_id id) {
    kithi_table *from = kithi_table_to_leave(store, record);
    const kithi_column *column = kithi_table_column_inline(from, id);
    kithi_table *to = kithi_ready_table_without(store, from, column);
    if (!to) return false;
    kithi_move_entity(store, record, entity, from, to, column);
    return true;
}

bool kithi_try_add_pair(kithi_store *store, kith_entity entity, kith_id pair, const void *data,
                        bool sets) {
    const kith_entity target = kith_id_target(pair);
    kithi_fast_args one;
    if (KITHI_UNLIKELY(!kithi_has_fast_path(store, entity, kith_id_type(pair), &one)) ||
        !one.type->pairs ||
        KITHI_UNLIKELY(one.type->has_hooks ||
                       !kithi_rules_allow_at_once(store, one.type, entity, target)))
        return false;

    const kithi_sparse sparse = kithi_sparse_pairs(one.type->pairs, target);
    uint32_t row = kithi_sparse_find(sparse, entity, one.type->desc.exclusive);
    if (row == KITHI_NONE) {
        if (!kithi_sparse_has_room(sparse, entity)) return false;
        row = kithi_sparse_insert(store, sparse, entity);
    } else if (!sets || !kithi_sparse_retarget(store, sparse, row)) {
        return false;
    }
    if (!kithi_is_tag(one.type))
        kithi_make_value(one.type, kithi_cell(sparse.values, row), data, false);
    return true;
}
