#include "world/api/query.h"

#include "query/registry.h"
#include "query/text/print.h"
#include "query/text/syntax.h"
#include "world/errors/check_args.h"
#include "world/loops.h"

#include <kith/tool.h>

kith_query *kithi_make_query(kith_world *world, const kith_query_desc *desc, bool is_kept) {
    kithi_core *core = world->core;
    kith_query *query = kithi_query_new(&core->store, &core->queries, desc, is_kept, &world->fault);
    if (!query) return NULL;
    query->core = core;
    /* So its loop can do without memory, unless it is inside another, has an order, or has no cache
     * and many tables. */
    kithi_cursor *cursor = kithi_spare_cursor(world);
    if (cursor && kithi_allocated(&world->fault, kithi_reserve_lanes(cursor, &query->plan)))
        return query;
    kithi_query_free(&core->store, &core->queries, query);
    return NULL;
}

kith_query *kith_query_new(kith_world *world, const kith_query_desc *desc) {
    if (!kithi_admits(world, __func__)) return NULL;
    kith_query *query =
        kithi_check_not_worker(world) && kithi_check_given(world, desc, "the descriptor")
            ? kithi_make_query(world, desc, false)
            : NULL;
    if (query) query->origin = world->core->modules.loading;
    kithi_conclude(world, __func__, query != NULL);
    return query;
}

void kith_query_free(kith_query *query) {
    if (!query || !kithi_admits(&query->core->view, __func__)) return;
    kithi_core *core = query->core;
    if (core->view.is_queueing) {
        query->is_freed = true;
        kithi_list_append(&core->queries.freed, &query->link);
    } else {
        kithi_query_free(&core->store, &core->queries, query);
    }
}

size_t kith_query_count(kith_world *world, kith_query *query) {
    if (!kithi_admits(world, __func__)) return 0;
    const kithi_request request = {.query = query, .purpose = KITHI_TO_LIST, .ignores_order = true};
    kithi_cursor *cursor =
        kithi_check_unchanging_query(world, query) ? kithi_start_run(world, &request) : NULL;
    if (!kithi_passes(world, __func__, cursor != NULL)) return 0;
    size_t count = 0;
    for (const struct kith_batch *batch; (batch = kithi_next_batch(cursor));) count += batch->count;
    return kithi_passes(world, __func__, kithi_check_run(world, cursor)) ? count : 0;
}

/* ---- What a query was made of ---- */

/* Only a mistake uses the query's world, so that a work item may make these calls. */
static bool is_given(const kith_query *query, bool is_there, const char *name, const char *call) {
    if (!query) return false;
    const kith_world *world = &query->core->view;
    return is_there ||
           (kithi_admits(world, call) && kithi_passes(world, call, kithi_fail_null(world, name)));
}

size_t kith_query_var(const kith_query *query, const char *name) {
    return is_given(query, name != NULL, "the name", __func__) && query->var_names && *name
               ? kithi_var_named(query->var_names, name)
               : KITH_MAX_VARS;
}

const char *kith_query_var_name(const kith_query *query, size_t var) {
    const bool has_name =
        query && query->var_names && var < KITH_MAX_VARS && query->var_names->of[var][0];
    return has_name ? query->var_names->of[var] : NULL;
}

size_t kith_query_terms(const kith_query *query, kith_term *out, size_t capacity) {
    if (!is_given(query, out || !capacity, "out", __func__)) return 0;
    for (uint32_t i = 0; i < query->plan.term_count && i < capacity; i++)
        out[i] = kithi_given_term(&query->plan, i);
    return query->plan.term_count;
}

size_t kith_query_text(const kith_query *query, char *out, size_t capacity) {
    kithi_text text = kithi_text_into(out, out ? capacity : 0, SIZE_MAX);
    if (is_given(query, out || !capacity, "out", __func__))
        kithi_print_query(&text, &query->core->store, query);
    return text.length;
}
