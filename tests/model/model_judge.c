#include "model/model.h"

#include "model/journal.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static Model before;

static kith_status first_of(kith_status a, kith_status b) {
    return a == KITH_OK || (b != KITH_OK && b < a) ? b : a;
}

/* An id that the call gives to an entity, with a value. */
static kith_status check_gift(const Call *call, kith_id id) {
    if (id == KITH_NULL || id == KITH_BAD_PAIR || has_wildcard_target(id)) return KITH_ERR_ARGUMENT;
    const kith_entity target = kith_id_target(id);
    if (target && !is_usable(target)) return KITH_ERR_DEAD;
    const kith_type_desc *type = traits(id);
    if (!type) return KITH_ERR_TYPE;
    if (call->entity_count > 0 && call->entities[0] == KITH_GLOBAL && cascades(id) &&
        call->verb != DO_EMIT) {
        return KITH_ERR_ARGUMENT;
    }
    const bool may_write_an_object = call->entity_count > 0;
    if (type->shared && !may_write_an_object) return KITH_ERR_TYPE;
    const bool copies = call->number != 0 && call->verb != DO_SET_MOVE && call->verb != DO_ENSURE;
    return copies && type->id == Unique_id ? KITH_ERR_TYPE : KITH_OK;
}

static kith_status check_id(const Call *call) {
    const kith_id id = call->id;
    if (gives_value(call) || call->verb == DO_EMIT) return check_gift(call, id);
    switch (call->verb) {
    case DO_SET_PARENT: return kith_id_target(id) ? check_gift(call, id) : KITH_OK;
    case DO_INSTANTIATE:
        return !kith_id_target(id) || is_usable(kith_id_target(id)) ? KITH_OK : KITH_ERR_DEAD;
    case DO_REMOVE:
    case DO_REMOVE_ALL:
        if (id == KITH_NULL || id == KITH_BAD_PAIR) return KITH_ERR_ARGUMENT;
        return traits(id) || kith_id_type(id) == KITH_ANY_TYPE ? KITH_OK : KITH_ERR_TYPE;
    case DO_SHARE:
    case DO_LINK: return is_usable(kith_id_target(id)) ? KITH_OK : KITH_ERR_DEAD;
    case DO_NEW_OBJECT: return traits(id) && traits(id)->shared ? KITH_OK : KITH_ERR_TYPE;
    case DO_SET_NAME:
        return call->name && (!*call->name || strchr(call->name, '/')) ? KITH_ERR_ARGUMENT
                                                                       : KITH_OK;
    default: return KITH_OK;
    }
}

static kith_status check_entity(const Call *call, kith_entity alias) {
    if (!is_usable(alias)) return KITH_ERR_DEAD;
    const bool spares_global =
        call->verb == DO_DESTROY || call->verb == DO_DESTROY_MANY || clones(call);
    return spares_global && alias == KITH_GLOBAL ? KITH_ERR_ARGUMENT : KITH_OK;
}

kith_status model_check(const Call *call) {
    if (call->verb == DO_DEFER) return KITH_OK;
    kith_status status = check_id(call);
    for (size_t i = 0; i < call->entity_count; i++) {
        status = first_of(status, check_entity(call, call->entities[i]));
    }
    for (const kith_id *id = call->spawned; *id; id++) {
        status = first_of(status, check_gift(call, *id));
    }
    return status;
}

static bool needs_an_object(kith_id id) {
    return traits(id)->shared || (kith_id_target(id) && is_object(kith_id_target(id)));
}

bool mistakes_a_kind(const Call *call) {
    for (const kith_id *id = call->spawned; *id; id++) {
        if (needs_an_object(*id)) return true;
    }
    const bool on_object = call->entity_count > 0 && is_object(call->entities[0]);
    switch (call->verb) {
    case DO_DESTROY:
    case DO_DESTROY_MANY:
    case DO_REPLACE_QUERY: return false;
    case DO_EMIT:
        return on_object || (kith_id_target(call->id) &&
                             is_object(kith_id_target(call->id)) != traits(call->id)->shared);
    case DO_SET_OBJECT:
    case DO_RELEASE: return !on_object;
    case DO_SHARE:
    case DO_LINK: return on_object || !is_object(kith_id_target(call->id));
    default: return on_object || (gives_value(call) && needs_an_object(call->id));
    }
}

static void foretell(Forecast *forecast, Happening event) {
    if ((forecast->count & (forecast->count - 1)) == 0) {
        Happening *room = realloc(forecast->events, (2 * forecast->count + 1) * sizeof event);
        expect(room != NULL);
        forecast->events = room;
    }
    forecast->events[forecast->count++] = event;
}

