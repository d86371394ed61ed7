#include "world/api/iter.h"

#include "query/changes/tracker.h"
#include "world/errors/check_args.h"
#include "world/queue/defer.h"

#include <kith/tool.h>

void kithi_prepare(kith_iter *it, kith_world *world, kith_query *query, const char *call) {
    it->world = world;
    it->entities = NULL;
    it->count = 0;
    it->dt = 0;
    it->ctx = NULL;
    it->status = kithi_admits(world, call)
                     ? kithi_conclude(world, call, kithi_check_iterable(world, query))
                     : kithi_refusal(world);
    it->priv.query = query;
    it->priv.block = NULL;
    it->priv.effort = 0;
    it->priv.narrowing.terms = it->priv.narrowing.vars = 0;
    it->priv.stage = it->status == KITH_OK ? KITH_STAGE_READY : KITH_STAGE_ENDED;
}

kith_iter kith_query_iter(kith_world *world, kith_query *query) {
    kith_iter it;
    kithi_prepare(&it, world, query, __func__);
    return it;
}

static bool covers(const kithi_store *store, kith_entity wildcard, kith_entity target) {
    const bool is_object = kithi_is_alive(store, target) && kithi_is_object(store, target);
    return wildcard != (is_object ? KITH_ANY_ENTITY : KITH_ANY_OBJECT);
}

static bool check_ready(const kith_iter *it) {
    return it->priv.stage == KITH_STAGE_READY ||
           KITHI_FAIL(&it->world->fault, KITHI_FAULT_BAD_ARGUMENT,
                      .text = "call it before the first kith_next");
}

/* Whether a number can stand for a target or a variable. It may be dead. */
static bool check_value(kith_entity entity, kithi_fault *fault) {
    return kithi_check_handle(entity, fault) &&
           (entity >= KITH_GLOBAL || KITHI_FAIL(fault, KITHI_FAULT_DEAD, .entity = entity));
}

static bool narrow(kith_iter *it, size_t term, kith_entity target) {
    kithi_fault *fault = &it->world->fault;
    if (!check_ready(it)) return false;
    const kith_query *query = it->priv.query;
    if (term >= query->plan.term_count)
        return KITHI_FAIL(fault, KITHI_FAULT_NO_SUCH_TERM,
                          .name = kithi_name_of_query(it->world, query), .number = term);
    const kith_id id = query->plan.terms[term].id;
    if (kith_id_target(id) < KITH_ANY_OBJECT || (query->plan.excluded >> term & 1)) {
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = term,
                          .text = "it has no wildcard target, or is KITH_WITHOUT");
    }
    if (!check_value(target, fault)) return false;
    it->priv.narrowing.terms |= (uint16_t)(1U << term);
    it->priv.narrowing.targets[term] =
        covers(kithi_store_of(it->world), kith_id_target(id), target) ? target : KITHI_NOBODY;
    return true;
}

kith_status kith_iter_set_target(kith_iter *it, size_t term, kith_entity target) {
    if (!it) return KITH_ERR_ARGUMENT;
    if (!kithi_admits(it->world, __func__)) return kithi_refusal(it->world);
    return kithi_conclude(it->world, __func__, narrow(it, term, target));
}

static bool check_var(const kith_iter *it, size_t var) {
    return (var < KITH_MAX_VARS && (kithi_variables_of(&it->priv.query->plan) >> var & 1)) ||
           KITHI_FAIL(&it->world->fault, KITHI_FAULT_NO_SUCH_VAR,
                      .name = kithi_name_of_query(it->world, it->priv.query), .number = var);
}

kith_status kith_iter_set_var(kith_iter *it, size_t var, kith_entity entity) {
    if (!it) return KITH_ERR_ARGUMENT;
    if (!kithi_admits(it->world, __func__)) return kithi_refusal(it->world);
    if (!check_ready(it) || !check_var(it, var) || !check_value(entity, &it->world->fault))
        return kithi_report(it->world, __func__);
    it->priv.narrowing.vars |= (uint16_t)(1U << var);
    it->priv.narrowing.values[var] = entity;
    return KITH_OK;
}

kith_status kith_iter_peek(kith_iter *it, size_t effort) {
    if (!it) return KITH_ERR_ARGUMENT;
    kith_world *world = it->world;
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!check_ready(it) || !kithi_check_unchanging_query(world, it->priv.query) ||
        !(effort || KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT, .text = "the effort is 0")))
        return kithi_report(world, __func__);
    it->priv.effort = effort;
    return KITH_OK;
}

