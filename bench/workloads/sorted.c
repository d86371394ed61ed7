/* Entities that are visited by rising distance, as a renderer would, while some distances change.
 */
#include "support/memory.h"
#include "workloads/shared/living.h"

#include <stdlib.h>

typedef struct sorting {
    query matches;
    size_t changes;   /* in each frame, to the first of scene::entities */
    float *distances; /* their new values */
} sorting;

/* A new distance is unrelated to the old one, so its entity moves far in the order. */
static void plan_changes(scene *stage, void *context) {
    sorting *job = context;
    shuffle(&stage->random, stage->entities, stage->group.count, job->changes);
    for (size_t i = 0; i < job->changes; i++) job->distances[i] = random_float(&stage->random);
}

static void change_and_draw(scene *stage, void *context) {
    const query_ops *ops = stage->ops->queries;
    const sorting *job = context;
    ops->write_distances(stage->world, stage->entities, job->distances, job->changes);
    const drawing seen = ops->run_sorted(stage->world, &job->matches);
    scene_record(stage, seen.order);
    scene_record(stage, seen.pairs);
}

static outcome sorted(const trial *task) {
    scene stage = scene_populated(
        task, (scene_plan){.steady = TYPES(DISTANCE, POSITION), .options.described = true});
    sorting job = {.matches = stage.ops->queries->open_sorted(stage.world),
                   .changes = (stage.group.count + 99) / 100};
    job.distances = allocate_zeroed(job.changes, sizeof(float));
    const frame_plan frames = {.prepare = plan_changes, .run = change_and_draw, .context = &job};
    const double figure = time_living_entities(&stage, frames);
    free(job.distances);
    return scene_close(&stage, figure);
}

const workload sorted_workloads[] = {
    {.name = "sorted",
     .summary = "an entity's share of changing 1% of the keys, and visiting all in their order",
     .run = sorted,
     .runs_on = can_sort},
    {0},
};
