/* An exclusive relation with few targets, such as a team or a state: the best case for tables. */
#include "workloads/shared/web.h"

enum { TARGETS = 16 };

/* The sources join in random order, so that neighbours in a table have unrelated targets. */
static web open_teams(const trial *task) {
    web net = web_open(task, ONE_TARGET, TARGETS);
    scene_shuffle(&net.stage);
    web_add_pairs(&net);
    return net;
}

/* Sources whose places are a multiple of TARGETS apart are aimed at one target. Shuffling only
 * among them gives a new order of visits in which no source can draw its present target. */
static void shuffle_within_teams(scene *stage) {
    for (size_t i = TARGETS; i < stage->group.count; i++) {
        const size_t other = i - TARGETS * random_below(&stage->random, i / TARGETS + 1);
        const handle picked = stage->entities[other];
        stage->entities[other] = stage->entities[i];
        stage->entities[i] = picked;
    }
}

static void time_retarget(web *net, size_t shift) {
    shuffle_within_teams(&net->stage);
    const pair_list pairs = web_aim(net, shift);
    net->stage.elapsed_ns = 0;
    scene_start_clock(&net->stage);
    net->ops->retarget(net->stage.world, net->type, &pairs);
    scene_stop_clock(&net->stage);
}

static outcome retarget(const trial *task) {
    web net = open_teams(task);
    time_retarget(&net, 1); /* grows the storage */
    time_retarget(&net, 2);
    return web_close(&net, scene_ns_each(&net.stage, 1));
}

static outcome iterate(const trial *task) {
    web net = open_teams(task);
    return web_close(&net, web_time_system(&net, SYSTEM_DRIFT, TYPES(POSITION, VELOCITY), NULL));
}

const workload few_targets_workloads[] = {
    {.name = "few-retarget",
     .summary = "change a source's target to another of 16, in random order",
     .run = retarget,
     .runs_on = has_relations},
    {.name = "few-iterate",
     .summary = "visit a source of one of 16 targets, for two components and the pair",
     .run = iterate,
     .runs_on = has_relations},
    {0},
};
