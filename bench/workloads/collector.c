/* The longest pause that a collector causes while it works off a heap of dead tables. One more
 * entity lives on, to show that it comes to no harm. */
#include "support/fail.h"
#include "workloads/shared/tags.h"

static bool has_tables(const layout *contestant) {
    return contestant->collect && contestant->table_count;
}

static double longest_step(scene *stage, size_t step_limit) {
    double longest = 0;
    for (size_t step = 0; step < step_limit; step++) {
        stage->elapsed_ns = 0;
        scene_start_clock(stage);
        const bool work_remains = stage->ops->collect(stage->world);
        scene_stop_clock(stage);
        if (stage->elapsed_ns > longest) longest = stage->elapsed_ns;
        if (!work_remains) return longest;
    }
    fail("the collector is not done after %zu steps", step_limit);
}

static outcome worst_step(const trial *task) {
    const size_t owed = task->chosen.entities;
    trial with_survivor = *task;
    with_survivor.chosen.entities++;
    scene stage =
        scene_open(&with_survivor, (scene_plan){.steady = BODY, .changing = tags_for(owed + 1)});
    for (size_t i = 0; i <= owed; i++) spawn_tagged(&stage, i, i);
    stage.ops->destroy(stage.world, stage.entities + 1, owed);

    const size_t tables_before = stage.ops->table_count(stage.world);
    const double longest = longest_step(&stage, 1000 + owed);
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