static void foretell_transitions(Forecast *forecast, kith_entity alias, Being *old) {
    Happening entry = {KITH_ON_ENTER, .entity = alias};
    Happening departure = {KITH_ON_EXIT, alias, .is_fatal = !being(alias)->alive};
    for (unsigned i = 0; i < MAX_LISTENERS; i++) {
        const kith_term *terms = listeners[i].filter.terms;
        if (!listeners[i].observer || !terms->id) continue;
        const bool matches = model_passes(terms, alias, being(alias));
        if (matches != model_passes(terms, alias, old))
            (matches ? &entry : &departure)->hearers |= 1U << i;
    }
    if (entry.hearers) foretell(forecast, entry);
    if (departure.hearers) foretell(forecast, departure);
}

/* The events are the difference between the entity as it was and as it is. */
static void foretell_entity(Forecast *forecast, const Call *call, kith_entity alias) {
    static Being unborn;
    Being *old = alias < before.end ? &before.beings[kith_entity_slot(alias)] : &unborn;
    const bool sets = call->verb == DO_SET || call->verb == DO_SET_MOVE || call->verb == DO_SET_ALL;
    for (const Fact *fact = old->facts; fact < old->facts + old->fact_count; fact++) {
        if (model_find(alias, fact->id)) continue;
        foretell(forecast,
                 (Happening){KITH_ON_REMOVE, alias, fact->id, .is_fatal = !being(alias)->alive});
    }
    for (size_t i = 0; i < being(alias)->fact_count; i++) {
        const Fact *fact = &being(alias)->facts[i];
        if (!fact_of(old, fact->id)) {
            foretell(forecast, (Happening){KITH_ON_ADD, alias, .id = fact->id});
        } else if (sets && fact->written == model.calls && traits(fact->id)->size > 0) {
            foretell(forecast, (Happening){KITH_ON_SET, alias, fact->id,
                                           .number = fact_of(old, fact->id)->number});
        }
    }
    foretell_transitions(forecast, alias, old);
}

Forecast model_foresee(const Call *call) {
    if (mistakes_a_kind(call)) return (Forecast){.verdict = KITH_ERR_TYPE};
    Forecast forecast = {0};
    if (call->verb == DO_ANNOUNCE && traits(call->id)->size > 0 &&
        model_find(call->entities[0], call->id)) {
        foretell(&forecast,
                 (Happening){KITH_ON_SET, call->entities[0], call->id, .number = call->number});
    }
    if (call->verb == DO_EMIT) {
        foretell(&forecast, (Happening){KITH_ON_EMIT, call->entities[0], call->id,
                                        .number = stored_number(call->id, call->number)});
    }
    model_copy(&before, &model);
    forecast.verdict = model_change(call);
    EACH_ALIAS(alias) {
        if (forecast.verdict == KITH_OK && !is_object(alias))
            foretell_entity(&forecast, call, alias);
    }
    model_copy(&model, &before);
    return forecast;
}

kith_status model_judge(const Call *call) {
    const kith_status fault = model_check(call);
    if (fault != KITH_OK) return fault;
    const Forecast forecast = model_foresee(call);
    free(forecast.events);
    return forecast.verdict;
}

static bool has_dead_target(kith_id id) {
    return names_an_entity(id) && !being(kith_id_target(id))->alive;
}

static bool adapt_spawn(Call *call) {
    kith_id *kept = call->spawned;
    for (const kith_id *id = call->spawned; *id; id++) {
        if (has_dead_target(*id) && cascades(*id)) return false;
        if (!has_dead_target(*id)) *kept++ = *id;
    }
    *kept = KITH_NULL;
    return true;
}

bool model_adapt(Call *call) {
    if (call->verb == DO_DEFER) return true;
    size_t living = 0;
    for (size_t i = 0; i < call->entity_count; i++) {
        if (being(call->entities[i])->alive) call->entities[living++] = call->entities[i];
    }
    if (call->entity_count > 0 && living == 0) return false;
    call->entity_count = living;
    if (call->verb == DO_REMOVE) return model_find(call->entities[0], call->id) != NULL;

    if (call->verb == DO_EMIT) return is_object(call->entities[0]) || !has_dead_target(call->id);
    if (call->verb == DO_INSTANTIATE) return !has_dead_target(call->id);

    const bool relates = gives_value(call) || call->verb == DO_SET_PARENT ||
                         call->verb == DO_SHARE || call->verb == DO_LINK;
    if (!relates || !has_dead_target(call->id)) return adapt_spawn(call);
    /* An object is refused the pair, and does not die of it. */
    const bool on_object = living > 0 && is_object(call->entities[0]);
    if (!on_object) call->verb = works_on_matches(call) ? DO_DESTROY_ALL : DO_DESTROY;
    return cascades(call->id);
}
