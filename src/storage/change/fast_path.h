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

/* Whether any two numbers are such an entity and such an id. */
KITHI_HOT bool kithi_has_fast_path(const kithi_store *store, kith_entity entity, kith_id id,
                                   kithi_fast_args *one) {
    one->entity = entity;
    one->record = kithi_current_record(&store->entities, entity);
    if (KITHI_UNLIKELY(!one->record || kithi_record_table(one->record) <= KITHI_OBJECT_TABLE))
        return false;
    one->type = kithi_quiet_type(store, id);
    return one->type != NULL;
}

KITHI_HOT kithi_place kithi_fast_locate(const kithi_store *store, kithi_fast_args one) {
    return kithi_locate(store, one.record, one.entity, one.type, one.type->desc.id);
}

bool kithi_try_add_to_table(kithi_store *store, kithi_record *record, kith_entity entity,
                            const kithi_type *type, const void *data, bool is_owned);
bool kithi_try_remove_from_table(kithi_store *store, kithi_record *record, kith_entity entity,
                                 kith_id id);

/* Adds the id; false too if it is present. The type can take `data`: see kithi_make_value(). */
KITHI_HOT bool kithi_try_add(kithi_store *store, kithi_fast_args one, const void *data,
                             bool is_owned) {
    if (!one.type->set)
        return kithi_try_add_to_table(store, one.record, one.entity, one.type, data, is_owned);
    const kithi_sparse sparse = kithi_sparse_plain(one.type);
    if (KITHI_UNLIKELY(!kithi_sparse_has_room(sparse, one.entity) ||
                       kithi_sparse_find(sparse, one.entity, false) != KITHI_NONE))
        return false;

    void *value = kithi_cell_or_null(sparse.values, kithi_sparse_insert(store, sparse, one.entity));
    if (value) kithi_make_value(one.type, value, data, is_owned);
    return true;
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
