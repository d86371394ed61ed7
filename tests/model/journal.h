/* Random observers, and all that the world tells them and its error handler, in order.
 *
 * The rules leave the order of one call's events open, and with it the order of what observers
 * queue. So the world goes first, and the model then reads here which order it chose. */
#ifndef KITH_TESTS_JOURNAL_H
#define KITH_TESTS_JOURNAL_H

#include "model/script.h"

enum { MAX_LISTENERS = 4 };

/* An observer, in aliases. */
typedef struct Listener {
    kith_observer *observer; /* NULL if there is none */
    size_t seniority;        /* the lower one runs first */
    kith_id id;
    kith_query_desc filter; /* only its terms */
    unsigned events;
    bool old_value;
    bool has_chore; /* which it does to the entity that it hears of */
    Call chore;
} Listener;

/* A report, an event or the run of a deferred function, in handles. */
typedef struct Entry {
    const Listener *listener; /* NULL but for an event */
    kith_entity entity;
    kith_id id;
    kith_entity born; /* of the chore */
    kith_event kind;
    int32_t number;
    int32_t event_number; /* of kith_event_value(), or ABSENT */
    kith_status status;   /* of the report, or of the chore */
    bool did_chore;
} Entry;

extern Listener listeners[MAX_LISTENERS];

void journal_start(void);
kith_error_fn journal_report;

/* For kith_defer_call(), with a realised chore. */
void run_deferred(kith_world *view, void *chore);

/* Bounds the chores until the next call of this, so that observers that feed each other end. */
void allow_chores(size_t count);

/* Makes, replaces or frees one observer. */
void change_listeners(void);
void free_listeners(void);
bool has_listeners(void);

/* Whether a chore can change another entity than the one that it is done to. The queue cannot
 * foresee that, so a later set of a present value may come before it or after, and none is made. */
bool chores_reach_others(void);

/* While it is on, a clone is studied before the call after it takes effect. */
void watch_for_clones(bool on);

/* The oldest entry that is unread, or NULL. */
const Entry *read_entry(void);

#endif
