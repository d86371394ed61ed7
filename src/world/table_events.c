#include "world/table_events.h"

#include "query/driver.h"
#include "storage/tables/table_index.h"

static kithi_table *take_first(kithi_link *list) {
    if (kithi_list_is_empty(list)) return NULL;
    kithi_table *table = KITHI_OWNER(list->next, kithi_table, event);
    kithi_unlink(&table->event);
    return table;
}

bool kithi_announce_created_tables(kith_world *world) {
    kithi_store *store = kithi_store_of(world);
    bool has_memory = true;
    for (kithi_table *table; (table = take_first(&store->tables.created));) {
        has_memory = has_memory && kithi_queries_meet(&store->heap, &world->core->queries, table);
        if (!has_memory) kithi_retire_table(store, table);
    }
    return kithi_allocated(&world->fault, has_memory);
}

static void settle_tables(kithi_store *store) {
    for (const kithi_table *table; (table = take_first(&store->tables.dirty));)
        kithi_queries_refile(table);
}

bool kithi_is_plainly_empty(kithi_store *store, const kith_query *query) {
    settle_tables(store);
    return kithi_has_nothing_to_drive(query);
}

/* Work items may ask for the same order at once, so none of them may write its replay. */
static bool refresh_order(kith_world *world, kith_query *query, bool visits_everything) {
    kithi_monitor *monitor =
        world->role == KITHI_WORKER_VIEW ? &world->core->workers.monitor : NULL;
    if (monitor) kithi_lock(monitor);
    const bool refreshed =
        kithi_refresh_order(kithi_store_of(world), query, visits_everything && !monitor);
    if (monitor) kithi_unlock(monitor);
    return refreshed;
}

bool kithi_begin_cursor(kith_world *world, kith_iter *it, kithi_visits visits) {
    kithi_store *store = kithi_store_of(world);
    kith_query *query = it->priv.query;
    settle_tables(store);
    const bool is_ordered = query->plan.ordered_by && visits != KITHI_VISIT_ONCE_UNORDERED;
    if (is_ordered &&
        !kithi_allocated(
            &world->fault,
            refresh_order(world, query, visits == KITHI_VISIT_EVERY_MATCH && !it->priv.narrowed)))
        return false;
    kithi_cursor_start(it, store, visits);
    return true;
}

void kithi_retire_table(kithi_store *store, kithi_table *table) {
    kithi_queries_forget(&store->heap, table);
    kithi_discard_table(store, table);
}
