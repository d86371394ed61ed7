#include "storage/change/fast_path.h"

#include "storage/relations/names.h"

/* An edge for adding an id proves that the table lacks it. */
bool kithi_try_add_to_table(kithi_store *store, kithi_record *record, kith_entity entity,
                            const kithi_type *type, const void *data, bool is_owned) {
    kithi_table *from = kithi_table_of(store, record);
    kithi_table *to = kithi_known_table_with(from, type->desc.id);
    if (KITHI_UNLIKELY(!to || !kithi_rows_have_room(&to->rows))) return false;

    /* The value comes first, because it may lie in a row that the move disturbs. */
    const kithi_column *column = kithi_table_column(to, type->desc.id);
    if (column->size) kithi_make_value(type, kithi_cell(column, to->rows.count), data, is_owned);
    kithi_move_entity(store, record, entity, from, to, column);
    return true;
}

bool kithi_try_remove_from_table(kithi_store *store, kithi_record *record, kith_entity entity,
                                 kith_id id) {
    kithi_table *from = kithi_table_of(store, record);
    const kithi_column *column = kithi_table_column(from, id);
    kithi_table *to = column ? kithi_known_table_without(store, from, column) : NULL;
    if (KITHI_UNLIKELY(!to || !kithi_rows_have_room(&to->rows))) return false;
    kithi_move_entity(store, record, entity, from, to, column);
    return true;
}

static bool keeps_every_rule(const kithi_store *store, const kithi_type *type, kith_entity source,
                             kith_entity target) {
    const bool is_leaf =
        !type->desc.acyclic ||
        (source != target && kithi_pool_first(type->pairs, KITHI_TARGET, source) == KITHI_NONE);
    return is_leaf && source != KITH_GLOBAL &&
           (type->desc.id != KITH_CHILD_OF || !kithi_name_of(store, source));
}

bool kithi_try_add_pair(kithi_store *store, kith_entity entity, kith_id pair, const void *data,
                        bool sets) {
    const kith_entity target = kith_id_target(pair);
    kithi_fast_args one;
    if (!kithi_has_fast_path(store, entity, kith_id_type(pair), &one) || !one.type->pairs ||
        one.type->has_hooks || !kithi_is_alive(store, target) || kithi_is_object(store, target) ||
        !keeps_every_rule(store, one.type, entity, target))
        return false;

    kithi_pair_pool *pool = one.type->pairs;
    const kithi_slot_cell *first = kithi_slot_cell_if_any(&pool->firsts[KITHI_SOURCE], entity);
    if (!first || !kithi_slot_cell_if_any(&pool->firsts[KITHI_TARGET], target)) return false;
    uint32_t row = first->row;
    if (row != KITHI_NONE && one.type->desc.exclusive) {
        if (!sets || kithi_pool_node(pool, row)->target == target) return false;
        kithi_pool_retarget(store, pool, row, target);
    } else {
        if (!kithi_rows_have_room(&pool->rows) ||
            (row != KITHI_NONE && (kithi_pool_list_is_long(pool, entity) ||
                                   kithi_pool_find(pool, entity, target) != KITHI_NONE)))
            return false;
        row = kithi_pool_insert(store, pool, entity, target);
    }
    if (!kithi_is_tag(one.type))
        kithi_make_value(one.type, kithi_cell(kithi_pool_values(pool), row), data, false);
    return true;
}
