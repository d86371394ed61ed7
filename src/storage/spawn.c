#include "storage/spawn.h"

#include "storage/commit.h"
#include "storage/table_index.h"

#include <stdlib.h>

static int by_id(const void *a, const void *b) {
    const kith_id first = ((const kithi_value *)a)->id;
    const kith_id second = ((const kithi_value *)b)->id;
    return (first > second) - (first < second);
}

void kithi_sort_values(kithi_value *values, size_t count) {
    enum { FEW = 16 };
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

static kithi_table *table_for(kithi_store *store, const kithi_spawn *spawn, kithi_fault *fault) {
    if (!kithi_allocated(fault,
                         KITHI_ARRAY_RESERVE(&store->heap, &store->signature, spawn->value_count)))
        return NULL;
    kith_id *ids = store->signature.items;
    size_t count = 0;
    for (size_t i = 0; i < spawn->value_count; i++) {
        const kithi_value *value = &spawn->values[i];
        if (i > 0 && value->id == value[-1].id) {
            KITHI_FAIL(fault, KITHI_FAULT_GIVEN_TWICE, .id = value->id);
            return NULL;
        }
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

bool kithi_reserve_spawn(kithi_store *store, kithi_spawn *spawn, kithi_fault *fault) {
    const kithi_pins pins = {spawn->values, spawn->value_count};
    spawn->table = table_for(store, spawn, fault);
    if (!spawn->table) return false;
    if (!spawn->claimed &&
        !kithi_reserve_handles(&store->heap, &store->entities, spawn->count, fault))
        return false;
    for (size_t i = 0; i < spawn->value_count; i++) {
        kithi_sparse_set *set = spawn->values[i].type->set;
        if (!set) continue;
        if (!kithi_reserve_rows(store, &set->rows, spawn->count, pins, fault) ||
            !kithi_allocated(fault, reserve_slots(store, spawn, &set->index))) {
            return false;
        }
    }
    return kithi_reserve_rows(store, &spawn->table->rows, spawn->count, pins, fault);
}

/* Returns the first of their rows. */
static uint32_t insert_all(const kithi_store *store, kithi_sparse_set *set,
                           const kith_entity *entities, uint32_t count) {
    const uint32_t first = set->rows.count;
    for (uint32_t i = 0; i < count; i++)
        kithi_sparse_insert(set, kithi_record_of(&store->entities, entities[i]), entities[i]);
    return first;
}

const kith_entity *kithi_commit_spawn(kithi_store *store, const kithi_spawn *spawn) {
    kithi_table *table = spawn->table;
    const uint32_t count = spawn->count;
    const uint32_t first = kithi_table_append(store, table, count);
    kith_entity *entities = kithi_row_entities(&table->rows) + first;
    for (uint32_t i = 0; i < count; i++) {
        if (spawn->claimed) {
            entities[i] = spawn->claimed[i];
            kithi_record_place(kithi_record_of(&store->entities, entities[i]), table->number,
                               first + i);
        } else {
            entities[i] = kithi_issue_handle(&store->entities, table->number, first + i);
        }
    }

    for (size_t i = 0; i < spawn->value_count; i++) {
        kithi_value *value = &spawn->values[i];
        kithi_sparse_set *set = value->type->set;
        const kithi_place place =
            set ? (kithi_place){kithi_sparse_values(set), insert_all(store, set, entities, count)}
                : (kithi_place){kithi_table_column(table, value->id), first};
        if (kithi_is_tag(value->type)) continue;
        if (count == 1) {
            kithi_place_value(value, kithi_value_at(place));
        } else {
            kithi_place_values(value, kithi_value_at(place), count);
        }
    }
    return entities;
}
