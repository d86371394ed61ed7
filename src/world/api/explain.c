/* Whether one entity matches a query, and for people, why not. */
#include "query/text/print.h"
#include "world/errors/check_args.h"
#include "world/loops.h"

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

/* Why a living entity does not match. */
typedef struct verdict {
    uint32_t lacked, unwanted; /* terms; a group is lacked as a whole */
    unsigned hiding;
} verdict;

static void blame(verdict *given, const kithi_plan *plan, uint32_t terms) {
    *(terms & plan->excluded ? &given->unwanted : &given->lacked) |= terms;
}

/* Tests some conditions that have no variables. */
static void test_terms(kithi_walker *walker, const kithi_plan *plan, uint32_t tested,
                       kith_entity entity, verdict *given) {
    uint32_t present = 0;
    for (uint32_t terms = tested; terms;) {
        const kithi_term *term = &plan->terms[kithi_take_bit(&terms)];
        const kith_entity source = term->from ? term->from : entity;
        const kithi_question question = {
            walker, term,
            .id = kithi_targets_this(term) ? KITH_PAIR(kith_id_type(term->id), entity) : term->id};
        if (kithi_is_alive(walker->store, source) && kithi_answer_for(&question, source).id)
            present |= kithi_group_of(plan, term->index);
    }
    given->lacked = tested & ~plan->excluded & ~present;
    given->unwanted = plan->excluded & present;
}

/* False, with the fault, if memory runs out. Only a query that searches needs any. */
static bool judge(kith_world *world, kith_query *query, kith_entity entity, verdict *given) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_plan *plan = &query->plan;
    given->hiding = hiding_of(store, plan, entity);
    if (!plan->remote) {
        test_terms(&(kithi_walker){.store = store}, plan, kithi_conditions(plan), entity, given);
        return true;
    }
    kithi_cursor *cursor = kithi_spare_cursor(world);
    if (!cursor) return false;
    kithi_prepare_cursor(cursor, store, query, KITHI_TO_ASK, NULL);
    const uint32_t joined = plan->joined ? cursor->join.terms : 0;
    test_terms(&cursor->walker, plan, kithi_conditions(plan) & ~joined, entity, given);
    if (joined) {
        cursor->block.deciding &= joined;
        kithi_give_entities(cursor, &entity, 1);
        if (!kithi_allocated(&world->fault, kithi_start_cursor(cursor))) return false;
        if (!kithi_next_batch(cursor)) blame(given, plan, cursor->join.blamed);
    }
    return kithi_check_run(world, cursor);
}

static bool is_match(verdict given) {
    return !given.lacked && !given.unwanted && !given.hiding;
}

bool kith_query_matches(kith_world *world, kith_query *query, kith_entity entity) {
    verdict given;
    return can_ask(world, query, entity, __func__) &&
           kithi_is_alive(kithi_store_of(world), entity) &&
           kithi_passes(world, __func__, judge(world, query, entity, &given)) && is_match(given);
}

/* A sentence of the form `lacks A and B, and has C`. */
typedef struct reasons {
    kithi_text *text;
    const kithi_store *store;
    const kith_query *query;
    const char *verb; /* of the latest reason; NULL before the first */
} reasons;

static void begin_reason(reasons *given, const char *verb) {
    const bool is_new_verb = !given->verb || strcmp(verb, given->verb) != 0;
    if (given->verb) kithi_text_string(given->text, is_new_verb ? ", and" : " and");
    if (is_new_verb) kithi_text_string(given->text, verb);
    kithi_text_char(given->text, ' ');
    given->verb = verb;
}

static bool is_variable(kith_entity entity) {
    return kithi_operand_bit(entity) > 1;
}

static void spell_entity(const reasons *given, kith_entity entity) {
    if (is_variable(entity)) {
        kithi_spell_var(given->text, given->query, kithi_operand_number(entity) - 1);
    } else {
        kithi_spell_entity(given->text, given->store, entity);
    }
}

static void spell_term(const reasons *given, const kithi_term *term) {
    if (is_variable(kith_id_target(term->id))) {
        kithi_text_char(given->text, '(');
        kithi_spell_id(given->text, given->store, kith_id_type(term->id));
        kithi_text_string(given->text, ", ");
        spell_entity(given, kith_id_target(term->id));
        kithi_text_char(given->text, ')');
    } else {
        kithi_spell_id(given->text, given->store, term->id);
    }
    if (term->via) {
        kithi_text_string(given->text, term->reach == KITHI_ANY_HOPS ? " here or" : "");
        kithi_text_string(given->text, term->reach == KITHI_ONE_HOP ? " via " : " up ");
        kithi_spell_id(given->text, given->store, term->via->desc.id);
    }
    if (term->from) {
        kithi_text_string(given->text, term->via ? " from " : " on ");
        spell_entity(given, term->from);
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

static void give_reasons(reasons given, const kithi_plan *plan, verdict found) {
    give_each(&given, " lacks", plan, found.lacked & plan->required);
    for (uint32_t i = 0; i < plan->group_count; i++) {
        if (found.lacked & plan->groups[i]) give_group(&given, plan, plan->groups[i]);
    }
    give_each(&given, " has", plan, found.unwanted);
    const kith_id tags[] = {KITH_DISABLED, KITH_PREFAB};
    for (size_t i = 0; i < KITHI_COUNT_OF(tags); i++) {
        if (!(found.hiding & kithi_hiding_of(tags[i]))) continue;
        begin_reason(&given, " has");
        kithi_spell_id(given.text, given.store, tags[i]);
    }
}

size_t kith_query_explain(kith_world *world, kith_query *query, kith_entity entity, char *out,
                          size_t capacity) {
    kithi_text text = kithi_text_into(out, out ? capacity : 0, SIZE_MAX);
    if (!can_ask(world, query, entity, __func__) ||
        !kithi_passes(world, __func__, kithi_check_array(world, out, capacity, "out")))
        return 0;
    const kithi_store *store = kithi_store_of(world);
    const bool is_alive = kithi_is_alive(store, entity);
    verdict found = {0};
    if (is_alive && !kithi_passes(world, __func__, judge(world, query, entity, &found))) return 0;
    kithi_spell_entity(&text, store, entity);
    if (!is_alive) {
        kithi_text_string(&text, " is not alive");
    } else if (found.hiding & KITHI_HIDE_ALWAYS) {
        kithi_text_string(&text, entity == KITH_GLOBAL ? " matches no query"
                                                       : " is an object, and matches no query");
    } else if (is_match(found)) {
        kithi_text_string(&text, " matches");
    } else {
        give_reasons((reasons){&text, store, query, NULL}, &query->plan, found);
    }
    return text.length;
}
