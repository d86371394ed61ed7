#include "model/referee.h"

#include "model/journal.h"
#include "model/narrate.h"
#include "model/player.h"
#include "support/support.h"

#include <stdlib.h>

enum { MAX_QUEUED = 4096 };

Tally tally;

/* A stack of levels: what the observers of a call queue lies above the calls that still wait. */
static Call queue[MAX_QUEUED];
static size_t queued, holds;

void referee_start(void) {
    queued = holds = 0;
    tally = (Tally){0};
    journal_start();
}

bool queue_is_held(void) {
    return holds > 0;
}

void hold_queue(void) {
    holds++;
}

static void enqueue(const Call *call) {
    expect(queued < MAX_QUEUED);
    queue[queued++] = *call;
    for (size_t i = 0; i < call->births; i++) {
        Being *newborn = model_conceive(call->first_born + i);
        newborn->awaited = true;
        if (call->verb == DO_NEW_OBJECT) newborn->object_type = call->id;
    }
}

static bool names(const Call *call, kith_entity entity) {
    for (size_t i = 0; i < call->entity_count; i++) {
        if (call->entities[i] == entity) return true;
    }
    return false;
}

static bool may_remove_from(const Call *call, kith_entity entity) {
    if (works_on_matches(call) || call->verb == DO_ENABLE || call->verb == DO_DEFER) return true;
    if (!names(call, entity)) return false;
    if (is_a_set(call)) {
        return kith_id_target(call->id) && traits(call->id)->exclusive &&
               !model_find(entity, call->id);
    }
    return call->verb == DO_REMOVE || call->verb == DO_SET_PARENT || call->verb == DO_DESTROY ||
           call->verb == DO_DESTROY_MANY;
}

/* Whether a write reaches the value that is there, though changes are queued. */
static bool writes_in_place(const Call *call) {
    return (is_a_set(call) || call->verb == DO_ENSURE) && !mistakes_a_kind(call) &&
           model_find(call->entities[0], call->id);
}

/* A set that is seen at once still has its turn in the queue, before which the old value counts. */
static void set_for_now(const Call *call) {
    Call later = *call;
    later.was_made = true;
    later.number = model_find(call->entities[0], call->id)->number;
    enqueue(&later);
}

/* Takes back the sets of a level, latest first. Each keeps the number that it left. */
static void take_sets_back(size_t start) {
    for (size_t i = queued; i-- > start;) {
        Call *call = &queue[i];
        Fact *fact = call->was_made ? model_find(call->entities[0], call->id) : NULL;
        if (call->was_made && !fact) call->verb = DO_ANNOUNCE;
        if (!fact) continue;
        const int32_t left = fact->number;
        fact->number = call->number;
        call->number = left;
    }
}

/* Which value kith_ensure() reaches after other queued calls is left to the tests of the queue. */
static bool is_plain_ensure(const Call *call) {
    for (const Call *other = queue; other < queue + queued; other++) {
        if (may_remove_from(other, call->entities[0])) return false;
        if (other->entities[0] == call->entities[0] && other->id == call->id) return false;
    }
    return !being(call->entities[0])->awaited;
}

/* A query that has heard of a set when it was made need not hear of it again. */
static void change_at_its_turn(const Call *call) {
    Fact *fact = call->was_made ? model_find(call->entities[0], call->id) : NULL;
    const uint32_t written = fact ? fact->written : 0;
    expect_eq(model_change(call), KITH_OK);
    if (fact) fact->written = written;
}

static kith_status take_effect(const Call *call);

/* Applies the level that begins at `start`, and returns its first failure. */
/* NOLINTNEXTLINE(misc-no-recursion): depth first, as the rule is */
static kith_status drain(size_t start) {
    kith_status first = KITH_OK;
    take_sets_back(start);
    for (size_t i = start; i < queued; i++) {
        Call *call = &queue[i];
        const kith_status status = model_adapt(call) ? take_effect(call) : KITH_OK;
        for (size_t n = 0; n < call->births; n++) being(call->first_born + n)->awaited = false;
        if (first == KITH_OK) first = status;
    }
    queued = start;
    return first;
}