static void mark_ended(kith_iter *it) {
    it->entities = NULL;
    it->count = 0;
    it->priv.stage = KITH_STAGE_ENDED;
    it->priv.block = NULL;
}

/* Ends an iteration that cannot go on, and is false. */
static bool fail(kith_iter *it, const char *call) {
    mark_ended(it);
    it->status = kithi_report(it->world, call);
    return false;
}

static bool start_loop(kith_iter *it, const char *call) {
    kith_world *world = it->world;
    struct kith_cursor *priv = &it->priv;
    const kithi_request request = {.query = priv->query,
                                   .purpose = priv->effort ? KITHI_TO_PEEK : KITHI_TO_VISIT,
                                   .ignores_order = priv->effort,
                                   .effort = priv->effort,
                                   .narrowing = &priv->narrowing};
    kithi_cursor *cursor =
        kithi_check_startable(world, priv->query) ? kithi_start_run(world, &request) : NULL;
    if (!cursor) return fail(it, call);
    priv->block = &cursor->block.shown;
    priv->ticket = kithi_open_loop(world);
    priv->stage = KITH_STAGE_RUNNING;
    return true;
}

static bool is_open(const kith_iter *it) {
    return it->priv.stage == KITH_STAGE_RUNNING && it->priv.block->ticket == it->priv.ticket;
}

bool kithi_refill_loop(kith_iter *it, const char *call) {
    if (it->priv.stage != KITH_STAGE_READY && it->priv.stage != KITH_STAGE_RUNNING) return false;
    if (!kithi_admits(it->world, call)) return false;
    if (it->priv.stage == KITH_STAGE_READY && !start_loop(it, call)) return false;
    if (!is_open(it)) {
        KITHI_FAIL(&it->world->fault, KITHI_FAULT_BAD_ARGUMENT,
                   .text =
                       "this iteration has been closed, by kith_unwind or through a copy of it");
        return fail(it, call);
    }
    kithi_cursor *cursor = kithi_cursor_showing(it->priv.block);
    do {
        if (kithi_refill(cursor)) return kith_iter_pop(it);
    } while (cursor->query->tracker && kithi_next_tracked_level(kithi_store_of(it->world), cursor));
    if (!kithi_check_run(it->world, cursor)) {
        it->status = kithi_report(it->world, call);
        return false;
    }
    if (cursor->changes.query) kithi_finish_changed_run(&cursor->changes, cursor->query);
    return false;
}

static void stop(kith_iter *it) {
    /* A work item cannot end one of the owner's loops. */
    const bool is_running = it->priv.stage == KITH_STAGE_RUNNING;
    if (it->world && it->world->role == KITHI_LENT_VIEW) return;
    mark_ended(it);
    if (!is_running) return;
    const kith_status closed = kithi_close_loops(it->world, it->priv.ticket, it->priv.ticket);
    if (it->status == KITH_OK) it->status = closed;
}

bool kith_iter_refill(kith_iter *it) {
    if (kithi_refill_loop(it, "kith_next")) return true;
    stop(it);
    return false;
}

void kith_iter_stop(kith_iter *it) {
    if (it && kithi_admits(it->world, __func__)) stop(it);
}

static kith_status finish_run(kith_iter *it, uint64_t last_ticket) {
    const kith_status closed = kithi_close_loops(it->world, last_ticket + 1, UINT64_MAX);
    return it->status == KITH_OK ? closed : it->status;
}

kith_status kith_query_run(kith_world *world, kith_query *query, kith_batch_fn *fn, void *ctx) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!fn) return kithi_conclude(world, __func__, kithi_fail_null(world, "the function"));
    kith_iter it;
    kithi_prepare(&it, world, query, __func__);
    it.ctx = ctx;
    const uint64_t last_ticket = world->tickets;
    while (kithi_advance(&it, __func__)) fn(&it);
    return finish_run(&it, last_ticket);
}

/* ---- Values that may be inherited ---- */

static const kithi_plan *plan_of(const kith_iter *it) {
    return &it->priv.query->plan;
}

/* The uses that a term has in the iterator's batch. Where it is absent, it has both forms. */
static unsigned uses_in_batch(const kith_iter *it, size_t term) {
    const unsigned uses = plan_of(it)->terms[term].uses;
    if (!(plan_of(it)->either >> term & 1) || !kith_iter_id(it, term, 0)) return uses;
    return kith_iter_owner(it, term, 0) ? KITHI_READS_SINGLE : KITHI_READS_COLUMN;
}

