#include "storage/change/spawn.h"

#include "base/arithmetic.h"
#include "storage/access.h"
#include "storage/change/rules.h"
#include "storage/tables/move.h"
#include "storage/tables/table_index.h"

#include <stdlib.h>

/* ---- The general path ---- */

static int by_id(const void *a, const void *b) {
    return kithi_compare(((const kithi_value *)a)->id, ((const kithi_value *)b)->id);
}

static int by_type_and_turn(const void *a, const void *b) {
    const kithi_value *first = a;
    const kithi_value *second = b;
    return first->type != second->type ? by_id(a, b) : kithi_compare(first->turn, second->turn);
}

void kithi_sort_values(kithi_value *values, size_t count) {
    enum { FEW = 16 };
    for (size_t i = 0; i < count; i++) values[i].turn = (uint32_t)i;
    if (count > FEW) {
        qsort(values, count, sizeof *values, by_id);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        for (size_t at = i; at > 0 && values[at].id < values[at - 1].id; at--) {
            const kithi_value swapped = values[at];
            values[at] = values[at - 1];
            values[at - 1] = swapped;
        }
    }
}

/* Whether a value can stand beside the one that is sorted before it. */
static bool check_neighbours(const kithi_value *before, const kithi_value *value,
                             kithi_fault *fault) {
    if (before->type != value->type || before->is_share || value->is_share) return true;
    if (before->id == value->id) return KITHI_FAIL(fault, KITHI_FAULT_GIVEN_TWICE, .id = value->id);
    return !value->type->desc.exclusive || !kithi_is_pair(before->id) ||
           KITHI_FAIL(fault, KITHI_FAULT_TWO_TARGETS, .id = value->id);
}

static kithi_table *table_for(kithi_store *store, const kithi_spawn *spawn, kithi_fault *fault) {
    if (!kithi_allocated(fault,
                         KITHI_ARRAY_RESERVE(&store->heap, &store->signature, spawn->value_count)))
        return NULL;
    kith_id *ids = store->signature.items;
    size_t count = 0;
    for (size_t i = 0; i < spawn->value_count; i++) {
        const kithi_value *value = &spawn->values[i];
        if (i > 0 && !check_neighbours(value - 1, value, fault)) return NULL;
        if (!value->type->set) ids[count++] = value->id;
    }
    return count ? kithi_obtain_table(store, (kithi_signature){ids, count}, fault) : store->root;
}

static bool reserve_slots(kithi_store *store, const kithi_spawn *spawn, kithi_slot_map *map) {
    uint32_t slot = KITHI_NONE;
    for (uint32_t i = 0; i < spawn->count; i++) {
        slot = spawn->claimed ? kith_entity_slot(spawn->claimed[i])
                              : kithi_upcoming_slot(&store->entities, slot);
        if (!kithi_slot_map_reserve(&store->heap, map, kithi_entity(slot, 1))) return false;
    }
    return true;
}

static kithi_pins pins_of(const kithi_spawn *spawn) {
    return (kithi_pins){spawn->values, spawn->value_count};
}

static bool reserve_outside_table(kithi_store *store, const kithi_spawn *spawn,
                                  const kithi_value *value, size_t earlier_of_type) {
    const kithi_sparse sparse = kithi_sparse_for(value);
    const uint32_t needed =
        (uint32_t)kithi_min(kithi_bytes_for(earlier_of_type + 1, spawn->count), UINT32_MAX);
    const size_t hashed = needed - spawn->count;
    return kithi_sparse_reserve(&store->heap, sparse, needed,
                                earlier_of_type < KITHI_SHORT_LIST ? 0 : hashed, pins_of(spawn)) &&
           reserve_slots(store, spawn, sparse.index);
}

bool kithi_reserve_spawn(kithi_store *store, kithi_spawn *spawn, kithi_fault *fault) {
    spawn->table = table_for(store, spawn, fault);
    if (!spawn->table) return false;
    if (!spawn->claimed &&
        !kithi_reserve_handles(&store->heap, &store->entities, spawn->count, fault))
        return false;
    size_t earlier_of_type = 0;
    bool repeats_a_sparse_type = false;
    for (size_t i = 0; i < spawn->value_count; i++) {
        const kithi_value *value = &spawn->values[i];
        if (!value->type->set) continue;
        earlier_of_type = i > 0 && value[-1].type == value->type ? earlier_of_type + 1 : 0;
        repeats_a_sparse_type |= earlier_of_type > 0;
        if (!kithi_allocated(fault, reserve_outside_table(store, spawn, value, earlier_of_type)))
            return false;
    }
    /* A pool keeps pairs in the order in which they are committed. */
    if (repeats_a_sparse_type)
        qsort(spawn->values, spawn->value_count, sizeof *spawn->values, by_type_and_turn);
    return kithi_allocated(
        fault, kithi_rows_reserve(&store->heap, &spawn->table->rows, spawn->count, pins_of(spawn)));
}

