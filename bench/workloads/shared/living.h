/* A scene that looks like a running game, so that no shortcut for a quiet world decides a figure.
 * It has a prefab and a disabled entity with all of the scene's types, and an observer of SPARK. In
 * each frame a spark is spawned, and the one before it is destroyed. */
#ifndef BENCH_LIVING_H
#define BENCH_LIVING_H

#include "model/queries.h"
#include "workloads/shared/scene.h"

typedef void frame_fn(scene *stage, void *context);

typedef struct frame_plan {
    size_t frames;     /* 0: enough to time a pass over the scene's entities */
    bool still;        /* no sparks */
    frame_fn *prepare; /* optional: makes a frame's random choices, off the clock */
    frame_fn *run;
    void *context;
} frame_plan;

/* Brings a populated scene to life, and runs one untimed frame and then the timed ones. Returns
 * the mean time of a frame, sparks included. Call it once, and then only digest and close. */
double time_living_frames(scene *stage, frame_plan plan);

/* The same, for each of the scene's entities. */
static inline double time_living_entities(scene *stage, frame_plan plan) {
    return time_living_frames(stage, plan) / (double)stage->group.count;
}

#endif
