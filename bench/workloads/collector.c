/* The longest pause that a collector causes while it works off a heap of dead tables. One more
 * entity lives on, to show that it comes to no harm. */
#include "support/fail.h"
#include "workloads/shared/tags.h"

static outcome worst_step(const trial *task) {
    const size_t owed = task->chosen.entities;
    trial with_survivor = *task;
    with_survivor.chosen.entities++;
    scene stage =
        scene_open(&with_survivor, (scene_plan){.steady = BODY, .changing = tags_for(owed + 1)});
    for (size_t i = 0; i <= owed; i++) spawn_tagged(&stage, i, i);
    stage.ops->destroy(stage.world, stage.entities + 1, owed);

    const size_t tables_before = stage.ops->table_count(stage.world);
    const double longest = scene_longest_collection(&stage);
    const size_t freed = tables_before - stage.ops->table_count(stage.world);
    if (freed < owed) fail("the collector freed %zu of %zu dead tables", freed, owed);
    return scene_close(&stage, longest);
}

const workload collector_workloads[] = {
    {.name = "collector-step",
     .summary = "the collector's longest step, with a dead table for each entity",
     .run = worst_step,
     .runs_on = has_tables},
    {0},
};
