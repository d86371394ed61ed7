/* The memory that entities take, and how much of it comes back unasked. */
#include "workloads/shared/scene.h"

/* One at a time, so that storage has grown as it does in a game. */
static scene grow_world(const trial *task) {
    scene stage = scene_open(task, (scene_plan){.steady = BODY});
    stage.ops->spawn(stage.world, &stage.group, stage.entities);
    return stage;
}

static outcome bytes_each(scene *stage) {
    return scene_close(stage, scene_resident(stage) / (double)stage->group.count);
}

static outcome while_alive(const trial *task) {
    scene stage = grow_world(task);
    return bytes_each(&stage);
}

static outcome after_death(const trial *task) {
    enum { FRAMES = 600 };
    scene stage = grow_world(task);
    scene_digest(&stage, POSITION);
    stage.ops->destroy(stage.world, stage.entities, stage.group.count);
    for (size_t frame = 0; frame < FRAMES; frame++) end_frame(stage.ops, stage.world);
    return bytes_each(&stage);
}

const workload footprint_workloads[] = {
    {.name = "resident",
     .summary = "memory for each living entity of 40 bytes",
     .run = while_alive,
     .measured_in = BYTES,
     .entities = 1000000},
    {.name = "resident-after",
     .summary = "memory for each entity, 600 frames after all were destroyed",
     .run = after_death,
     .runs_on = can_destroy,
     .measured_in = BYTES,
     .entities = 1000000},
    {0},
};
