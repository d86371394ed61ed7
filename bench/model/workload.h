/* A workload: one job, written once against model/layout.h, that yields one figure. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "model/layout.h"

#define USUAL_ENTITIES 100000
#define NO_ENTITIES SIZE_MAX

/* What the user chose. */
typedef struct settings {
    size_t entities; /* 0 leaves it to each workload */
    size_t rounds;
    bool full_rounds; /* even for a baseline that is far behind */
    uint64_t seed;
    size_t payloads, payload_size; /* what an entity carries in the crossover sweep */
} settings;

/* One measurement to take. */
typedef struct trial {
    const layout *contestant;
    settings chosen; /* with `entities` resolved */
    size_t variant;
} trial;

typedef struct outcome {
    double figure;     /* in the workload's unit; less is better */
    double resident;   /* the bytes that the layout held at the end */
    double pause_ns;   /* of a cliff: the collector's longest step once it is torn down */
    uint64_t checksum; /* of what the work did; the same for every layout */
} outcome;

typedef enum unit { NANOSECONDS, BYTES, ALLOCATIONS, INSTRUCTIONS, TIMES } unit;

static inline const char *unit_name(unit measured_in) {
    static const char *const names[] = {"ns", "bytes", "allocations", "instructions", "times"};
    return names[measured_in];
}

typedef struct workload {
    const char *name;
    const char *summary; /* what the figure is of */
    outcome (*run)(const trial *task);
    bool (*runs_on)(const layout *contestant); /* NULL: on all */
    unit measured_in; /* any that is timed by a scene's clock may be run for INSTRUCTIONS too */
    bool tenfold;     /* it has ten times the entities that it would otherwise */
    bool cliff;       /* it is too large for the usual run */
    size_t entities;  /* 0: USUAL_ENTITIES. NO_ENTITIES: none, whatever the user chose */
    size_t variant;   /* tells apart the workloads that share a function */
    const char *same_result_as; /* the name of a workload whose checksum this one must have */
} workload;

static inline bool applies_to(const workload *job, const layout *contestant) {
    return !job->runs_on || job->runs_on(contestant);
}

#endif
