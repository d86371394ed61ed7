#include "world/api/query.h"

#include "query/registry.h"
#include "query/text/print.h"
#include "query/text/syntax.h"
#include "world/errors/check_args.h"
#include "world/loops.h"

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
    return count;
}

/* ---- Text ---- */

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

size_t kith_query_text(const kith_query *query, char *out, size_t capacity) {
    kithi_text text = kithi_text_into(out, out ? capacity : 0, SIZE_MAX);
    if (is_given(query, out || !capacity, "out", __func__))
        kithi_print_query(&text, &query->core->store, query);
    return text.length;
}

/* ---- One entity ---- */

static bool can_ask(kith_world *world, const kith_query *query, kith_entity entity,
                    const char *call) {
    return kithi_admits(world, call) && kithi_passes(world, call,
                                                     kithi_check_query(world, query) &&
                                                         kithi_check_handle(entity, &world->fault));
}

/* The KITHI_HIDE_ bits for which a query passes a living entity by. */
static unsigned hiding_of(const kithi_store *store, const kithi_plan *plan, kith_entity entity) {
    return kithi_table_of(store, kithi_record_of(&store->entities, entity))->hidden & plan->skips;
}

bool kith_query_matches(kith_world *world, kith_query *query, kith_entity entity) {
    if (!can_ask(world, query, entity, __func__)) return false;
    const kithi_store *store = kithi_store_of(world);
    const kithi_plan *plan = &query->plan;
    return kithi_is_alive(store, entity) && !hiding_of(store, plan, entity) &&
           kithi_plan_may_accept(plan, kithi_present_terms(plan, store, entity), KITHI_ALL_TERMS);
}

/* A sentence of the form `lacks A and B, and has C`. */
typedef struct reasons {
    kithi_text *text;
    const kithi_store *store;
    const char *verb; /* of the latest reason; NULL before the first */
} reasons;

static void begin_reason(reasons *given, const char *verb) {
    const bool is_new_verb = !given->verb || strcmp(verb, given->verb) != 0;
    if (given->verb) kithi_text_string(given->text, is_new_verb ? ", and" : " and");
    if (is_new_verb) kithi_text_string(given->text, verb);
    kithi_text_char(given->text, ' ');
    given->verb = verb;
}

static void spell_term(const reasons *given, const kithi_term *term) {
    kithi_spell_id(given->text, given->store, term->id);
    if (term->via) {
        kithi_text_string(given->text, " via ");
        kithi_spell_id(given->text, given->store, term->via->desc.id);
    } else if (term->from) {
        kithi_text_string(given->text, " on ");
        kithi_spell_entity(given->text, given->store, term->from);
    }
}

static void give_each(reasons *given, const char *verb, const kithi_plan *plan, uint32_t terms) {
    while (terms) {
        begin_reason(given, verb);
        spell_term(given, &plan->terms[kithi_take_bit(&terms)]);
    }
}

static void give_group(reasons *given, const kithi_plan *plan, uint32_t terms) {
    begin_reason(given, " lacks");
    for (const char *joint = "one of "; terms; joint = " or ") {
        kithi_text_string(given->text, joint);
        spell_term(given, &plan->terms[kithi_take_bit(&terms)]);
    }
}

/* For an ordinary entity that is alive. Returns whether there was any reason to give. */
static bool give_reasons(reasons given, const kithi_plan *plan, kith_entity entity) {
    const uint32_t present = kithi_present_terms(plan, given.store, entity);
    give_each(&given, " lacks", plan, plan->required & ~present);
    for (uint32_t i = 0; i < plan->group_count; i++) {
        if (!(present & plan->groups[i])) give_group(&given, plan, plan->groups[i]);
    }
    give_each(&given, " has", plan, plan->excluded & present);
    const kith_id tags[] = {KITH_DISABLED, KITH_PREFAB};
    for (size_t i = 0; i < KITHI_COUNT_OF(tags); i++) {
        if (!(hiding_of(given.store, plan, entity) & kithi_hiding_of(tags[i]))) continue;
        begin_reason(&given, " has");
        kithi_spell_id(given.text, given.store, tags[i]);
    }
    return given.verb != NULL;
}

size_t kith_query_explain(kith_world *world, kith_query *query, kith_entity entity, char *out,
                          size_t capacity) {
    kithi_text text = kithi_text_into(out, out ? capacity : 0, SIZE_MAX);
    if (!can_ask(world, query, entity, __func__) ||
        !kithi_passes(world, __func__, kithi_check_array(world, out, capacity, "out")))
        return 0;
    const kithi_store *store = kithi_store_of(world);
    kithi_spell_entity(&text, store, entity);
    if (!kithi_is_alive(store, entity)) {
        kithi_text_string(&text, " is not alive");
    } else if (hiding_of(store, &query->plan, entity) & KITHI_HIDE_ALWAYS) {
        kithi_text_string(&text, entity == KITH_GLOBAL ? " matches no query"
                                                       : " is an object, and matches no query");
    } else if (!give_reasons((reasons){&text, store, NULL}, &query->plan, entity)) {
        kithi_text_string(&text, " matches");
    }
    return text.length;
}
