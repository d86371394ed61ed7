/* Pairs with a different target each, which is the worst case for tables. */
#include "support/fail.h"
#include "workloads/shared/web.h"

static web open_one_to_one(const trial *task) {
    return web_open(task, ANY_TARGETS, task->chosen.entities);
}

static outcome add(const trial *task) {
    web net = open_one_to_one(task);
    web_add_pairs(&net);
    return web_close(&net, scene_ns_each(&net.stage, 1));
}

static outcome iterate(const trial *task) {
    web net = open_one_to_one(task);
    const size_t count = net.stage.group.count;
    uint64_t tally = 0;
    web_add_pairs(&net);
    const double figure = web_time_system(&net, SYSTEM_TALLY, (type_list){0}, &tally);

    /* A tally is made of handles, which differ between layouts, so no checksum can hold it. */
    uint64_t one_pass = 0;
    for (size_t i = 0; i < count; i++) one_pass += tally_of(&net.offsets[i], net.aims[i]);
    if (tally != one_pass * (WARM_UP_PASSES + passes_over(count)))
        fail("a wildcard loop did not read each pair once");
    return web_close(&net, figure);
}

static outcome destroy_targets(const trial *task) {
    web net = open_one_to_one(task);
    scene *stage = &net.stage;
    const size_t count = net.target_group.count;
    web_add_pairs(&net);
    stage->elapsed_ns = 0;
    shuffle(&stage->random, net.targets, count, count);
    scene_time_destroy(stage, net.targets, count / 2);
    web_digest(&net); /* with no pairs left, nothing could show that the right ones went */
    scene_time_destroy(stage, net.targets + count / 2, count - count / 2);
    return web_close(&net, scene_ns_each(stage, 1));
}

static outcome bytes_each(const trial *task) {
    web net = open_one_to_one(task);
    const double before = scene_resident(&net.stage);
    web_add_pairs(&net);
    return web_close(&net, (scene_resident(&net.stage) - before) / (double)net.stage.group.count);
}

static size_t tables_of(const scene *stage) {
    return stage->ops->table_count ? stage->ops->table_count(stage->world) : 0;
}

/* Each source gains a target, which then dies and is replaced. */
static void play_wave(web *net) {
    scene *stage = &net->stage;
    web_add_pairs(net);
    web_digest(net);
    stage->ops->destroy(stage->world, net->targets, net->target_group.count);
    stage->ops->spawn_many(stage->world, &net->target_group, net->targets);
    end_frame(stage->ops, stage->world);
}

static outcome turnover(const trial *task) {
    enum { WAVES = 1000, WARM_UP_WAVES = 100 }; /* well past the time that kith's collector waits */
    trial one_wave = *task;
    one_wave.chosen.entities = (task->chosen.entities + WAVES - 1) / WAVES;
    web net = open_one_to_one(&one_wave);
    for (size_t wave = 0; wave < WARM_UP_WAVES; wave++) play_wave(&net);

    const size_t tables_before = tables_of(&net.stage);
    const double before = scene_resident(&net.stage);
    for (size_t wave = 0; wave < WAVES; wave++) play_wave(&net);
    const double growth = scene_resident(&net.stage) - before;
    const size_t tables = tables_of(&net.stage);
    if (tables > tables_before) fail("dead targets left %zu tables", tables - tables_before);
    return web_close(&net, growth);
}

const workload pairs_workloads[] = {
    {.name = "pair-add",
     .summary = "add a pair, with a different target each",
     .run = add,
     .runs_on = has_relations},
    {.name = "pair-iterate",
     .summary = "read such a pair's value and target through a wildcard",
     .run = iterate,
     .runs_on = has_relations},
    {.name = "pair-destroy",
     .summary = "destroy such a pair's target, in random order",
     .run = destroy_targets,
     .runs_on = has_relations},
    {.name = "pair-bytes",
     .summary = "memory for each such pair",
     .run = bytes_each,
     .runs_on = has_relations,
     .measured_in = BYTES},
    {.name = "pair-turnover",
     .summary = "growth of all memory while targets come and go",
     .run = turnover,
     .runs_on = has_relations,
     .measured_in = BYTES,
     .entities = 1000000},
    {0},
};
