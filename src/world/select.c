#include "world/select.h"

#include "storage/sources.h"
#include "world/news.h"

typedef struct selection {
    kithi_run **end;
    kithi_run *last;
} selection;

/* A run, with room behind it for `entity_count` entities. */
static kithi_run *add_run(kith_world *world, selection *selected, kithi_table *table,
                          size_t entity_count) {
    kithi_run *run = kithi_take(world, &world->scratch,
                                sizeof *run + entity_count * sizeof(kith_entity), KITHI_ALIGN);
    if (!run) return NULL;
    *run = (kithi_run){.table = table};
    *selected->end = selected->last = run;
    selected->end = &run->next;
    return run;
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

static bool select_entities(kith_world *world, selection *selected, const kith_entity *entities,
                            size_t count) {
    const kithi_store *store = kithi_store_of(world);
    for (size_t i = 0; i < count; i++) {
        kithi_table *table = kithi_table_of(store, kithi_record_of(&store->entities, entities[i]));
        if (entities == kithi_row_entities(&table->rows) && count == table->rows.count) {
            kithi_run *run = add_run(world, selected, table, 0);
            if (run) run->count = table->rows.count;
            return run != NULL;
        }
        if (!select_entity(world, selected, table, entities[i])) return false;
    }
    return true;
}

bool kithi_select_matches(kith_world *world, kith_query *query, kithi_run **runs) {
    selection selected = {.end = runs};
    *runs = NULL;
    kith_iter it;
    kithi_cursor_init(&it, query);
    if (!kithi_begin_cursor(world, &it, KITHI_VISIT_ONCE)) return false;
    while (kithi_cursor_next(&it)) {
        if (!select_entities(world, &selected, it.entities, it.count)) return false;
    }
    return true;
}

bool kithi_select_tree(kith_world *world, kith_entity root, kithi_run **runs) {
    kithi_store *store = kithi_store_of(world);
    selection selected = {.end = runs};
    *runs = NULL;
    const bool succeeded =
        kithi_allocated(&world->fault, kithi_mark_tree(store, root)) &&
        select_entities(world, &selected, store->marks.list.items, store->marks.list.count);
    kithi_clear_marks(&store->marks);
    return succeeded;
}
