#include "storage/change/put.h"

#include "storage/change/commit.h"
#include "storage/relations/names.h"

static kithi_pins pins_of(const kithi_put *put) {
    return (kithi_pins){put->value, 1};
}

static bool replaces_target(const kithi_put *put) {
    return put->overwrites && put->value->type->desc.exclusive && kithi_is_pair(put->value->id);
}

static void overwrite(const kithi_put *put, const kithi_column *column, uint32_t row,
                      uint32_t count) {
    if (put->overwrites && column->size)
        kithi_commit_overwrite(put->value, kithi_cell(column, row), count);
}

/* ---- In tables ---- */

static bool reserve_in_tables(kithi_store *store, kithi_put *put, kithi_fault *fault) {
    const kith_id id = put->value->id;
    const kith_id rivals = KITH_PAIR(kith_id_type(id), KITH_ANY_TARGET);
    for (kithi_run *run = put->runs; run; run = run->next) {
        if (kithi_table_column_inline(run->table, id)) continue;
        run->to = replaces_target(put) && kithi_table_match(run->table, rivals)
                      ? kithi_table_except(store, run->table, rivals, id, fault)
                      : kithi_follow_edge(store, run->table, id, fault);
        if (!run->to) return false;
        put->has_takers = true;
    }
    return kithi_allocated(fault, kithi_reserve_moves(&store->heap, put->runs, pins_of(put)));
}

static void put_in_table(kithi_store *store, const kithi_put *put, const kithi_run *run) {
    const kithi_table *table = run->to ? run->to : run->table;
    const kithi_column *column = kithi_table_column_inline(table, put->value->id);
    if (run->to) {
        const uint32_t first = table->rows.count;
        kithi_move_run(store, run);
        if (column->size) kithi_place_values(put->value, kithi_cell(column, first), run->count);
    } else if (!run->entities) {
        overwrite(put, column, 0, run->count);
    } else {
        for (uint32_t i = 0; i < run->count; i++)
            overwrite(put, column, kithi_record_of(&store->entities, run->entities[i])->row, 1);
    }
}

/* ---- In sparse storage ---- */

static bool reserve_in_sparse(kithi_heap *heap, kithi_put *put) {
    const kithi_sparse sparse = kithi_sparse_for(put->value);
    const bool replaces = replaces_target(put);
    uint32_t absent = 0;
    uint32_t hashed = 0;
    for (const kithi_run *run = put->runs; run; run = run->next) {
        const kith_entity *entities = kithi_run_entities(run);
        for (uint32_t i = 0; i < run->count; i++) {
            if (kithi_sparse_find(sparse, entities[i], replaces) != KITHI_NONE) continue;
            absent++;
            hashed += kithi_sparse_would_hash(sparse, entities[i]);
            if (!kithi_slot_map_reserve(heap, sparse.index, entities[i])) return false;
        }
    }
    if (absent) put->has_takers = true;
    return !put->has_takers || kithi_sparse_reserve(heap, sparse, absent, hashed, pins_of(put));
}

static void put_in_sparse(kithi_store *store, const kithi_put *put, const kithi_run *run) {
    const kithi_sparse sparse = kithi_sparse_for(put->value);
    const bool replaces = replaces_target(put);
    const kith_entity *entities = kithi_run_entities(run);
    for (uint32_t i = 0; i < run->count; i++) {
        const kith_entity entity = entities[i];
        uint32_t row = kithi_sparse_find(sparse, entity, replaces);
        if (row == KITHI_NONE) {
            row = kithi_sparse_insert(store, sparse, entity);
            if (sparse.values->size) kithi_place_value(put->value, kithi_cell(sparse.values, row));
        } else {
            kithi_sparse_retarget(store, sparse, row);
            overwrite(put, sparse.values, row, 1);
        }
        if (sparse.target && sparse.values->id == KITH_CHILD_OF)
            kithi_refile_name(store, entity, sparse.target);
    }
}

/* ---- In either storage ---- */

bool kithi_reserve_put(kithi_store *store, kithi_put *put, kithi_fault *fault) {
    put->has_takers = put->overwrites && put->runs;
    return put->value->type->set ? kithi_allocated(fault, reserve_in_sparse(&store->heap, put))
                                 : reserve_in_tables(store, put, fault);
}

void kithi_commit_put(kithi_store *store, const kithi_put *put) {
    for (const kithi_run *run = put->runs; run; run = run->next)
        (put->value->type->set ? put_in_sparse : put_in_table)(store, put, run);
}

/* ---- Removals ---- */

bool kithi_reserve_removal(kithi_store *store, kithi_run *runs, kith_id pattern,
                           kithi_fault *fault) {
    const kithi_type *type = kithi_type_of(&store->types, pattern);
    if (type && type->set) return true;
    for (kithi_run *run = runs; run; run = run->next) {
        const kithi_column *column = kithi_table_search(run->table, pattern);
        if (!column) continue;
        run->to = column->id == pattern
                      ? kithi_follow_edge(store, run->table, pattern, fault)
                      : kithi_table_except(store, run->table, pattern, KITH_NULL, fault);
        if (!run->to) return false;
    }
    return kithi_allocated(fault, kithi_reserve_moves(&store->heap, runs, KITHI_NO_PINS));
}

/* The pattern is of one sparse type. */
static void remove_matches(kithi_store *store, kith_entity entity, kith_id pattern) {
    for (kithi_place place; (place = kithi_find(store, entity, pattern)).column;) {
        const bool is_parent =
            place.column->id == KITH_CHILD_OF && kithi_is_pair(kithi_id_at(place));
        kithi_commit_remove_at(store, entity, place);
        if (is_parent) kithi_refile_name(store, entity, KITH_NULL);
        if (!kithi_is_wildcard(pattern)) return;
    }
}

static void remove_from_every_type(kithi_store *store, kith_entity entity, kith_id pattern) {
    const kithi_type *type = kithi_next_type(store, entity, KITH_NULL);
    for (; type && kithi_covers_type(pattern, type->desc.id);
         type = kithi_next_type(store, entity, type->desc.id)) {
        if (type->set)
            remove_matches(store, entity, KITH_PAIR(type->desc.id, kith_id_target(pattern)));
    }
}

static void remove_outside_tables(kithi_store *store, const kithi_run *run, const kithi_type *type,
                                  kith_id pattern) {
    const kith_entity *entities = kithi_run_entities(run);
    const bool is_plain = type && !kithi_is_pair(pattern) && !type->desc.shared;
    for (uint32_t i = 0; i < run->count; i++) {
        if (!type) {
            remove_from_every_type(store, entities[i], pattern);
        } else if (!is_plain) {
            remove_matches(store, entities[i], pattern);
        } else {
            const kithi_sparse sparse = kithi_sparse_plain(type);
            const uint32_t row = kithi_sparse_find(sparse, entities[i], false);
            if (row != KITHI_NONE) kithi_sparse_remove(store, sparse, entities[i], row);
        }
    }
}

void kithi_commit_removal(kithi_store *store, const kithi_run *runs, kith_id pattern) {
    const kithi_type *type = kithi_type_of(&store->types, pattern);
    for (const kithi_run *run = runs; run; run = run->next) {
        if (!type || type->set) remove_outside_tables(store, run, type, pattern);
        if (run->to) kithi_move_run(store, run);
    }
}
