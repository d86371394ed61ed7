#include "workloads/shared/web.h"

#include "support/memory.h"
#include "workloads/shared/digest.h"

#include <stdlib.h>

web web_open(const trial *task, relation_kind kind, size_t target_count) {
    const size_t count = task->chosen.entities;
    rng random = {mix(task->chosen.seed)}; /* not the scene's own sequence */
    web net = {.ops = task->contestant->relations,
               .target_group = {.count = target_count,
                                .types = TYPES(POSITION),
                                .sizes = {sizeof(vec3)},
                                .values = {random_values(&random, target_count, sizeof(vec3))}},
               .targets = resident_handles(target_count),
               .aims = resident_handles(count),
               .offsets = random_values(&random, count, sizeof(offset))};
    net.stage = scene_populated(task, (scene_plan){.steady = BODY, .studies_relation = true});
    net.type = net.ops->declare(net.stage.world, kind);
    net.stage.ops->spawn_many(net.stage.world, &net.target_group, net.targets);
    return net;
}

outcome web_close(web *net, double figure) {
    const double resident = scene_resident(&net->stage); /* without the digest's query */
    web_digest(net);
    outcome result = scene_close(&net->stage, figure);
    result.resident = resident;
    free(net->target_group.values[0]);
    free(net->targets);
    free(net->aims);
    free(net->offsets);
    return result;
}

pair_list web_aim(web *net, size_t first) {
    const size_t count = net->stage.group.count;
    for (size_t i = 0; i < count; i++)
        net->aims[i] = net->targets[(first + i) % net->target_group.count];
    return (pair_list){count, net->stage.entities, net->aims, net->offsets};
}

void web_add_pairs(web *net) {
    const pair_list pairs = web_aim(net, 0);
    scene_start_clock(&net->stage);
    net->ops->add(net->stage.world, net->type, &pairs);
    scene_stop_clock(&net->stage);
}

double web_time_system(web *net, pair_system_id system, type_list terms, void *context) {
    scene *stage = &net->stage;
    const query all = net->ops->open_pair_query(stage->world, net->type, terms);
    const size_t passes = passes_over(stage->group.count);
    for (size_t pass = 0; pass < WARM_UP_PASSES; pass++)
        net->ops->run(stage->world, &all, system, context);
    stage->elapsed_ns = 0;
    scene_start_clock(stage);
    for (size_t pass = 0; pass < passes; pass++) net->ops->run(stage->world, &all, system, context);
    scene_stop_clock(stage);
    return scene_ns_each(stage, passes);
}

void web_digest(web *net) {
    scene_record(&net->stage, digest_pairs(net->stage.ops, net->stage.world, net->type));
}
