/* The lineup that takes some readings, and nothing else. */
#ifndef BENCH_AGENDA_H
#define BENCH_AGENDA_H

#include "run/contest.h"
#include "run/targets.h"

/* Its lineup points into it, so it cannot be copied. */
typedef struct agenda {
    lineup entries;
    workload jobs[MAX_WORKLOADS]; /* one for each workload and kind of reading */
} agenda;

/* Starts with these layouts, and no work for them. */
void agenda_open(agenda *plan, const lineup *available);

/* Whether it has the reading's layout. */
bool agenda_can_take(const agenda *plan, reading wanted);
/* Only for a reading that it can take. */
void agenda_add(agenda *plan, reading wanted);

/* From a contest of the agenda's lineup; NAN if it was not taken. */
double agenda_figure(const agenda *plan, const contest *results, reading wanted);

/* The workload as it has to run for the reading. */
workload workload_for(reading wanted);

#endif
