/* Layouts against each other: rounds in which they take turns at every workload. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "model/workload.h"

enum { MAX_LAYOUTS = 32, MAX_WORKLOADS = 256 };

typedef struct lineup {
    const layout *layouts[MAX_LAYOUTS];
    const workload *workloads[MAX_WORKLOADS];
    size_t layout_count, workload_count;
    bool excused[MAX_WORKLOADS][MAX_LAYOUTS]; /* that layout skips that workload */
} lineup;

typedef enum standing { NOT_APPLICABLE, MEASURED, DISAGREES, FAILED } standing;

/* How one layout did at one workload. Its numbers are NAN where there is nothing to tell. */
typedef struct score {
    standing status;
    size_t rounds;
    outcome best;
    double worst_figure;
} score;

typedef struct contest {
    const lineup *entries;
    settings chosen;
    score *scores;
    bool sound; /* nothing failed, and all checksums agree */
} contest;

/* Runs it all. What goes wrong is told on stderr, and the rest still runs. */
contest contest_run(const lineup *entries, settings chosen);
void contest_free(contest *results);

/* By their places in the lineup. */
score *contest_score(const contest *results, size_t job, size_t contestant);

/* The best figure of REFERENCE_LAYOUT so far; NAN if it has none. */
double reference_figure(const contest *results, size_t job);

/* The number of entities that a workload runs with. */
size_t entities_of(const workload *job, const settings *chosen);

trial trial_of(const workload *job, const layout *contestant, settings chosen);

/* How far the worst round was above the best, in percent; NAN with fewer than two. */
double spread_percent(const score *result);

#endif
