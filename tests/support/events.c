#include "support/events.h"

#include "support/components.h"
#include "support/fixture.h"

#include <stdio.h>

enum { MAX_LOGGED = 4096 };

static Event events[MAX_LOGGED];
static size_t logged, claimed;

kith_observer *observer_from(const kith_observer_desc *desc) {
    kith_observer *observer = kith_observer_new(world, desc);
    expect_ok(failure_if(observer == NULL));
    return observer;
}

void log_event(kith_world *from, kith_event kind, kith_entity entity, kith_id id, void *ctx) {
    (void)ctx;
    expect(from == world && kith_alive(world, entity));
    expect(logged < MAX_LOGGED);
    const void *value = kith_event_value(from);
    const int32_t stored = kind & ALL_EVENTS ? number_of(entity, id) : 0;
    events[logged++] = (Event){entity, id, kind, value ? number_in(value, id) : stored};
}

kith_observer *watch(kith_id id) {
    return OBSERVER(.id = id, .events = ALL_EVENTS, .fn = log_event);
}

static void call_reaction(kith_world *from, kith_event kind, kith_entity entity, kith_id id,
                          void *ctx) {
    (void)from, (void)kind, (void)id;
    Reaction **reaction = ctx;
    (*reaction)(entity);
}

kith_observer *react(kith_event event, kith_id id, Reaction *reaction) {
    Reaction **held = scratch(1, sizeof *held);
    *held = reaction;
    return OBSERVER(.id = id, .events = event, .fn = call_reaction, .ctx = held);
}

size_t skip_events(void) {
    const size_t count = logged - claimed;
    logged = claimed = 0;
    return count;
}

typedef struct Description {
    char text[128];
} Description;

/* It does not ask the world for names, for that may be gone. */
static Description describe(Event event) {
    static const char *const verbs[] = {
        [KITH_ON_ADD] = "gains",    [KITH_ON_SET] = "overwrites", [KITH_ON_REMOVE] = "loses",
        [KITH_ON_EMIT] = "is sent", [KITH_ON_ENTER] = "enters",   [KITH_ON_EXIT] = "exits"};
    Description description;
    (void)snprintf(description.text, sizeof description.text, "%s %s (type %d, %s) = %d",
                   LABEL(event.entity), verbs[event.kind], (int)(event.id >> 48),
                   LABEL(kith_id_target(event.id)), (int)event.number);
    return description;
}

static bool is_same(Event a, Event b) {
    return a.kind == b.kind && a.entity == b.entity && a.id == b.id && a.number == b.number;
}

/* Claims an event that must be among the oldest `reach`. */
static void claim(const char *place, Event expected, size_t reach) {
    for (size_t i = claimed; i < logged && i < claimed + reach; i++) {
        if (!is_same(events[i], expected)) continue;
        events[i] = events[claimed++];
        return;
    }
    fail_at(place, "expected \"%s\", but next is \"%s\"", describe(expected).text,
            claimed < logged ? describe(events[claimed]).text : "nothing");
}

void claim_in_order_at(const char *place, const Event *expected, size_t count) {
    for (size_t i = 0; i < count; i++) claim(place, expected[i], 1);
}

void claim_in_any_order_at(const char *place, const Event *expected, size_t count) {
    for (size_t i = 0; i < count; i++) claim(place, expected[i], count - i);
}

void expect_no_events_at(const char *place) {
    if (claimed < logged) fail_at(place, "unexpected event: %s", describe(events[claimed]).text);
    skip_events();
}