/* NOLINTNEXTLINE(misc-no-recursion): depth first, as the rule is */
static kith_status take_effect(const Call *call) {
    if (call->verb == DO_DEFER) {
        const size_t level_start = queued;
        holds++;
        hear_deferred(undeferred(*call));
        holds--;
        drain(level_start);
        return KITH_OK;
    }
    const Forecast forecast = model_foresee(call);
    /* The partner of a newborn exits late. */
    const unsigned early = KITH_ON_REMOVE | (call->births > 0 ? 0U : KITH_ON_EXIT);
    if (forecast.verdict == KITH_OK) {
        const size_t level_start = queued;
        holds++;
        hear_events(&forecast, early);
        change_at_its_turn(call);
        hear_events(&forecast, ~early);
        holds--;
        drain(level_start);
    }
    free(forecast.events);
    return hear_report(forecast.verdict);
}

kith_status release_queue(void) {
    if (--holds > 0) return KITH_OK;
    const kith_status status = drain(0);
    expect_nothing_more();
    watch_for_clones(false);
    return status;
}

static kith_status follow(const Call *call) {
    tally.calls++;
    const kith_status fault = model_check(call);
    if (fault != KITH_OK) return hear_report(fault);
    if (holds == 0) return take_effect(call);
    if (call->verb == DO_CLEAR) return hear_report(KITH_ERR_BUSY);
    if (call->verb == DO_WRITE || call->verb == DO_REPLACE_QUERY) return model_change(call);
    if (!writes_in_place(call)) {
        enqueue(call);
        return KITH_OK;
    }
    if (call->verb != DO_ENSURE) set_for_now(call);
    return model_change(call);
}

static Call with_newborn(Call call, kith_entity born) {
    learn_copies();
    call.first_born = model.end;
    if (call.births > 0) *handle_of(call.first_born) = born;
    return call;
}

kith_status submit(Call call, kith_entity born) {
    call = with_newborn(call, born);
    return follow(&call);
}

void follow_worker(Call call, kith_entity born) {
    call = with_newborn(call, born);
    tally.calls++;
    enqueue(&call);
}

void expect_answer(kith_status actual, kith_status expected) {
    expect_text(kith_status_name(actual), kith_status_name(hear_report(expected)));
    expect_nothing_more();
}

static bool has_chores(void) {
    for (size_t i = 0; i < MAX_LISTENERS; i++) {
        if (listeners[i].observer && listeners[i].has_chore) return true;
    }
    return false;
}

void make(Call call) {
    if (call.verb == DO_ENSURE && model_check(&call) == KITH_OK) {
        /* An observer could take the value away again, or would see it before it is written. */
        if (has_chores() || !is_plain_ensure(&call)) return;
        if (holds == 0 && has_listeners()) call.number = 0;
        /* A queued value starts from the base's of now, and not of its turn. */
        if (holds > 0 && !call.number && is_inheritable(call.id)) return;
    }
    /* An observer may see either value of another entity, and an object is one. */
    if (queued && is_a_set(&call) && model_check(&call) == KITH_OK && writes_in_place(&call) &&
        (chores_reach_others() || (call.verb == DO_SET_OBJECT && has_listeners())))
        return;
    call.first_born = model.end;
    NARRATE("%s%s", holds > 0 ? "    " : "", SPELL_CALL(&call));
    /* A listener's terms may hide the whole copy from it, and leave it only the mirrors. */
    if (clones(&call) && (holds > 0 || has_listeners())) watch_for_clones(true);
    const kith_status actual = play(&call);
    if (holds == 0) watch_for_clones(false);
    const kith_status expected = follow(&call);
    expect_text(kith_status_name(actual), kith_status_name(expected));
    expect_nothing_more();
    if (expected != KITH_OK) expect_eq(kith_last_error(world), expected);
}
