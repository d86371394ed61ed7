#include "world/bulk.h"

#include "query/cursor.h"
#include "storage/commit_all.h"
#include "world/news.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/vet.h"

#include <kith/bulk.h>

/* The matches of a query, in its order, in the scratch arena. */
typedef struct selection {
    kithi_run *first, *last;
} selection;

/* A run, with room behind it for `entity_count` entities. */
static kithi_run *add_run(kith_world *world, selection *selected, kithi_table *table,
                          size_t entity_count) {
    kithi_run *run = kithi_take(world, &world->scratch,
                                sizeof *run + entity_count * sizeof(kith_entity), KITHI_ALIGN);
    if (!run) return NULL;
    *run = (kithi_run){.table = table};
    *(selected->last ? &selected->last->next : &selected->first) = run;
    return selected->last = run;
}

static bool select_entity(kith_world *world, selection *selected, kithi_table *table,
                          kith_entity entity) {
    kithi_run *run = selected->last;
    /* The last run ends the arena, so it can grow for as long as its chunk lasts. */
    if (run && run->entities && run->table == table && world->scratch.at.room >= sizeof entity) {
        kithi_take(world, &world->scratch, sizeof entity, KITHI_ALIGN);
    } else {
        run = add_run(world, selected, table, 1);
        if (!run) return false;
    }
    kith_entity *entities = (kith_entity *)(run + 1);
    entities[run->count++] = entity;
    run->entities = entities;
    return true;
}

static bool select_batch(kith_world *world, selection *selected, const kith_iter *it) {
    const kithi_store *store = kithi_store_of(world);
    for (size_t i = 0; i < it->count; i++) {
        kithi_table *table =
            kithi_table_of(store, kithi_record_of(&store->entities, it->entities[i]));
        if (it->entities == kithi_row_entities(&table->rows) && it->count == table->rows.count) {
            kithi_run *run = add_run(world, selected, table, 0);
            if (run) run->count = table->rows.count;
            return run != NULL;
        }
        if (!select_entity(world, selected, table, it->entities[i])) return false;
    }
    return true;
}

static bool select_matches(kith_world *world, kith_query *query, selection *selected) {
    kithi_store *store = kithi_store_of(world);
    kith_iter it;
    it.priv.query = query;
    kithi_settle_tables(store);
    for (kithi_cursor_start(&it, store); kithi_cursor_next(&it, store);) {
        if (!select_batch(world, selected, &it)) return false;
    }
    return true;
}

static bool put_all(kith_world *world, kithi_put_all *put) {
    kithi_store *store = kithi_store_of(world);
    kithi_value *value = put->value;
    void *room = NULL;
    if (value->data && !value->is_owned) {
        room = kithi_take(world, &world->scratch, value->type->desc.size, value->type->desc.align);
        if (!room) return false;
    }
    if (!kithi_finish_reserving(world, kithi_reserve_put_all(store, put, &world->fault)))
        return false;
    if (!put->has_takers) return true;
    if (room) kithi_stage_value(value, room);
    kithi_commit_put_all(store, put);
    return true;
}

static bool apply_to_runs(kith_world *world, kithi_call call, kithi_run *runs, kithi_value *value) {
    kithi_store *store = kithi_store_of(world);
    if (call == KITHI_DESTROY_ALL) {
        kithi_commit_destroy_all(store, runs);
        return true;
    }
    if (call != KITHI_REMOVE_ALL)
        return put_all(
            world,
            &(kithi_put_all){.runs = runs, .value = value, .overwrite = call == KITHI_SET_ALL});
    if (!kithi_finish_reserving(world, kithi_reserve_remove_all(store, runs, value, &world->fault)))
        return false;
    kithi_commit_remove_all(store, runs, value);
    return true;
}

bool kithi_apply_bulk(kith_world *world, kithi_call call, kith_query *query, kithi_value *value) {
    const kithi_arena_mark mark = world->scratch.at;
    selection selected = {0};
    const bool succeeded = select_matches(world, query, &selected) &&
                           apply_to_runs(world, call, selected.first, value);
    kithi_arena_rewind(&world->scratch, mark);
    return succeeded;
}

static kith_status bulk_call(kith_world *world, kithi_call call, kith_query *query, kith_id id,
                             const void *data) {
    if (!world) return KITH_ERR_ARGUMENT;
    kithi_value value = {0};
    const bool succeeded =
        kithi_vet_query(world, query) &&
        (call == KITHI_DESTROY_ALL || kithi_vet_value(world, id, data, &value)) &&
        (world->is_queueing ? kithi_queue_bulk : kithi_apply_bulk)(world, call, query, &value);
    return kithi_conclude(world, kithi_call_name(call), succeeded);
}

kith_status kith_add_all(kith_world *world, kith_query *query, kith_id id, const void *value) {
    return bulk_call(world, KITHI_ADD_ALL, query, id, value);
}

kith_status kith_set_all(kith_world *world, kith_query *query, kith_id id, const void *value) {
    return bulk_call(world, KITHI_SET_ALL, query, id, value);
}

kith_status kith_remove_all(kith_world *world, kith_query *query, kith_id id) {
    return bulk_call(world, KITHI_REMOVE_ALL, query, id, NULL);
}

kith_status kith_destroy_all(kith_world *world, kith_query *query) {
    return bulk_call(world, KITHI_DESTROY_ALL, query, KITH_NULL, NULL);
}
