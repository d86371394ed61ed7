#include "storage/removal.h"

#include "storage/commit.h"
#include "storage/names.h"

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
