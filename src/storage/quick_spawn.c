#include "storage/quick_spawn.h"

#include "storage/commit.h"
#include "storage/vet.h"

enum { MOST_VALUES = 62, PREFAULTED_AT_ONCE = 4096 };

static uint32_t *guess_for(kithi_store *store, uint64_t sum_of_ids) {
    return &store->spawned_in[kithi_spread(sum_of_ids, KITHI_SPAWN_GUESS_BITS)];
}

/* The target of a sparse pair has no bearing on the table. */
KITHI_HOT uint64_t share_of_sum(const kithi_store *store, kith_id id) {
    const kithi_type *type =
        KITHI_UNLIKELY(kithi_is_pair(id)) ? kithi_type_of(&store->types, id) : NULL;
    return type && type->set ? 0 : id;
}

void kithi_remember_spawn(kithi_store *store, const kithi_spawn *spawn) {
    uint64_t sum = 0;
    for (size_t i = 0; i < spawn->value_count; i++) sum += share_of_sum(store, spawn->values[i].id);
    *guess_for(store, sum) = spawn->table->number;
}

KITHI_HOT kithi_table *guess_table(kithi_store *store, const kith_value *values, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += share_of_sum(store, values[i].id);
    const uint32_t number = *guess_for(store, sum);
    return number < store->tables.numbers.tables.count ? kithi_table_numbered(store, number) : NULL;
}

KITHI_HOT bool can_take(const kithi_type *type, const kith_value *value) {
    return type->quiet_id == type->desc.id && kithi_can_copy(type, value->data);
}

KITHI_HOT bool has_room(const kithi_rows *rows, const kithi_slot_map *map, kith_entity entity) {
    return kithi_rows_have_room(rows) && kithi_slot_cell_if_any(map, entity);
}

/* Whether the last of these values is of a sparse type that no other has, and there is room. */
static KITHI_NOINLINE bool fits_outside_table(const kithi_store *store, const kith_value *values,
                                              const kith_value *last) {
    const kithi_type *type = kithi_type_of(&store->types, last->id);
    const kith_entity target = kith_id_target(last->id);
    while (kith_id_type(values->id) != kith_id_type(last->id)) values++;
    if (values != last || !type || !type->set || !can_take(type, last)) return false;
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

/* Whether the values fill every column once, and the rest fit outside. Those get NULL. */
KITHI_HOT bool find_columns(const kithi_store *store, const kithi_table *table,
                            const kith_value *values, size_t count, const kithi_column **columns) {
    uint64_t unfilled = ((uint64_t)1 << table->width) - 2;
    for (size_t i = 0; i < count; i++) {
        const kithi_column *column = columns[i] = kithi_table_column(table, values[i].id);
        if (KITHI_UNLIKELY(!column)) {
            if (fits_outside_table(store, values, &values[i])) continue;
            return false;
        }
        const uint64_t bit = (uint64_t)1 << (column - table->columns);
        if (KITHI_UNLIKELY(!(unfilled & bit) || !can_take(column->type, &values[i]))) return false;
        unfilled ^= bit;
    }
    return unfilled == 0;
}

/* While a world is growing, page faults cost more than all the rest. */
static KITHI_COLD void prefault(const kithi_store *store, const kithi_table *table) {
    kithi_prefault_records(&store->heap, &store->entities, PREFAULTED_AT_ONCE);
    kithi_rows_prefault(&store->heap, &table->rows, PREFAULTED_AT_ONCE);
}

kith_entity kithi_try_spawn(kithi_store *store, const kith_value *values, size_t count) {
    const kithi_column *columns[MOST_VALUES];
    kithi_table *table = count <= MOST_VALUES ? guess_table(store, values, count) : NULL;
    if (KITHI_UNLIKELY(!table || table->width > count + 1 || !kithi_rows_have_room(&table->rows) ||
                       !kithi_has_handles(&store->entities, 1) ||
                       !find_columns(store, table, values, count, columns)))
        return KITH_NULL;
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
