/* Making, reading and destroying entities. */
#include "workloads/shared/scene.h"

static outcome time_spawn(const trial *task, spawn_fn *spawn) {
    scene stage = scene_open(task, (scene_plan){.steady = BODY});
    scene_start_clock(&stage);
    spawn(stage.world, &stage.group, stage.entities);
    scene_stop_clock(&stage);
    scene_digest(&stage, VELOCITY);
    scene_digest(&stage, ROTATION);
    return scene_close(&stage, scene_ns_each(&stage, 1));
}

static outcome spawn_singly(const trial *task) {
    return time_spawn(task, task->contestant->spawn);
}

static outcome spawn_in_bulk(const trial *task) {
    return time_spawn(task, task->contestant->spawn_many);
}

static outcome destroy(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY});
    const size_t half = stage.group.count / 2;
    scene_shuffle(&stage);
    scene_time_destroy(&stage, stage.entities, half);
    scene_digest(&stage, ROTATION); /* an empty store could not show that the right ones died */
    scene_time_destroy(&stage, stage.entities + half, stage.group.count - half);
    return scene_close(&stage, scene_ns_each(&stage, 1));
}

static outcome get(const trial *task) {
    enum { PASSES = 5 };
    scene stage = scene_populated(task, (scene_plan){.steady = BODY});
    for (size_t pass = 0; pass < PASSES; pass++) {
        scene_shuffle(&stage);
        scene_start_clock(&stage);
        stage.checksum += stage.ops->get(stage.world, stage.entities, stage.group.count, POSITION);
        scene_stop_clock(&stage);
    }
    return scene_close(&stage, scene_ns_each(&stage, PASSES));
}

const workload lifetime_workloads[] = {
    {.name = "spawn",
     .summary = "spawn an entity, one at a time, in a new world",
     .run = spawn_singly},
    {.name = "spawn-bulk",
     .summary = "spawn an entity, in one call for all, from arrays",
     .run = spawn_in_bulk},
    {.name = "destroy",
     .summary = "destroy an entity, in random order",
     .run = destroy,
     .runs_on = can_destroy},
    {.name = "get", .summary = "read one component by handle, in random order", .run = get},
    {0},
};
