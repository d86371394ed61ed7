/* Makes calls in the world and in the model, which has a queue here, and holds each status, report
 * and event of the one against the other. The world reports to journal_report(). */
#ifndef KITH_TESTS_REFEREE_H
#define KITH_TESTS_REFEREE_H

#include "model/model.h"

typedef struct Tally {
    uint64_t calls, refusals, events;
    uint64_t event_order; /* a digest */
} Tally;

extern Tally tally;

/* referee.c */

void referee_start(void);

/* Its verdict and the aliases of its newborns are worked out here. */
void make(Call call);

/* For a call that a work item has made, and so queued. */
void follow_worker(Call call, kith_entity born);

/* The model's side of what holds the queue. The last release gives the queue's first failure. */
void hold_queue(void);
kith_status release_queue(void);
bool queue_is_held(void);

/* The world gave `actual`; it should have given `expected`, and reported it unless that is OK. */
void expect_answer(kith_status actual, kith_status expected);

/* The model's side of an observer's call; it returns what the world should have. */
kith_status submit(Call call, kith_entity born);

/* hearing.c */

/* Reads from the journal the forecast's events of these kinds, which are in any order that the
 * rules allow, and submits what the observers did. */
void hear_events(const Forecast *forecast, unsigned kinds);

/* Reads the run of a deferred function, and submits its chore. */
void hear_deferred(Call chore);

/* Reads the events of a restore or a load that has succeeded. */
void hear_reset(void);

/* Reads a report from the journal, unless `status` is KITH_OK, and returns `status`. */
kith_status hear_report(kith_status status);

void expect_nothing_more(void);

#endif
