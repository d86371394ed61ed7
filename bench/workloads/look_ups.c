/* Look-ups of BOOST by handle, in random order, among entities that stay in the cache. The variant
 * is how many in two have it. */
#include "model/calls.h"
#include "workloads/shared/living.h"

/* A pass is too short to hide the clock and the frame's spark. */
enum { PASSES = 32, FRAMES = 20 };

enum { NONE, HALF, ALL };

typedef struct search {
    look_up_fn *look_up;
} search;

static void look_up_all(scene *stage, void *context) {
    const search *job = context;
    for (size_t pass = 0; pass < PASSES; pass++)
        stage->checksum += job->look_up(stage->world, stage->entities, stage->group.count, BOOST);
}

static outcome time_look_ups(const trial *task, look_up_fn *look_up) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY, .changing = TYPES(BOOST)});
    scene_shuffle(&stage);
    for (size_t i = 0; ALL * i < task->variant * stage.group.count; i++) {
        const boost value = {.x = random_float(&stage.random)};
        stage.ops->add(stage.world, &stage.entities[i], 1, (change){BOOST, &value});
    }
    scene_shuffle(&stage);
    const double each = time_living_entities(
        &stage, (frame_plan){.frames = FRAMES, .run = look_up_all, .context = &(search){look_up}});
    return scene_close(&stage, each / PASSES);
}

static outcome has(const trial *task) {
    return time_look_ups(task, task->contestant->calls->has);
}

static outcome get_held(const trial *task) {
    return time_look_ups(task, task->contestant->calls->get_held);
}

static outcome has_held(const trial *task) {
    return time_look_ups(task, task->contestant->calls->has_held);
}

#define LOOK_UP(body, where, holders) \
    .run = (body), .runs_on = (where), .entities = CACHED_ENTITIES, .variant = (holders)

const workload look_ups_workloads[] = {
    {.name = "has-present",
     .summary = "ask for a component that the entity has",
     LOOK_UP(has, has_calls, ALL)},
    {.name = "has-absent",
     .summary = "ask for a component that the entity lacks",
     LOOK_UP(has, has_calls, NONE)},
    {.name = "get-held",
     .summary = "read a component, by the quickest way for many look-ups of one type",
     LOOK_UP(get_held, can_hold_types, ALL)},
    {.name = "has-held",
     .summary = "ask the same way for a component that half of the entities have",
     LOOK_UP(has_held, can_hold_types, HALF)},
    {0},
};
