/* What kith promises, as figures of the workloads, and how a run is judged against that. */
#ifndef BENCH_TARGETS_H
#define BENCH_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum reading_kind {
    AS_REPORTED,    /* the workload's own figure */
    COUNTED,        /* its instructions, with the usual number of entities */
    COUNTED_TENFOLD /* the same, with ten times as many */
} reading_kind;

/* One figure of a run. */
typedef struct reading {
    const char *workload, *layout;
    reading_kind kind;
} reading;

/* `subject` is at most `limit` times `yardstick`; or, without that, `limit` in its own unit. */
typedef struct target {
    reading subject;
    double limit;
    reading yardstick;
} target;

extern const target targets[];
extern const size_t target_count;

static inline bool is_ratio(const target *goal) {
    return goal->yardstick.workload != NULL;
}

typedef enum verdict { MET, MISSED, NOT_RUN, VERDICTS } verdict;

/* A figure that was not taken is NAN. */
verdict judge(const target *goal, double subject, double yardstick);

#endif
