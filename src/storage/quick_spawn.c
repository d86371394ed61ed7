#include "storage/quick_spawn.h"

#include "storage/commit.h"
#include "storage/vet.h"

enum { MOST_VALUES = 64, PREFAULTED_AT_ONCE = 4096 };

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

static KITHI_NOINLINE bool fits_outside_table(const kithi_store *store, const kithi_type *type,
                                              kith_entity target) {
    const kith_entity next = kithi_entity(kithi_upcoming_slot(&store->entities, KITHI_NONE), 1);
    if (!target) return has_room(&type->set->rows, &type->set->index, next);
    return kithi_is_alive(store, target) && !kithi_is_object(store, target) &&
           has_room(&type->pairs->rows, &type->pairs->firsts[KITHI_SOURCE], next) &&
           kithi_slot_cell_if_any(&type->pairs->firsts[KITHI_TARGET], target);
}

static KITHI_NOINLINE void put_outside_table(kithi_store *store, kith_entity entity,
                                             const kith_value *value) {
    const kithi_type *type = kithi_known_type(&store->types, value->id);
    const kith_entity target = kith_id_target(value->id);
    void *place = target ? kithi_cell_or_null(kithi_pool_values(type->pairs),
                                              kithi_pool_insert(store, type->pairs, entity, target))
                         : kithi_commit_sparse_add(store, kithi_record_of(&store->entities, entity),
                                                   entity, type->set);
    if (place) kithi_make_value(type, place, value->data, false);
}

/* Sets a bit that may stand for several things. False if it was set. */
KITHI_HOT bool claim_bit(uint64_t *bits, size_t number) {
    const uint64_t before = *bits;
    *bits |= (uint64_t)1 << number % 64;
    return *bits != before;
}

/* The table that the values probably lead to; NULL if one of them needs the general path. */
static KITHI_NOINLINE kithi_table *guess_table(kithi_store *store, const kith_value *values,
                                               size_t count) {
    uint64_t sum = 0;
    uint64_t sparse_types = 0;
    size_t width = 1;
    for (size_t i = 0; i < count; i++) {
        const kith_id id = values[i].id;
        const kithi_type *type = kithi_quiet_type(store, kith_id_type(id));
        if (KITHI_UNLIKELY(!type ||
                           (type->has_hooks && values[i].data && kithi_is_move_only(type))))
            return NULL;
        if (!type->set) {
            sum += id;
            width++;
        } else if (!claim_bit(&sparse_types, kithi_type_number(id)) ||
                   !fits_outside_table(store, type, kith_id_target(id))) {
            return NULL;
        }
    }
    const uint32_t number = *guess_for(store, sum);
    kithi_table *table =
        number < store->tables.numbers.tables.count ? kithi_table_numbered(store, number) : NULL;
    return table && table->width == width && table->rows.count < table->rows.capacity ? table
                                                                                      : NULL;
}

/* Whether the values fill every column. Those outside the table get NULL. */
static bool find_columns(const kithi_table *table, const kith_value *values, size_t count,
                         const kithi_column **columns) {
    uint64_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        columns[i] = kithi_table_column(table, values[i].id);
        if (columns[i]) filled |= (uint64_t)1 << (columns[i] - table->columns - 1);
    }
    return filled == (table->width > 1 ? UINT64_MAX >> (MOST_VALUES + 1 - table->width) : 0);
}

/* While a world is growing, page faults cost more than all the rest. */
static KITHI_COLD void prefault(const kithi_store *store, const kithi_table *table) {
    kithi_prefault_records(&store->heap, &store->entities, PREFAULTED_AT_ONCE);
    kithi_rows_prefault(&store->heap, &table->rows, PREFAULTED_AT_ONCE);
}

kith_entity kithi_try_spawn(kithi_store *store, const kith_value *values, size_t count) {
    const kithi_column *columns[MOST_VALUES];
    kithi_table *table = count <= MOST_VALUES && kithi_has_handles(&store->entities, 1)
                             ? guess_table(store, values, count)
                             : NULL;
    if (!table || !find_columns(table, values, count, columns)) return KITH_NULL;
    if (KITHI_UNLIKELY(store->entities.records.count % PREFAULTED_AT_ONCE == 0 &&
                       !store->entities.free_count))
        prefault(store, table);

    const uint32_t row = kithi_table_append(store, table, 1);
    const kith_entity entity = kithi_issue_handle(&store->entities, table->number, row);
    kithi_row_entities(&table->rows)[row] = entity;
    for (size_t i = 0; i < count; i++) {
        if (KITHI_UNLIKELY(!columns[i])) {
            put_outside_table(store, entity, &values[i]);
        } else if (columns[i]->size) {
            kithi_make_value(columns[i]->type, kithi_cell(columns[i], row), values[i].data, false);
        }
    }
    return entity;
}
