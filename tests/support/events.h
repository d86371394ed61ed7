/* Observers, and a log of what they were told. A test must claim each event; one that is left
 * over fails it. */
#ifndef KITH_TESTS_EVENTS_H
#define KITH_TESTS_EVENTS_H

#include "support/expect.h"

#include <kith/kith.h>

enum { ALL_EVENTS = KITH_ON_ADD | KITH_ON_SET | KITH_ON_REMOVE };

/* Every id but the built-in ones. */
#define ANY_ID KITH_PAIR(KITH_ANY_TYPE, KITH_ANY)

typedef struct Event {
    kith_entity entity;
    kith_id id;
    kith_event kind;
    int32_t number; /* of the event's value if it has one, or else of the entity's */
} Event;

#define ADDED(entity, id, number) ((Event){entity, id, KITH_ON_ADD, number})
#define OVERWRITTEN(entity, id, number) ((Event){entity, id, KITH_ON_SET, number})
#define REMOVED(entity, id, number) ((Event){entity, id, KITH_ON_REMOVE, number})
#define EMITTED(entity, id, number) ((Event){entity, id, KITH_ON_EMIT, number})
#define ENTERED(entity) ((Event){entity, KITH_NULL, KITH_ON_ENTER, 0})
#define EXITED(entity) ((Event){entity, KITH_NULL, KITH_ON_EXIT, 0})

/* For a descriptor: `OBSERVER(OBSERVER_TERMS(KITH_HAS(Health), KITH_NOT(Frozen)), ...)`. */
#define OBSERVER_TERMS(...) \
    .terms = (const kith_term[]){__VA_ARGS__}, \
    .term_count = sizeof((const kith_term[]){__VA_ARGS__}) / sizeof(kith_term)

/* Makes an observer that logs who begins and stops matching these terms. */
#define WATCH_MATCHES(...) \
    OBSERVER(.events = KITH_ON_ENTER | KITH_ON_EXIT, .fn = log_event, OBSERVER_TERMS(__VA_ARGS__))

/* Makes an observer, which the world frees: `OBSERVER(.id = Health_id, .events = ..., .fn = f)`. */
#define OBSERVER(...) observer_from(&(kith_observer_desc){__VA_ARGS__})

#define EVENTS(...) \
    (const Event[]){__VA_ARGS__}, sizeof((const Event[]){__VA_ARGS__}) / sizeof(Event)

/* Claims the whole log, which holds these events in this order. */
#define expect_events(...) (claim_in_order_at(HERE, EVENTS(__VA_ARGS__)), expect_no_events())
/* The same, in any order. */
#define expect_event_set(...) (claim_first(__VA_ARGS__), expect_no_events())
/* Claims only the oldest events, which are these in any order. */
#define claim_first(...) claim_in_any_order_at(HERE, EVENTS(__VA_ARGS__))

#define expect_no_events() expect_no_events_at(HERE)

kith_observer *observer_from(const kith_observer_desc *desc);

/* Makes an observer that logs every event of an id or a wildcard. */
kith_observer *watch(kith_id id);

/* What a reaction is told: an observer's function without the arguments that few need. */
typedef void Reaction(kith_entity entity);

/* Makes an observer that calls `reaction`. */
kith_observer *react(kith_event event, kith_id id, Reaction *reaction);

void log_event(kith_world *from, kith_event kind, kith_entity entity, kith_id id, void *ctx);

/* Claims the whole log unread, and returns its length. */
size_t skip_events(void);

void claim_in_order_at(const char *place, const Event *expected, size_t count);
void claim_in_any_order_at(const char *place, const Event *expected, size_t count);
void expect_no_events_at(const char *place);

#endif
