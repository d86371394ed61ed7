/* Systems that run over a query. The figure is for each entity that is visited. */
#include "workloads/shared/tags.h"

static outcome time_system(scene *stage, system_id system, type_list terms, size_t match_count) {
    const query matches = open_query(stage->ops, stage->world, terms);
    const size_t passes = passes_over(match_count);
    for (size_t pass = 0; pass < WARM_UP_PASSES; pass++)
        stage->ops->run(stage->world, &matches, system, NULL);
    scene_start_clock(stage);
    for (size_t pass = 0; pass < passes; pass++)
        stage->ops->run(stage->world, &matches, system, NULL);
    scene_stop_clock(stage);
    return scene_close(stage, stage->elapsed_ns / (double)passes / (double)match_count);
}

static outcome one_table(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY});
    return time_system(&stage, SYSTEM_MOVE, TYPES(POSITION, VELOCITY), stage.group.count);
}

static outcome many_tables(const trial *task) {
    enum { TABLES = 4096 };
    scene stage = scene_open(task, (scene_plan){.steady = BODY, .changing = tags_for(TABLES)});
    const size_t count = stage.group.count;
    for (size_t i = 0; i < count; i++) spawn_tagged(&stage, i, i % TABLES);
    return time_system(&stage, SYSTEM_MOVE, TYPES(POSITION, VELOCITY), count);
}

static outcome half_have_it(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY, .changing = TYPES(BOOST)});
    const size_t half = (stage.group.count + 1) / 2;
    scene_shuffle(&stage);
    stage.ops->add(stage.world, stage.entities, half, (change){BOOST, stage.spare});
    return time_system(&stage, SYSTEM_BOOST, TYPES(POSITION, BOOST), half);
}

static outcome wide_query(const trial *task) {
    const type_list terms = with_types(TYPES(POSITION), FIRST_FORCE, task->variant - 1);
    scene stage = scene_populated(task, (scene_plan){.steady = terms});
    return time_system(&stage, SYSTEM_PUSH, terms, stage.group.count);
}

#define QUERY_OF(terms) \
    .name = "query-" #terms, .summary = "visit an entity with a query of " #terms " x 12 bytes", \
    .run = wide_query, .entities = 20000, .variant = (terms)

const workload iterate_workloads[] = {
    {.name = "iterate-small",
     .summary = "move an entity by its velocity, with all in the cache",
     .run = one_table,
     .entities = 10000},
    {.name = "iterate-large",
     .summary = "move an entity by its velocity, in a large world",
     .run = one_table,
     .entities = 1000000},
    {.name = "iterate-tables",
     .summary = "move an entity, among 4,096 combinations of tags",
     .run = many_tables,
     .runs_on = can_change},
    {.name = "iterate-half",
     .summary = "visit an entity for a component that a random half have",
     .run = half_have_it,
     .runs_on = can_change},
    {QUERY_OF(1)},
    {QUERY_OF(2)},
    {QUERY_OF(3)},
    {QUERY_OF(4)},
    {QUERY_OF(5)},
    {QUERY_OF(6)},
    {QUERY_OF(7)},
    {QUERY_OF(8)},
    {0},
};