/* Returns the place of the first entity's value. */
static kithi_place insert_outside_table(kithi_store *store, const kithi_value *value,
                                        const kith_entity *entities, uint32_t count) {
    const kithi_sparse sparse = kithi_sparse_for(value);
    const kithi_place first = {sparse.values, sparse.rows->count};
    for (uint32_t i = 0; i < count; i++) kithi_sparse_insert(store, sparse, entities[i]);
    return first;
}

/* kithi_issue_handle(), for a handle that the queue has issued already. */
KITHI_HOT kith_entity place_claimed(kithi_store *store, kith_entity claimed,
                                    const kithi_table *table, uint32_t row) {
    kithi_record_place(kithi_record_of(&store->entities, claimed), table->number, row);
    return claimed;
}

const kith_entity *kithi_commit_spawn(kithi_store *store, const kithi_spawn *spawn) {
    kithi_table *table = spawn->table;
    const uint32_t count = spawn->count;
    const uint32_t first = kithi_table_append(store, table, count);
    kith_entity *entities = kithi_row_entities(&table->rows) + first;
    for (uint32_t i = 0; i < count; i++) {
        entities[i] = spawn->claimed
                          ? place_claimed(store, spawn->claimed[i], table, first + i)
                          : kithi_issue_handle(&store->entities, table->number, first + i);
    }
    kithi_note_move(store, entities, count, NULL, table);

    for (size_t i = 0; i < spawn->value_count; i++) {
        kithi_value *value = &spawn->values[i];
        const kithi_place place =
            value->type->set ? insert_outside_table(store, value, entities, count)
                             : (kithi_place){kithi_table_column_inline(table, value->id), first};
        void *values = kithi_value_at(place);
        if (values && count == 1) {
            kithi_place_value(value, values);
        } else if (values) {
            kithi_place_values(value, values, count);
        }
    }
    return entities;
}

/* ---- The fast path ---- */

/* The store remembers tables by a sum of the hashes of their ids, which needs no sorting. That is
 * only a guess. Finding a column for every id proves it, and that the targets are alive.
 *
 * The sum's high bits choose a few guesses, latest first, and its low bits tell those apart. So
 * spawns that take turns do not evict each other. */

enum { MOST_VALUES = 62, PREFAULTED_AT_ONCE = 4096 };

static kithi_spawn_guess *guesses_for(kithi_store *store, uint64_t sum) {
    return store->spawned_in[sum >> (64 - KITHI_SPAWN_GUESS_BITS)];
}

/* The target of a sparse pair has no bearing on the table. The hash is not linear, or types 1 and 4
 * would have the sum of types 2 and 3. */
KITHI_HOT uint64_t share_of_sum(const kithi_store *store, kith_id id) {
    const kithi_type *type =
        KITHI_UNLIKELY(kithi_is_pair(id)) ? kithi_type_of(&store->types, id) : NULL;
    const uint64_t mixed = (id << 16 | id >> KITHI_TYPE_SHIFT) * 0x9E3779B97F4A7C15U;
    return type && type->set ? 0 : mixed ^ (mixed << 23 | mixed >> 41);
}

/* The place of a sum's guess; that of the oldest if it has none. */
KITHI_HOT size_t find_guess(const kithi_spawn_guess *guesses, uint64_t sum) {
    size_t at = 0;
    while (at < KITHI_SPAWN_GUESS_WAYS - 1 && guesses[at].sum != (uint32_t)sum) at++;
    return at;
}

void kithi_remember_spawn(kithi_store *store, const kithi_spawn *spawn) {
    uint64_t sum = 0;
    for (size_t i = 0; i < spawn->value_count; i++) sum += share_of_sum(store, spawn->values[i].id);
    kithi_spawn_guess *guesses = guesses_for(store, sum);
    for (size_t at = find_guess(guesses, sum); at > 0; at--) guesses[at] = guesses[at - 1];
    guesses[0] = (kithi_spawn_guess){(uint32_t)sum, spawn->table->number};
}

KITHI_HOT kithi_table *guess_table(kithi_store *store, const kith_value *values, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += share_of_sum(store, values[i].id);
    const kithi_spawn_guess *guesses = guesses_for(store, sum);
    const uint32_t number = guesses[find_guess(guesses, sum)].table;
    return number < store->tables.numbers.tables.count ? kithi_table_numbered(store, number) : NULL;
}

KITHI_HOT bool can_take(const kithi_type *type, const kith_value *value) {
    return type->quiet_id == type->desc.id && kithi_can_make(type, value->data, false);
}

