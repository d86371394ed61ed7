#include "workloads/shared/living.h"

#include "support/fail.h"
#include "support/memory.h"

#include <stdlib.h>

static void set_two_aside(scene *stage, void *values) {
    type_list types = stage->plan.steady;
    for (size_t i = 0; i < stage->plan.changing.count; i++)
        types = with_types(types, stage->plan.changing.ids[i], 1);
    handle two[2];
    const cohort group = scene_cohort(stage, types, COUNT_OF(two), values);
    stage->ops->spawn(stage->world, &group, two);
    stage->ops->queries->set_aside(stage->world, two[0], two[1]);
}

static size_t usual_frames(size_t entities) {
    enum { MOST = 90 };
    const size_t frames = 3 * passes_over(entities);
    return frames < MOST ? frames : MOST;
}

double time_living_frames(scene *stage, frame_plan plan) {
    const layout *ops = stage->ops;
    const size_t frames = plan.frames ? plan.frames : usual_frames(stage->group.count);
    void *values = random_values(&stage->random, 2, sizeof(matrix) + stage->payload_size);
    const cohort sparks = scene_cohort(stage, TYPES(SPARK), 1, values);
    handle spark = 0;
    set_two_aside(stage, values);
    ops->declare(stage->world, SPARK, type_size(SPARK, 0), false);
    ops->queries->observe_sparks(stage->world, &stage->sparks_seen);
    ops->spawn(stage->world, &sparks, &spark);

    for (size_t frame = 0; frame <= frames; frame++) {
        if (plan.prepare) plan.prepare(stage, plan.context);
        scene_start_clock(stage);
        if (!plan.still) {
            const handle last = spark;
            ops->spawn(stage->world, &sparks, &spark);
            ops->destroy(stage->world, &last, 1);
        }
        plan.run(stage, plan.context);
        scene_stop_clock(stage);
        if (frame == 0) stage->elapsed_ns = 0;
    }

    const size_t spawned = plan.still ? 1 : frames + 2;
    if (stage->sparks_seen != spawned)
        fail("the observer saw %zu of %zu sparks", stage->sparks_seen, spawned);
    free(values);
    return stage->elapsed_ns / (double)frames;
}
