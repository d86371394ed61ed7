/* Calls on a type that has an observer, which only counts its events or adds up their values. */
#include "model/calls.h"
#include "workloads/shared/living.h"

typedef struct watch {
    event_counts seen;
    bool observing;
    bool destroyed; /* the scene's entities are dead */
} watch;

static change new_value(const scene *stage) {
    return (change){OBSERVED, stage->spare};
}

static void set_all(scene *stage, void *context) {
    (void)context;
    stage->ops->calls->set(stage->world, stage->entities, stage->group.count, new_value(stage));
}

static void add_and_remove_all(scene *stage, void *context) {
    (void)context;
    stage->ops->add(stage->world, stage->entities, stage->group.count, new_value(stage));
    stage->ops->remove(stage->world, stage->entities, stage->group.count, new_value(stage));
}

static void destroy_all(scene *stage, void *context) {
    watch *job = context;
    stage->ops->destroy(stage->world, stage->entities, stage->group.count);
    job->destroyed = true;
}

/* The observer comes once the world lives, as layouts differ in the events of setting it up. */
static void line_up(scene *stage, void *context) {
    watch *job = context;
    if (!job->observing) stage->ops->calls->observe(stage->world, &job->seen);
    job->observing = true;
    if (job->destroyed) stage->ops->spawn(stage->world, &stage->group, stage->entities);
    job->destroyed = false;
    scene_shuffle(stage);
}

static outcome time_observed(const trial *task, scene_plan plan, frame_fn *run) {
    scene stage = scene_populated(task, plan);
    watch job = {0};
    scene_digest(&stage, POSITION);
    const double figure =
        time_living_entities(&stage, (frame_plan){.prepare = line_up, .run = run, .context = &job});
    scene_record(&stage, job.seen.added);
    scene_record(&stage, job.seen.overwritten);
    scene_record(&stage, job.seen.removed);
    scene_digest(&stage, OBSERVED);
    return scene_close(&stage, figure);
}

#define OBSERVED_BODY with_types(BODY, OBSERVED, 1)

static outcome observed_set(const trial *task) {
    return time_observed(task, (scene_plan){.steady = OBSERVED_BODY}, set_all);
}

static outcome observed_add_remove(const trial *task) {
    return time_observed(task, (scene_plan){.steady = BODY, .changing = TYPES(OBSERVED)},
                         add_and_remove_all);
}

static outcome observed_destroy(const trial *task) {
    return time_observed(task, (scene_plan){.steady = OBSERVED_BODY}, destroy_all);
}

static void emit_to_all(scene *stage, void *context) {
    (void)context;
    stage->ops->calls->emit(stage->world, stage->entities, stage->group.count, stage->spare);
}

static void change_order(scene *stage, void *context) {
    (void)context;
    scene_shuffle(stage);
}

static outcome observed_emit(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = OBSERVED_BODY});
    event_counts seen = {0};
    stage.ops->calls->listen(stage.world, &seen);
    const double figure =
        time_living_entities(&stage, (frame_plan){.prepare = change_order, .run = emit_to_all});
    scene_record(&stage, seen.emitted);
    return scene_close(&stage, figure);
}

#define WATCHED(body) .run = (body), .runs_on = has_calls, .entities = CACHED_ENTITIES

const workload observed_workloads[] = {
    {.name = "observed-set",
     .summary = "overwrite a component that has an observer",
     WATCHED(observed_set)},
    {.name = "observed-add-remove",
     .summary = "add and remove a component that has an observer",
     WATCHED(observed_add_remove)},
    {.name = "observed-destroy",
     .summary = "destroy an entity with a component that has an observer",
     WATCHED(observed_destroy)},
    {.name = "observed-emit",
     .summary = "emit an event with a value to one observer",
     .run = observed_emit,
     .runs_on = can_emit,
     .entities = CACHED_ENTITIES},
    {0},
};
