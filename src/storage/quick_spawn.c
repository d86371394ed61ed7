#include "storage/quick_spawn.h"

#include "storage/commit.h"
#include "storage/vet.h"

enum { MOST_VALUES = 64 };

static uint32_t *guess_for(kithi_store *store, uint64_t sum_of_ids) {
    return &store->spawned_in[kithi_spread(sum_of_ids, KITHI_SPAWN_GUESS_BITS)];
}

void kithi_remember_spawn(kithi_store *store, const kithi_table *table) {
    uint64_t sum = 0;
    for (uint32_t i = 1; i < table->width; i++) sum += table->columns[i].id;
    *guess_for(store, sum) = table->number;
}

KITHI_HOT bool has_room(const kithi_rows *rows, const kithi_slot_map *map, kith_entity entity) {
    return rows->count < rows->capacity && kithi_slot_cell_if_any(map, entity);
}

static bool fits_outside_table(const kithi_store *store, const kithi_type *type,
                               kith_entity target) {
    const kith_entity next = kithi_entity(kithi_upcoming_slot(&store->entities, KITHI_NONE), 1);
    if (!target) return has_room(&type->set->rows, &type->set->index, next);
    return kithi_is_alive(store, target) && !kithi_is_object(store, target) &&
           has_room(&type->pairs->rows, &type->pairs->firsts[KITHI_SOURCE], next) &&
           kithi_slot_cell_if_any(&type->pairs->firsts[KITHI_TARGET], target);
}

static void *insert_outside_table(kithi_store *store, const kithi_type *type, kith_entity entity,
                                  kith_entity target) {
    if (!target)
        return kithi_commit_sparse_add(store, kithi_record_of(&store->entities, entity), entity,
                                       type->set);
    return kithi_cell_or_null(kithi_pool_values(type->pairs),
                              kithi_pool_insert(store, type->pairs, entity, target));
}

/* Sets a bit that may stand for several things. False if it was set. */
KITHI_HOT bool claim_bit(uint64_t *bits, size_t number) {
    const uint64_t before = *bits;
    *bits |= (uint64_t)1 << number % 64;
    return *bits != before;
}

/* The table that the values probably lead to.  */
KITHI_HOT kithi_table *guess_table(kithi_store *store, const kith_value *values, size_t count) {
    uint64_t sum = 0;
    uint64_t sparse_types = 0;
    size_t width = 1;
    for (size_t i = 0; i < count; i++) {
        const kith_value *value = &values[i];
        const kithi_type *type = kithi_quiet_type(store, kith_id_type(value->id));
        if (KITHI_UNLIKELY(!type || (type->has_hooks && value->data && kithi_is_move_only(type))))
            return NULL;
        if (!type->set) {
            sum += value->id;
            width++;
        } else if (!claim_bit(&sparse_types, kithi_type_number(value->id)) ||
                   !fits_outside_table(store, type, kith_id_target(value->id))) {
            return NULL;
        }
    }
    const uint32_t number = *guess_for(store, sum);
    kithi_table *table =
        number < store->tables.by_number.count ? kithi_table_numbered(store, number) : NULL;
    return table && table->width == width && table->rows.count < table->rows.capacity ? table
                                                                                      : NULL;
}

kith_entity kithi_try_spawn(kithi_store *store, const kith_value *values, size_t count) {
    kithi_table *table = count <= MOST_VALUES && kithi_has_handles(&store->entities, 1)
                             ? guess_table(store, values, count)
                             : NULL;
    if (!table) return KITH_NULL;

    const kithi_column *columns[MOST_VALUES]; /* NULL for a sparse value */
    uint64_t taken = 0;
    uint32_t width = 1;
    for (size_t i = 0; i < count; i++) {
        columns[i] = kithi_table_column(table, values[i].id);
        if (columns[i]) width += claim_bit(&taken, (size_t)(columns[i] - table->columns));
    }
    if (width != table->width) return KITH_NULL;

    const uint32_t row = kithi_table_append(store, table, 1);
    const kith_entity entity = kithi_issue_handle(&store->entities, table->number, row);
    kithi_row_entities(&table->rows)[row] = entity;
    for (size_t i = 0; i < count; i++) {
        const kithi_type *type =
            columns[i] ? columns[i]->type : kithi_known_type(&store->types, values[i].id);
        void *place = columns[i]
                          ? kithi_cell_or_null(columns[i], row)
                          : insert_outside_table(store, type, entity, kith_id_target(values[i].id));
        if (place) kithi_make_value(type, place, values[i].data, false);
    }
    return entity;
}
