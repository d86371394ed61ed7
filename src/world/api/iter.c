/* Says why one of the inline accessors of kith/iter.h has refused. */
#include "world/api/iter.h"

#include "query/changed.h"
#include "world/errors/check_args.h"
#include "world/queue/defer.h"
#include "world/table_events.h"

void kithi_prepare(kith_iter *it, kith_world *world, kith_query *query, const char *call) {
    it->world = world;
    it->entities = NULL;
    it->count = 0;
    it->dt = 0;
    it->ctx = NULL;
    it->status = kithi_admits(world, call)
                     ? kithi_conclude(world, call, kithi_check_iterable(world, query))
                     : kithi_refusal(world);
    kithi_cursor_init(it, query);
    it->priv.stage = it->status == KITH_OK ? KITHI_READY : KITHI_ENDED;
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

static bool narrow(kith_iter *it, size_t term, kith_entity target) {
    kithi_fault *fault = &it->world->fault;
    if (it->priv.stage != KITHI_READY)
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT,
                          .text = "call it before the first kith_next");
    const kith_query *query = it->priv.query;
    if (term >= query->plan.term_count)
        return KITHI_FAIL(fault, KITHI_FAULT_NO_SUCH_TERM, .name = query->name, .number = term);
    const kith_id id = query->plan.terms[term].id;
    if (kithi_is_handle(kith_id_target(id)) || (query->plan.excluded >> term & 1)) {
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = term,
                          .text = "it has no wildcard target, or is KITH_WITHOUT");
    }
    if (!kithi_check_handle(target, fault)) return false;
    if (target < KITH_GLOBAL) return KITHI_FAIL(fault, KITHI_FAULT_DEAD, .entity = target);
    it->priv.narrowed |= 1U << term;
    it->priv.bindings[term].pattern = KITH_PAIR(
        kith_id_type(id),
        covers(kithi_store_of(it->world), kith_id_target(id), target) ? target : KITHI_NOBODY);
    return true;
}

kith_status kith_iter_set_target(kith_iter *it, size_t term, kith_entity target) {
    if (!it) return KITH_ERR_ARGUMENT;
    if (!kithi_admits(it->world, __func__)) return kithi_refusal(it->world);
    return kithi_conclude(it->world, __func__, narrow(it, term, target));
}

static void mark_ended(kith_iter *it) {
    it->entities = NULL;
    it->count = 0;
    it->priv.stage = KITHI_ENDED;
    it->priv.term_count = 0;
}

/* Ends an iteration that cannot go on, and is false. */
static bool fail(kith_iter *it, const char *call) {
    mark_ended(it);
    it->status = kithi_report(it->world, call);
    return false;
}

static bool start(kith_iter *it, const char *call) {
    kith_world *world = it->world;
    if (!kithi_check_query(world, it->priv.query) ||
        !kithi_begin_cursor(world, it, KITHI_VISIT_EVERY_MATCH))
        return fail(it, call);
    it->priv.ticket = kithi_open_loop(world, it->priv.query);
    if (!kithi_allocated(&world->fault, it->priv.ticket != 0)) return fail(it, call);
    it->priv.epoch = world->epoch;
    it->priv.stage = KITHI_RUNNING;
    return true;
}

/* Starts an iteration, or makes sure that it is still open after another was closed. */
static KITHI_NOINLINE bool can_go_on(kith_iter *it, const char *call) {
    if (it->priv.stage != KITHI_READY && it->priv.stage != KITHI_RUNNING) return false;
    if (!kithi_admits(it->world, call)) return false;
    if (it->priv.stage == KITHI_READY) return start(it, call);
    it->priv.epoch = it->world->epoch;
    if (kithi_loop_is_open(it->world, it->priv.ticket)) return true;
    KITHI_FAIL(&it->world->fault, KITHI_FAULT_BAD_ARGUMENT,
               .text = "this iteration has been closed, by kith_unwind or through a copy of it");
    return fail(it, call);
}

KITHI_HOT bool is_routine(const kith_iter *it) {
    return it->priv.stage == KITHI_RUNNING && it->priv.epoch == it->world->epoch;
}

/* After the last batch. It is false. */
static bool end_run(const kith_iter *it) {
    if (it->priv.checks_changes) kithi_end_changed_run(&it->priv);
    return false;
}

bool kithi_advance(kith_iter *it, const char *call) {
    return (is_routine(it) || can_go_on(it, call)) && (kithi_cursor_next(it) || end_run(it));
}

static void stop(kith_iter *it) {
    /* A work item cannot end one of the owner's loops. */
    const bool is_running = it->priv.stage == KITHI_RUNNING;
    if (it->world && it->world->role == KITHI_LENT_VIEW) return;
    mark_ended(it);
    if (is_running) it->status = kithi_close_loops(it->world, it->priv.ticket, it->priv.ticket);
}

static KITHI_NOINLINE bool next_with_care(kith_iter *it, const char *call) {
    if (!it) return false;
    if (kithi_advance(it, call)) return true;
    stop(it);
    return false;
}

static KITHI_NOINLINE bool finish(kith_iter *it) {
    end_run(it);
    stop(it);
    return false;
}

bool kith_next(kith_iter *it) {
    if (KITHI_UNLIKELY(!it || !is_routine(it))) return next_with_care(it, __func__);
    return kithi_cursor_next(it) || finish(it);
}

void kith_iter_stop(kith_iter *it) {
    if (!it || !kithi_admits(it->world, __func__)) return;
    if (it->priv.stage == KITHI_RUNNING && kithi_loop_is_open(it->world, it->priv.ticket))
        kithi_note_visit(it, kithi_store_of(it->world));
    stop(it);
}

kith_status kithi_finish_run(kith_iter *it, uint64_t last_ticket) {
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
    return kithi_finish_run(&it, last_ticket);
}

/* Why a term that has these uses refuses another. */
static const char *refusal(unsigned uses, unsigned use) {
    const bool wants_column = use & (KITH_USE_COLUMN | KITH_USE_COLUMN_MUT);
    if (wants_column && (uses & KITH_USE_SINGLE)) return "is a single value; use kith_single";
    if (!wants_column && (uses & KITH_USE_COLUMN)) return "is a column; use kith_column";
    return uses ? "only reads; give it KITH_WRITE" : "only selects, and has no data";
}

void kith_iter_refuse(const kith_iter *it, size_t term, kith_id type, unsigned use,
                      const char *call) {
    if (!it || !kithi_admits(it->world, call)) return;
    kithi_fault *fault = &it->world->fault;
    const kith_query *query = it->priv.query;
    const bool is_open =
        it->priv.stage == KITHI_RUNNING && kithi_loop_is_open(it->world, it->priv.ticket);
    if (!is_open && it->priv.stage != KITHI_IN_WORK_ITEM) {
        KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT,
                   .text = "there is no batch; call it after kith_next has returned true");
    } else if (term >= it->priv.term_count) {
        KITHI_FAIL(fault, KITHI_FAULT_NO_SUCH_TERM, .name = query->name, .number = term);
    } else if (it->priv.bindings[term].type != kithi_type_number(type)) {
        KITHI_FAIL(fault, KITHI_FAULT_WRONG_TERM_TYPE, .name = query->name, .number = term,
                   .id = type, .other = query->plan.terms[term].id);
    } else {
        KITHI_FAIL(fault, KITHI_FAULT_WRONG_TERM_USE, .name = query->name, .number = term,
                   .id = query->plan.terms[term].id,
                   .text = refusal(it->priv.bindings[term].uses, use));
    }
    kithi_report(it->world, call);
}
