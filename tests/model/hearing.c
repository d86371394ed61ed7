#include "model/journal.h"
#include "model/narrate.h"
#include "model/player.h"
#include "model/referee.h"
#include "support/support.h"

#include <stdlib.h>

static _Noreturn void fail_entry(const Entry *entry, const char *expected) {
    if (!entry) fail_at(HERE, "expected %s, but nothing came", expected);
    if (!entry->listener) {
        fail_at(HERE, "expected %s, but %s was reported", expected,
                kith_status_name(entry->status));
    }
    fail_at(HERE, "expected %s, but o%d heard event %d of %s on %s", expected,
            (int)(entry->listener - listeners), (int)entry->kind, SPELL(alias_of(entry->id)),
            SPELL(alias_of(entry->entity)));
}

kith_status hear_report(kith_status status) {
    if (status == KITH_OK) return status;
    const Entry *entry = read_entry();
    if (!entry || entry->listener || entry->did_chore || entry->status != status) {
        fail_entry(entry, kith_status_name(status));
    }
    tally.refusals++;
    return status;
}

void expect_nothing_more(void) {
    const Entry *entry = read_entry();
    if (entry) fail_entry(entry, "nothing more");
}

/* A bit for each listener that should hear of it. */
static unsigned audience_of(const Happening *event) {
    unsigned audience = 0;
    for (unsigned i = 0; i < MAX_LISTENERS; i++) {
        const Listener *listener = &listeners[i];
        if (!listener->observer || !(listener->events & event->kind)) continue;
        const kith_term *terms = listener->filter.terms;
        if (event->hearers
                ? event->hearers >> i & 1
                : covers(listener->id, event->id) &&
                      (!terms->id || model_passes(terms, event->entity, being(event->entity))))
            audience |= 1U << i;
    }
    return audience;
}

static void expect_no_elder_waits(const Listener *listener, unsigned waiting) {
    for (unsigned i = 0; i < MAX_LISTENERS; i++) {
        if (waiting >> i & 1) expect(listeners[i].seniority > listener->seniority);
    }
}

static void expect_no_descendant_waits(const Forecast *forecast, const unsigned *waiting,
                                       kith_entity parent) {
    for (size_t i = 0; i < forecast->count; i++) {
        const Happening *event = &forecast->events[i];
        if (!waiting[i] || event->entity == parent) continue;
        if (!model_reaches(event->entity, ChildOf_id, parent)) continue;
        fail_at(HERE, "%s was mourned before its descendant %s", SPELL(parent),
                SPELL(event->entity));
    }
}

/* An entity exits before it loses anything, and enters after it has gained everything. */
static void expect_none_waits(const Forecast *forecast, const unsigned *waiting, kith_event kind,
                              kith_entity entity) {
    for (size_t i = 0; i < forecast->count; i++) {
        expect(!waiting[i] || forecast->events[i].kind != kind ||
               forecast->events[i].entity != entity);
    }
}

/* Finds the entry among the events that wait, and strikes it off. */
static const Happening *strike(const Entry *entry, const Forecast *forecast, unsigned *waiting) {
    if (!entry || !entry->listener) return NULL;
    const unsigned bit = 1U << (entry->listener - listeners);
    const kith_entity entity = alias_of(entry->entity);
    const kith_id id = alias_of(entry->id);
    for (size_t i = 0; i < forecast->count; i++) {
        const Happening *event = &forecast->events[i];
        if (!(waiting[i] & bit) || event->kind != entry->kind) continue;
        if (event->entity != entity || event->id != id) continue;
        waiting[i] &= ~bit;
        expect_no_elder_waits(entry->listener, waiting[i]);
        if (event->is_fatal) expect_no_descendant_waits(forecast, waiting, entity);
        if (event->kind == KITH_ON_REMOVE)
            expect_none_waits(forecast, waiting, KITH_ON_EXIT, entity);
        if (event->kind == KITH_ON_ENTER) expect_none_waits(forecast, waiting, KITH_ON_ADD, entity);
        return event;
    }
    return NULL;
}

static void follow_entry(const Entry *entry, const Happening *event) {
    NARRATE("        o%d heard event %d of %s on %s%s", (int)(entry->listener - listeners),
            (int)event->kind, SPELL(event->id), SPELL(event->entity),
            entry->did_chore ? ", and acted" : "");
    if (event->kind & ALL_EVENTS)
        expect_eq(entry->number, model_number(model_find(event->entity, event->id)));
    const bool has_value = event->kind == KITH_ON_EMIT
                               ? traits(event->id)->size > 0
                               : event->kind == KITH_ON_SET && entry->listener->old_value;
    expect_eq(entry->event_number, has_value ? event->number : ABSENT);
    tally.events++;
    tally.event_order = mix(mix(tally.event_order, event->entity), event->id);
    if (!entry->did_chore) return;
    expect_eq(entry->status, submit(chore_for(entry->listener->chore, event->entity), entry->born));
}

void hear_events(const Forecast *forecast, unsigned kinds) {
    unsigned *waiting = calloc(forecast->count + 1, sizeof *waiting);
    expect(waiting != NULL);
    for (size_t i = 0; i < forecast->count; i++) {
        if (forecast->events[i].kind & kinds) waiting[i] = audience_of(&forecast->events[i]);
    }
    for (size_t i = 0; i < forecast->count; i++) {
        while (waiting[i]) {
            const Entry *entry = read_entry();
            const Happening *event = strike(entry, forecast, waiting);
            if (!event) {
                const Happening *due = &forecast->events[i];
                NARRATE("        due: event %d of %s on %s", (int)due->kind, SPELL(due->id),
                        SPELL(due->entity));
                fail_entry(entry, "another event");
            }
            follow_entry(entry, event);
        }
    }
    free(waiting);
}

void hear_deferred(Call chore) {
    const Entry *entry = read_entry();
    if (!entry || entry->listener || !entry->did_chore) fail_entry(entry, "a deferred function");
    expect_eq(entry->status, submit(chore, entry->born));
}

void hear_reset(void) {
    unsigned waiting = 0;
    for (unsigned i = 0; i < MAX_LISTENERS; i++) {
        if (listeners[i].observer && (listeners[i].events & KITH_ON_RESET)) waiting |= 1U << i;
    }
    while (waiting) {
        const Entry *entry = read_entry();
        if (!entry || !entry->listener || entry->kind != KITH_ON_RESET)
            fail_entry(entry, "a reset");
        const unsigned bit = 1U << (entry->listener - listeners);
        expect((waiting & bit) && !entry->entity && !entry->id);
        waiting &= ~bit;
        expect_no_elder_waits(entry->listener, waiting);
    }
}
