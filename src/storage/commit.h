/* Changes to one entity, whichever storage they touch. Adding and removing here are for simple
 * ids (see vet.h); put.h and removal.h take any.
 *
 * Each comes in two steps. Reserving may fail, and changes nothing that a caller can see, though
 * it may leave fresh tables. Committing cannot fail. */
#ifndef KITHI_STORAGE_COMMIT_H
#define KITHI_STORAGE_COMMIT_H

#include "storage/access.h"
#include "storage/edges.h"
#include "storage/move.h"

/* One living entity gains or loses `value.id`. */
typedef struct kithi_change {
    kith_entity entity;
    kithi_record *record;
    kithi_value value;
    kithi_table *from, *to; /* set by reserving; NULL in sparse storage */
} kithi_change;

KITHI_HOT bool kithi_reserve_rows(kithi_store *store, kithi_rows *rows, uint32_t extra,
                                  kithi_pins pins, kithi_fault *fault) {
    return kithi_allocated(fault, kithi_rows_reserve(&store->heap, rows, extra, pins));
}

/* The id is absent. */
KITHI_HOT bool kithi_reserve_add(kithi_store *store, kithi_change *change, kithi_fault *fault) {
    const kithi_pins pins = {&change->value, 1};
    kithi_sparse_set *set = change->value.type->set;
    change->from = change->to = NULL;
    if (set) {
        return kithi_allocated(fault,
                               kithi_slot_map_reserve(&store->heap, &set->index, change->entity)) &&
               kithi_reserve_rows(store, &set->rows, 1, pins, fault);
    }
    change->from = kithi_table_of(store, change->record);
    change->to = kithi_table_with(store, change->from, change->value.id, fault);
    return change->to && kithi_reserve_rows(store, &change->to->rows, 1, pins, fault);
}

KITHI_HOT void kithi_commit_sparse_add(kithi_store *store, kithi_record *record, kith_entity entity,
                                       kithi_sparse_set *set, kithi_value *value) {
    kithi_note_sparse_change(store, set->index.type, entity);
    const uint32_t row = kithi_sparse_insert(set, record, entity);
    const kithi_column *column = kithi_sparse_values(set);
    if (column->size) kithi_place_value(value, kithi_cell(column, row));
}

KITHI_HOT void kithi_commit_add(kithi_store *store, kithi_change *change) {
    kithi_value *value = &change->value;
    if (!change->to) {
        kithi_commit_sparse_add(store, change->record, change->entity, value->type->set, value);
        return;
    }
    /* The value comes first, because it may lie in a row that the move disturbs. */
    if (!kithi_is_tag(value->type))
        kithi_place_value(
            value, kithi_cell(kithi_table_column(change->to, value->id), change->to->rows.count));
    kithi_move_entity(store, change->record, change->from, change->to);
}

/* The id is present, at `place`. */
KITHI_HOT bool kithi_reserve_remove(kithi_store *store, kithi_change *change, kithi_place place,
                                    kithi_fault *fault) {
    change->from = change->to = NULL;
    if (change->value.type->set) return true;
    change->from = kithi_table_of(store, change->record);
    change->to = kithi_table_without(store, change->from, place.column, fault);
    return change->to && kithi_reserve_rows(store, &change->to->rows, 1, KITHI_NO_PINS, fault);
}

KITHI_HOT void kithi_commit_sparse_remove(kithi_store *store, kithi_record *record,
                                          kith_entity entity, kithi_sparse_set *set) {
    kithi_note_sparse_change(store, set->index.type, entity);
    kithi_sparse_remove(&store->slot_maps, set, record, entity);
    kithi_watch_if_low(&store->watched_sets, &set->rows);
}

KITHI_HOT void kithi_commit_remove(kithi_store *store, const kithi_change *change) {
    if (!change->to) {
        kithi_commit_sparse_remove(store, change->record, change->entity, change->value.type->set);
    } else {
        kithi_move_entity(store, change->record, change->from, change->to);
    }
}

/* Replaces `count` adjacent values. The new one is not among them, nor owned by one of them. */
static inline void kithi_commit_overwrite(kithi_value *value, void *present, size_t count) {
    kithi_drop_values(value->type, present, count);
    kithi_place_values(value, present, count);
}

/* The pool that a value goes into; NULL for a table or a set. */
static inline kithi_pair_pool *kithi_pool_for(const kithi_value *value) {
    if (!kithi_is_pair(value->id)) return NULL;
    return value->is_share ? value->type->shares : value->type->pairs;
}

/* These need no memory. */

/* Removes a pair or a hold from its pool. An object that nothing holds then dies. */
void kithi_commit_unpair(kithi_store *store, kithi_pair_pool *pool, uint32_t row);

void kithi_destroy_if_unheld(kithi_store *store, kith_entity object);

/* No table names the entity. Its sources just lose their pairs: see cascade.h. */
void kithi_commit_destroy(kithi_store *store, kith_entity entity);

/* As kithi_commit_destroy() on each of its entities, in order. */
void kithi_commit_destroy_table(kithi_store *store, kithi_table *table);

/* Destroys every entity, and empties KITH_GLOBAL. It frees the tables with pairs, which no query
 * knows any more. */
void kithi_commit_clear(kithi_store *store);

#endif
