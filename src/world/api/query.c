#include "world/api/query.h"

#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/table_events.h"

/* More than a message shows of a name, so that it is the message that cuts it, cleanly. */
enum { LONGEST_NAME_BY_TERMS = 127 };

/* What messages call a query that has no name. The terms need not be valid. */
static const char *name_by_terms(const kithi_store *store, const kith_query_desc *desc, char *out) {
    kithi_text text = kithi_text_into(out, LONGEST_NAME_BY_TERMS + 1, SIZE_MAX);
    for (uint32_t i = 0, count = kithi_count_terms(desc); i < count; i++) {
        if (i > 0) kithi_text_string(&text, ", ");
        if (desc->terms[i].match == KITH_WITHOUT) kithi_text_string(&text, "not ");
        kithi_spell_id(&text, store, desc->terms[i].id);
    }
    return text.length ? out : "every entity";
}

kith_query *kithi_make_query(kith_world *world, const kith_query_desc *desc) {
    kithi_core *core = world->core;
    char room[LONGEST_NAME_BY_TERMS + 1];
    const char *name = desc->name ? desc->name : name_by_terms(&core->store, desc, room);
    kith_query *query = kithi_query_new(&core->store, &core->queries, desc, name, &world->fault);
    if (query) query->core = core;
    return query;
}

kith_query *kith_query_new(kith_world *world, const kith_query_desc *desc) {
    if (!kithi_admits(world, __func__)) return NULL;
    kith_query *query =
        kithi_check_not_worker(world) && kithi_check_given(world, desc, "the descriptor")
            ? kithi_make_query(world, desc)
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
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_check_unchanging_query(world, query)))
        return 0;
    kith_iter it;
    kithi_cursor_init(&it, query);
    kithi_begin_cursor(world, &it, KITHI_VISIT_ONCE_UNORDERED);
    size_t count = 0;
    while (kithi_cursor_next(&it)) count += it.count;
    return count;
}
