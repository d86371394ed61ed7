/* Each entity gains several types, by a call for each, and then loses them the same way. The
 * variant is the number of types. */
#include "model/calls.h"
#include "workloads/shared/living.h"

enum { FRAMES = 6 };

typedef struct routine {
    type_id first_type;
    bool queued;
    size_t passes; /* in a frame */
} routine;

static void gain(scene *stage, const routine *job) {
    const call_ops *calls = stage->ops->calls;
    const handle_list all = {stage->entities, stage->group.count};
    const void *value = job->first_type == FIRST_TAG ? NULL : stage->spare;
    if (job->queued) calls->begin_queue(stage->world);
    calls->add_types(stage->world, all, &stage->plan.changing, value);
    if (job->queued) calls->apply_queue(stage->world);
}

static void lose(scene *stage, const routine *job) {
    const call_ops *calls = stage->ops->calls;
    const handle_list all = {stage->entities, stage->group.count};
    if (job->queued) calls->begin_queue(stage->world);
    calls->remove_types(stage->world, all, &stage->plan.changing);
    if (job->queued) calls->apply_queue(stage->world);
}

static void gain_and_lose(scene *stage, void *context) {
    const routine *job = context;
    for (size_t pass = 0; pass < job->passes; pass++) {
        gain(stage, job);
        lose(stage, job);
    }
}

static void digest_changing(scene *stage) {
    for (size_t i = 0; i < stage->plan.changing.count; i++)
        scene_digest(stage, stage->plan.changing.ids[i]);
}

static outcome time_routine(const trial *task, routine job) {
    const type_list types = with_types((type_list){0}, job.first_type, task->variant);
    scene stage = scene_populated(task, (scene_plan){.steady = BODY, .changing = types});
    scene_shuffle(&stage);
    const double each = time_living_entities(
        &stage, (frame_plan){.frames = FRAMES, .run = gain_and_lose, .context = &job});
    digest_changing(&stage);
    gain(&stage, &job);
    digest_changing(&stage);
    return scene_close(&stage, each / (double)(job.passes * types.count));
}

/* A frame has the same number of calls, however many tags there are. */
static outcome immediate_tags(const trial *task) {
    return time_routine(task,
                        (routine){.first_type = FIRST_TAG, .passes = MAX_TAGS / task->variant});
}

static outcome queued_tags(const trial *task) {
    return time_routine(task, (routine){.first_type = FIRST_TAG, .queued = true, .passes = 1});
}

static outcome queued_values(const trial *task) {
    return time_routine(task, (routine){.first_type = FIRST_PAYLOAD, .queued = true, .passes = 1});
}

#define TAGS(count) \
    .name = "tags-" #count, .summary = "add and remove a tag, of " #count " on each entity", \
    .run = immediate_tags, .runs_on = has_calls, .entities = CACHED_ENTITIES, .variant = (count)
#define QUEUED(body) .run = (body), .runs_on = has_queue, .entities = CACHED_ENTITIES, .variant = 16

const workload several_types_workloads[] = {
    {TAGS(1)},
    {TAGS(16)},
    {TAGS(32)},
    {.name = "queued-tags",
     .summary = "queue and apply an add and a remove, of 16 tags on each entity",
     QUEUED(queued_tags)},
    {.name = "queued-values",
     .summary = "queue and apply an add and a remove, of 16 components on each entity",
     QUEUED(queued_values)},
    {0},
};