void *kith_iter_either(const kith_iter *it, size_t term, kith_id type, unsigned use,
                       const char *call) {
    if (kith_iter_has_term(it, term) && !it->priv.block->is_gathered &&
        kith_id_type(type) == plan_of(it)->terms[term].id && (uses_in_batch(it, term) >> use & 1))
        return it->priv.block->bindings[term].values[it->priv.at];
    kith_iter_refuse(it, term, type, use, call);
    return NULL;
}

bool kith_is_single(const kith_iter *it, size_t term) {
    if (kith_iter_has_term(it, term) && !it->priv.block->is_gathered) {
        const unsigned uses = plan_of(it)->terms[term].uses;
        return (uses & KITHI_READS_SINGLE) &&
               (!(uses & KITHI_READS_COLUMN) || kith_iter_owner(it, term, 0));
    }
    kith_iter_refuse(it, term, KITH_NULL, KITH_USES, __func__);
    return false;
}

/* ---- Why an inline accessor has refused ---- */

/* Why a term that has these uses refuses another. */
static const char *refusal(unsigned uses, bool is_gathered, unsigned use) {
    const bool wants_gathered = use == KITH_USE_GATHERED || use == KITH_USE_GATHERED_MUT;
    const bool wants_column = use == KITH_USE_COLUMN || use == KITH_USE_COLUMN_MUT;
    if (use == KITH_USES) return "is gathered; use kith_matched_at or kith_owner_at";
    if (is_gathered && !wants_gathered)
        return "is gathered; use kith_gathered or kith_gathered_mut";
    if (!is_gathered && wants_gathered)
        return "is not gathered; set `gather`, or use kith_column or kith_single";
    if (!is_gathered && wants_column && (uses & KITHI_READS_SINGLE))
        return "is a single value; use kith_single";
    if (!is_gathered && !wants_column && (uses & KITHI_READS_COLUMN))
        return "is a column; use kith_column";
    return uses ? "only reads; give it KITH_WRITE" : "only selects, and has no data";
}

static bool check_batch(const kith_iter *it) {
    return is_open(it) || it->priv.stage == KITH_STAGE_IN_WORK_ITEM ||
           KITHI_FAIL(&it->world->fault, KITHI_FAULT_BAD_ARGUMENT,
                      .text = "there is no batch; call it after kith_next has returned true");
}

/* Whether the iterator stands at a batch, whose query has the term. */
static bool check_term(const kith_iter *it, size_t term) {
    kithi_fault *fault = &it->world->fault;
    if (!check_batch(it)) return false;
    return term < it->priv.query->plan.term_count ||
           KITHI_FAIL(fault, KITHI_FAULT_NO_SUCH_TERM,
                      .name = kithi_name_of_query(it->world, it->priv.query), .number = term);
}

KITHI_COLD void kith_iter_refuse(const kith_iter *it, size_t term, kith_id type, unsigned use,
                                 const char *call) {
    if (!it || !kithi_admits(it->world, call)) return;
    if (check_term(it, term)) {
        const kithi_plan *plan = &it->priv.query->plan;
        const kithi_term *asked = &plan->terms[term];
        const char *name = kithi_name_of_query(it->world, it->priv.query);
        if (use != KITH_USES && kith_id_type(asked->id) != kith_id_type(type)) {
            KITHI_FAIL(&it->world->fault, KITHI_FAULT_WRONG_TERM_TYPE, .name = name, .number = term,
                       .id = type, .other = asked->id);
        } else {
            KITHI_FAIL(&it->world->fault, KITHI_FAULT_WRONG_TERM_USE, .name = name, .number = term,
                       .id = asked->id,
                       .text = refusal(uses_in_batch(it, term), plan->gathers, use));
        }
    }
    kithi_report(it->world, call);
}

static void fail_for_index(const kith_iter *it, size_t index) {
    KITHI_FAIL(&it->world->fault, KITHI_FAULT_NO_SUCH_INDEX,
               .name = kithi_name_of_query(it->world, it->priv.query), .number = index);
}

KITHI_COLD void kith_iter_refuse_at(const kith_iter *it, size_t term, size_t index,
                                    const char *call) {
    if (!it || !kithi_admits(it->world, call)) return;
    if (check_term(it, term)) fail_for_index(it, index);
    kithi_report(it->world, call);
}

KITHI_COLD void kith_iter_refuse_var(const kith_iter *it, size_t var, size_t index) {
    if (!it || !kithi_admits(it->world, "kith_var")) return;
    if (check_batch(it) && check_var(it, var)) fail_for_index(it, index);
    kithi_report(it->world, "kith_var");
}
