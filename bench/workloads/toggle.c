/* A component that comes and goes. In a cycle every entity gains it, then every entity loses it;
 * one operation is the add plus the remove on one entity. */
#include "workloads/shared/scene.h"

enum { BY_HANDLE, IN_LOOP, ALL_AT_ONCE };

static void time_pass(scene *stage, const query *all, size_t how, bool adding) {
    const layout *ops = stage->ops;
    const change what = {BOOST, stage->spare};
    if (how == BY_HANDLE) scene_shuffle(stage);
    scene_start_clock(stage);
    if (how == BY_HANDLE) {
        (adding ? ops->add : ops->remove)(stage->world, stage->entities, stage->group.count, what);
    } else if (how == IN_LOOP) {
        (adding ? ops->add_in_loop : ops->remove_in_loop)(stage->world, all, what);
    } else {
        (adding ? ops->add_all : ops->remove_all)(stage->world, all, what);
    }
    scene_stop_clock(stage);
    scene_digest(stage, BOOST);
}

static void time_cycle(scene *stage, const query *all, size_t how) {
    time_pass(stage, all, how, true);
    time_pass(stage, all, how, false);
}

static outcome toggle(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY, .changing = TYPES(BOOST)});
    const query all = open_query(stage.ops, stage.world, TYPES(POSITION));
    time_cycle(&stage, &all, task->variant);
    stage.elapsed_ns = 0; /* the first cycle grew the storage */
    time_cycle(&stage, &all, task->variant);
    return scene_close(&stage, scene_ns_each(&stage, 1));
}

#define TOGGLE(how) .run = toggle, .runs_on = can_change, .variant = (how)

const workload toggle_workloads[] = {
    {.name = "add-remove",
     .summary = "an add plus a remove on one entity, in random order",
     TOGGLE(BY_HANDLE)},
    {.name = "add-remove-queued",
     .summary = "an add plus a remove on one entity, from inside a query loop",
     TOGGLE(IN_LOOP)},
    {.name = "add-remove-all",
     .summary = "an add plus a remove on one entity, on all matches at once",
     TOGGLE(ALL_AT_ONCE)},
    {0},
};
