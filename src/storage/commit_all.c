#include "storage/commit_all.h"

#include "storage/commit.h"

static const kith_entity *entities_of(const kithi_run *run) {
    return run->entities ? run->entities : kithi_row_entities(&run->table->rows);
}

/* A whole table that has an empty one to itself hands its blocks over, and copies nothing. */
static bool can_swap_blocks(const kithi_run *run) {
    const kithi_rows *to = &run->to->rows;
    return !run->entities && to->count == 0 && to->incoming == run->count &&
           !kithi_rows_are_packed(&run->table->rows);
}

/* Several runs may go to one table, so their counts are added up first. */
static bool reserve_moves(kithi_heap *heap, kithi_run *runs, kithi_pins pins) {
    for (const kithi_run *run = runs; run; run = run->next) {
        if (run->to) run->to->rows.incoming += run->count;
    }
    bool has_room = true;
    for (kithi_run *run = runs; run; run = run->next) {
        if (!run->to) continue;
        kithi_rows *to = &run->to->rows;
        run->swaps_blocks = can_swap_blocks(run);
        has_room =
            has_room && (run->swaps_blocks ? kithi_rows_prepare_swap(heap, to, &run->table->rows)
                                           : kithi_rows_reserve(heap, to, to->incoming, pins));
        to->incoming = 0;
    }
    return has_room;
}

static void move_run(kithi_store *store, const kithi_run *run) {
    if (run->entities) {
        kithi_move_entities(store, run->entities, run->count, run->table, run->to);
    } else {
        kithi_move_table(store, run->table, run->to, run->swaps_blocks);
    }
}

static bool reserve_table_put(kithi_store *store, kithi_put_all *put, kithi_fault *fault) {
    for (kithi_run *run = put->runs; run; run = run->next) {
        if (kithi_table_column(run->table, put->value->id)) continue;
        run->to = kithi_table_with(store, run->table, put->value->id, fault);
        if (!run->to) return false;
        put->has_takers = true;
    }
    return kithi_allocated(fault,
                           reserve_moves(&store->heap, put->runs, (kithi_pins){put->value, 1}));
}

static bool reserve_sparse_put(kithi_heap *heap, kithi_put_all *put, kithi_sparse_set *set) {
    uint32_t absent = 0;
    for (const kithi_run *run = put->runs; run; run = run->next) {
        const kith_entity *entities = entities_of(run);
        for (uint32_t i = 0; i < run->count; i++) {
            if (!kithi_slot_map_reserve(heap, &set->index, entities[i])) return false;
            absent += kithi_slot_cell_of(&set->index, entities[i])->row == KITHI_NONE;
        }
    }
    if (absent) put->has_takers = true;
    return kithi_rows_reserve(heap, &set->rows, absent, (kithi_pins){put->value, 1});
}

bool kithi_reserve_put_all(kithi_store *store, kithi_put_all *put, kithi_fault *fault) {
    kithi_sparse_set *set = put->value->type->set;
    put->has_takers = put->overwrite && put->runs;
    return set ? kithi_allocated(fault, reserve_sparse_put(&store->heap, put, set))
               : reserve_table_put(store, put, fault);
}

static void put_in_table(kithi_store *store, const kithi_put_all *put, const kithi_run *run) {
    kithi_value *value = put->value;
    const kithi_table *table = run->to ? run->to : run->table;
    const kithi_column *column = kithi_table_column(table, value->id);
    const uint32_t first_new = table->rows.count;
    if (run->to) move_run(store, run);
    if (kithi_is_tag(value->type)) return;

    if (run->to) {
        kithi_place_values(value, kithi_cell(column, first_new), run->count);
    } else if (put->overwrite && !run->entities) {
        kithi_commit_overwrite(value, column->data, run->count);
    } else if (put->overwrite) {
        for (uint32_t i = 0; i < run->count; i++) {
            kithi_commit_overwrite(
                value, kithi_cell(column, kithi_record_of(&store->entities, run->entities[i])->row),
                1);
        }
    }
}

static void put_in_set(const kithi_store *store, const kithi_put_all *put, const kithi_run *run,
                       kithi_sparse_set *set) {
    const kith_entity *entities = entities_of(run);
    for (uint32_t i = 0; i < run->count; i++) {
        const uint32_t row = kithi_slot_cell_of(&set->index, entities[i])->row;
        if (row == KITHI_NONE) {
            kithi_commit_sparse_add(kithi_record_of(&store->entities, entities[i]), entities[i],
                                    set, put->value);
        } else if (put->overwrite && !kithi_is_tag(put->value->type)) {
            kithi_commit_overwrite(put->value, kithi_cell(kithi_sparse_values(set), row), 1);
        }
    }
}

void kithi_commit_put_all(kithi_store *store, const kithi_put_all *put) {
    kithi_sparse_set *set = put->value->type->set;
    for (const kithi_run *run = put->runs; run; run = run->next) {
        if (set) {
            put_in_set(store, put, run, set);
        } else {
            put_in_table(store, put, run);
        }
    }
}

bool kithi_reserve_remove_all(kithi_store *store, kithi_run *runs, const kithi_value *value,
                              kithi_fault *fault) {
    if (value->type->set) return true;
    for (kithi_run *run = runs; run; run = run->next) {
        const kithi_column *column = kithi_table_column(run->table, value->id);
        if (!column) continue;
        run->to = kithi_table_without(store, run->table, column, fault);
        if (!run->to) return false;
    }
    return kithi_allocated(fault, reserve_moves(&store->heap, runs, KITHI_NO_PINS));
}

static void remove_from_set(kithi_store *store, const kithi_run *run, kithi_sparse_set *set) {
    const kith_entity *entities = entities_of(run);
    for (uint32_t i = 0; i < run->count; i++) {
        if (kithi_slot_map_get(&set->index, entities[i]) == KITHI_NONE) continue;
        kithi_commit_sparse_remove(store, kithi_record_of(&store->entities, entities[i]),
                                   entities[i], set);
    }
}

void kithi_commit_remove_all(kithi_store *store, const kithi_run *runs, const kithi_value *value) {
    for (const kithi_run *run = runs; run; run = run->next) {
        if (value->type->set) remove_from_set(store, run, value->type->set);
        if (run->to) move_run(store, run);
    }
}

void kithi_commit_destroy_all(kithi_store *store, const kithi_run *runs) {
    for (const kithi_run *run = runs; run; run = run->next) {
        if (!run->entities) {
            kithi_commit_destroy_table(store, run->table);
            continue;
        }
        for (uint32_t i = 0; i < run->count; i++) kithi_commit_destroy(store, run->entities[i]);
    }
}
