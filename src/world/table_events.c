#include "world/table_events.h"

#include "storage/relations/sources.h"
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

void kithi_settle_tables(kithi_store *store) {
    for (const kithi_table *table; (table = take_first(&store->tables.dirty));)
        kithi_queries_refile(table);
}

bool kithi_is_plainly_empty(kithi_store *store, const kith_query *query) {
    kithi_settle_tables(store);
    return kithi_has_nothing_to_drive(query);
}

void kithi_retire_table(kithi_store *store, kithi_table *table) {
    kithi_queries_forget(&store->heap, table);
    kithi_discard_table(store, table);
}

KITHI_COLD void kithi_retire_tables_naming(kithi_store *store, kith_entity claimed) {
    for (const kithi_slot_map *map; (map = kithi_next_targets_map(store, NULL, claimed));)
        kithi_retire_table(store, kithi_table_numbered(store, kithi_slot_map_get(map, claimed)));
}
