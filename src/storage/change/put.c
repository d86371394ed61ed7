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
        if (kithi_table_column(run->table, id)) continue;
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
    const kithi_column *column = kithi_table_column(table, put->value->id);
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

/* ---- In a sparse set ---- */

static bool reserve_in_set(kithi_heap *heap, kithi_put *put, kithi_sparse_set *set) {
    uint32_t absent = 0;
    for (const kithi_run *run = put->runs; run; run = run->next) {
        const kith_entity *entities = kithi_run_entities(run);
        for (uint32_t i = 0; i < run->count; i++) {
            if (!kithi_slot_map_reserve(heap, &set->index, entities[i])) return false;
            absent += kithi_slot_cell_of(&set->index, entities[i])->row == KITHI_NONE;
        }
    }
    if (absent) put->has_takers = true;
    return kithi_rows_reserve(heap, &set->rows, absent, pins_of(put));
}

static void put_in_set(kithi_store *store, const kithi_put *put, const kithi_run *run,
                       kithi_sparse_set *set) {
    const kith_entity *entities = kithi_run_entities(run);
    for (uint32_t i = 0; i < run->count; i++) {
        const uint32_t row = kithi_slot_cell_of(&set->index, entities[i])->row;
        if (row == KITHI_NONE) {
            void *value = kithi_commit_sparse_add(
                store, kithi_record_of(&store->entities, entities[i]), entities[i], set);
            if (value) kithi_place_value(put->value, value);
        } else {
            overwrite(put, kithi_sparse_values(set), row, 1);
        }
    }
}

/* ---- In a pair pool ---- */

/* The row that the value goes to, if the source has it already; else KITHI_NONE. */
static uint32_t row_to_reuse(const kithi_put *put, const kithi_pair_pool *pool,
                             kith_entity source) {
    return replaces_target(put) ? kithi_pool_first(pool, KITHI_SOURCE, source)
                                : kithi_pool_find(pool, source, kith_id_target(put->value->id));
}

static bool reserve_in_pool(kithi_heap *heap, kithi_put *put, kithi_pair_pool *pool) {
    uint32_t absent = 0;
    uint32_t hashed = 0;
    for (const kithi_run *run = put->runs; run; run = run->next) {
        const kith_entity *entities = kithi_run_entities(run);
        for (uint32_t i = 0; i < run->count; i++) {
            if (row_to_reuse(put, pool, entities[i]) != KITHI_NONE) continue;
            if (!kithi_slot_map_reserve(heap, &pool->firsts[KITHI_SOURCE], entities[i]))
                return false;
            absent++;
            hashed += kithi_pool_list_is_long(pool, entities[i]);
        }
    }
    if (absent) put->has_takers = true;
    return !put->has_takers || (kithi_slot_map_reserve(heap, &pool->firsts[KITHI_TARGET],
                                                       kith_id_target(put->value->id)) &&
                                kithi_map_reserve(heap, &pool->by_pair, hashed) &&
                                kithi_rows_reserve(heap, &pool->rows, absent, pins_of(put)));
}

static void put_in_pool(kithi_store *store, const kithi_put *put, const kithi_run *run,
                        kithi_pair_pool *pool) {
    const kith_entity *entities = kithi_run_entities(run);
    const kith_entity target = kith_id_target(put->value->id);
    const kithi_column *values = kithi_pool_values(pool);
    for (uint32_t i = 0; i < run->count; i++) {
        uint32_t row = row_to_reuse(put, pool, entities[i]);
        if (row == KITHI_NONE) {
            row = kithi_pool_insert(store, pool, entities[i], target);
            if (values->size) kithi_place_value(put->value, kithi_cell(values, row));
        } else {
            if (kithi_pool_node(pool, row)->target != target)
                kithi_pool_retarget(store, pool, row, target);
            overwrite(put, values, row, 1);
        }
        if (values->id == KITH_CHILD_OF) kithi_refile_name(store, entities[i], target);
    }
}

bool kithi_reserve_put(kithi_store *store, kithi_put *put, kithi_fault *fault) {
    kithi_sparse_set *set = put->value->type->set;
    kithi_pair_pool *pool = kithi_pool_for(put->value);
    put->has_takers = put->overwrites && put->runs;
    if (pool) return kithi_allocated(fault, reserve_in_pool(&store->heap, put, pool));
    return set ? kithi_allocated(fault, reserve_in_set(&store->heap, put, set))
               : reserve_in_tables(store, put, fault);
}

void kithi_commit_put(kithi_store *store, const kithi_put *put) {
    kithi_sparse_set *set = put->value->type->set;
    kithi_pair_pool *pool = kithi_pool_for(put->value);
    for (const kithi_run *run = put->runs; run; run = run->next) {
        if (pool) {
            put_in_pool(store, put, run, pool);
        } else if (set) {
            put_in_set(store, put, run, set);
        } else {
            put_in_table(store, put, run);
        }
    }
}

bool kithi_reserve_removal(kithi_store *store, kithi_run *runs, kith_id pattern,
                           kithi_fault *fault) {
    const kithi_type *type = kithi_type_of(&store->types, pattern);
    if (type && type->set) return true;
    for (kithi_run *run = runs; run; run = run->next) {
        const kithi_column *column = kithi_table_match(run->table, pattern);
        if (!column) continue;
        run->to = column->id == pattern
                      ? kithi_follow_edge(store, run->table, pattern, fault)
                      : kithi_table_except(store, run->table, pattern, KITH_NULL, fault);
        if (!run->to) return false;
    }
    return kithi_allocated(fault, kithi_reserve_moves(&store->heap, runs, KITHI_NO_PINS));
}

/* The pattern is of this sparse type. */
static void remove_matches(kithi_store *store, kith_entity entity, const kithi_type *type,
                           kith_id pattern) {
    for (kithi_place place; (place = kithi_find(store, entity, pattern)).column;) {
        kithi_pair_pool *pool = kithi_pool_at(place);
        if (!pool) {
            kithi_commit_sparse_remove(store, entity, type->set);
        } else {
            kithi_commit_unpair(store, pool, place.row);
            if (type->desc.id == KITH_CHILD_OF) kithi_refile_name(store, entity, KITH_NULL);
        }
        if (!kithi_is_wildcard(pattern)) return;
    }
}

static void remove_from_every_type(kithi_store *store, kith_entity entity, kith_id pattern) {
    const kithi_type *type = kithi_next_type(store, entity, KITH_NULL);
    for (; type && kithi_covers_type(pattern, type->desc.id);
         type = kithi_next_type(store, entity, type->desc.id)) {
        if (type->set)
            remove_matches(store, entity, type, KITH_PAIR(type->desc.id, kith_id_target(pattern)));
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
            remove_matches(store, entities[i], type, pattern);
        } else if (kithi_place_in_set(type->set, entities[i]).column) {
            kithi_commit_sparse_remove(store, entities[i], type->set);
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
