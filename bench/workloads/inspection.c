/* What an inspector costs a frame while nobody has its page open, and it keeps no history. */
#include "layouts/kith.h"
#include "support/fail.h"
#include "workloads/shared/scene.h"

#include <kith/inspect.h>

enum { POLLS = 10000 };

static outcome poll_idly(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY});
    kith_inspector *inspector = kith_inspector_new(kith_world_of(stage.world), NULL);
    if (!inspector) fail("the inspector could not start");
    size_t frames = 0;
    scene_start_clock(&stage);
    for (size_t i = 0; i < POLLS; i++) frames += kith_inspector_poll(inspector);
    scene_stop_clock(&stage);
    scene_record(&stage, frames);
    kith_inspector_free(inspector);
    return scene_close(&stage, stage.elapsed_ns / POLLS);
}

const workload inspection_workloads[] = {
    {.name = "inspector-idle",
     .summary = "a poll of an inspector that nobody has open, with no history",
     .run = poll_idly,
     .runs_on = is_kith_in_tables,
     .entities = 20000},
    {0},
};
