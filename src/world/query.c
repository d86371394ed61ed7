/* The calls that make, free and count queries. */
#include "query/cursor.h"
#include "world/news.h"
#include "world/report.h"
#include "world/vet.h"

kith_query *kith_query_new(kith_world *world, const kith_query_desc *desc) {
    if (!world) return NULL;
    kithi_core *core = world->core;
    kith_query *query = kithi_check_given(world, desc, "the descriptor")
                            ? kithi_query_new(&core->store, &core->queries, desc, &world->fault)
                            : NULL;
    if (query) {
        query->core = core;
    } else {
        kithi_report(world, __func__);
    }
    return query;
}

void kith_query_free(kith_query *query) {
    if (!query) return;
    kithi_core *core = query->core;
    if (core->view.is_queueing) {
        query->is_freed = true;
        kithi_list_append(&core->queries.freed, &query->link);
    } else {
        kithi_query_free(&core->store.heap, &core->queries, query);
    }
}

size_t kith_query_count(kith_world *world, kith_query *query) {
    if (!world || kithi_conclude(world, __func__, kithi_vet_query(world, query)) != KITH_OK)
        return 0;
    kithi_store *store = kithi_store_of(world);
    kith_iter it;
    kithi_cursor_init(&it, query);
    kithi_begin_cursor(world, &it, KITHI_VISIT_ONCE_UNORDERED);
    size_t count = 0;
    while (kithi_cursor_next(&it, store)) count += it.count;
    return count;
}