/* Whether the last of these values is of a sparse type that no other has, and there is room. */
static KITHI_NOINLINE bool fits_outside_table(const kithi_store *store, const kith_value *values,
                                              const kith_value *last, kith_entity claimed) {
    const kithi_type *type = kithi_type_of(&store->types, last->id);
    const kith_entity target = kith_id_target(last->id);
    for (; values != last; values++) {
        if (kithi_type_number(values->id) == kithi_type_number(last->id)) return false;
    }
    if (!type || !type->set || !can_take(type, last)) return false;
    const kith_entity slot = claimed ? claimed : kithi_next_slot(&store->entities);
    if (!target) return kithi_sparse_has_room_for_first(kithi_sparse_plain(type), slot);
    return kithi_can_be_target(store, type, target) &&
           kithi_sparse_has_room_for_first(kithi_sparse_pairs(type->pairs, target), slot);
}

/* The values of a spawn that wait until it is certain, by their places in its list. */
typedef struct unmade_values {
    size_t count;
    uint8_t at[MOST_VALUES];
} unmade_values;

/* Whether the values fill every column once, and the rest fit outside. On the way it copies plain
 * bytes to the table's next row, where nobody sees them yet. */
KITHI_HOT bool draft_row(const kithi_store *store, const kithi_table *table,
                         const kith_value *values, size_t count, kith_entity claimed,
                         unmade_values *unmade) {
    uint64_t unfilled = ((uint64_t)1 << table->width) - 2;
    unmade->count = 0;
    for (size_t i = 0; i < count; i++) {
        const kith_value *value = &values[i];
        const kithi_column *column = kithi_table_column_inline(table, value->id);
        if (KITHI_UNLIKELY(!column)) {
            if (!fits_outside_table(store, values, value, claimed)) return false;
            unmade->at[unmade->count++] = (uint8_t)i;
            continue;
        }
        const uint64_t bit = (uint64_t)1 << (column - table->columns);
        if (KITHI_UNLIKELY(!(unfilled & bit) || !can_take(column->type, value))) return false;
        unfilled ^= bit;
        if (!column->size) continue;
        if (KITHI_UNLIKELY(!value->data || column->type->has_hooks)) {
            unmade->at[unmade->count++] = (uint8_t)i;
        } else {
            kithi_copy_bytes(kithi_cell(column, table->rows.count), value->data, column->size);
        }
    }
    return unfilled == 0;
}

/* Makes a value of the table's last entity, in either storage. */
static KITHI_NOINLINE void make_late(kithi_store *store, const kithi_table *table,
                                     kith_entity entity, const kith_value *value) {
    kithi_type *type = kithi_known_type(&store->types, value->id);
    kithi_place place;
    if (type->set) {
        const kithi_sparse sparse = kithi_sparse_for(&(kithi_value){.id = value->id, .type = type});
        place = (kithi_place){sparse.values, kithi_sparse_insert(store, sparse, entity)};
    } else {
        place = (kithi_place){kithi_table_column(table, value->id), table->rows.count - 1};
    }
    void *room = kithi_value_at(place);
    if (room) kithi_make_value(type, room, value->data, false);
}

/* While a world is growing, page faults cost more than all the rest. */
static KITHI_COLD void prefault(const kithi_store *store, const kithi_table *table) {
    kithi_prefault_records(&store->heap, &store->entities, PREFAULTED_AT_ONCE);
    kithi_rows_prefault(&store->heap, &table->rows, PREFAULTED_AT_ONCE);
}

kith_entity kithi_try_spawn(kithi_store *store, const kith_value *values, size_t count,
                            kith_entity claimed) {
    kithi_table *table = count <= MOST_VALUES ? guess_table(store, values, count) : NULL;
    if (KITHI_UNLIKELY(!table || table->width > count + 1 || !kithi_rows_have_room(&table->rows)))
        return KITH_NULL;
    if (!claimed && !store->entities.free_count) {
        if (KITHI_UNLIKELY(!kithi_has_handles(&store->entities, 1))) return KITH_NULL;
        if (KITHI_UNLIKELY(store->entities.records.count % PREFAULTED_AT_ONCE == 0))
            prefault(store, table);
    }
    unmade_values unmade;
    if (!draft_row(store, table, values, count, claimed, &unmade)) return KITH_NULL;

    const uint32_t row = kithi_table_append(store, table, 1);
    const kith_entity entity = claimed ? place_claimed(store, claimed, table, row)
                                       : kithi_issue_handle(&store->entities, table->number, row);
    kithi_row_entities(&table->rows)[row] = entity;
    kithi_note_move(store, kithi_row_entities(&table->rows) + row, 1, NULL, table);
    for (size_t i = 0; i < unmade.count; i++)
        make_late(store, table, entity, &values[unmade.at[i]]);
    return entity;
}
