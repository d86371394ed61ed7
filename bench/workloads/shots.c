/* A run in which a few of many entities spawn a shot, in a world whose free slots are many and
 * scattered. The variant says whether the run is parallel. */
#include "layouts/shared/kith_terms.h"
#include "support/fail.h"
#include "workloads/shared/living.h"

#include <stdlib.h>

enum { SHOTS = 64, FRAMES = 10, GUNNERS = 20000 };

typedef struct battery {
    bool parallel;
    size_t gunners;
    kith_query *all;
} battery;

/* The shots come from evenly spaced gunners. A gunner's LIFE is its row, so a batch finds its own
 * shots without a loop over its rows, which would hide the cost of the spawns. */
static void fire(kith_iter *it) {
    const battery *job = it->ctx;
    const vec3 *position = kith_column(it, 0, kith_id_of(POSITION));
    const uint64_t first = bits_at(kith_column(it, 1, kith_id_of(LIFE)));
    for (uint64_t shot = (first * SHOTS + job->gunners - 1) / job->gunners; shot < SHOTS; shot++) {
        const uint64_t row = shot * job->gunners / SHOTS - first;
        if (row >= it->count) break;
        const kith_value values[] = {{.id = kith_id_of(POSITION), .data = &position[row]},
                                     {.id = kith_id_of(VELOCITY), .data = &position[row]}};
        kith_spawn(it->world, values, 2);
    }
}

static void run_gunners(scene *stage, void *context) {
    battery *job = context;
    (job->parallel ? kith_query_run_parallel : kith_query_run)(kith_world_of(stage->world),
                                                               job->all, fire, job);
}

/* A crowd ten times the gunners comes, and a random eighth of it dies. */
static void scatter_deaths(scene *stage) {
    const size_t count = 10 * stage->group.count;
    const size_t deaths = count / 8;
    handle *crowd = resident_handles(count);
    kith_spawn_many(kith_world_of(stage->world), &(kith_value){.id = kith_id_of(VELOCITY)}, 1,
                    count, crowd);
    shuffle(&stage->random, crowd, count, deaths);
    stage->ops->destroy(stage->world, crowd, deaths);
    free(crowd);
}

static void count_rows(const batch *rows, void *count) {
    *(size_t *)count += rows->count;
}

static void check_shots(scene *stage) {
    const size_t expected = (size_t)SHOTS * (FRAMES + 1);
    size_t fired = 0;
    const query shots = open_query(stage->ops, stage->world, TYPES(POSITION, VELOCITY));
    stage->ops->visit(stage->world, &shots, count_rows, &fired);
    if (fired != expected) fail("there are %zu shots, not %zu", fired, expected);
}

static outcome time_shots(const trial *task) {
    scene stage = scene_open(
        task, (scene_plan){.steady = TYPES(POSITION, LIFE), .changing = TYPES(VELOCITY)});
    uint32_t *rows = stage.group.values[1];
    for (uint32_t row = 0; row < stage.group.count; row++) rows[row] = row;
    stage.ops->spawn_many(stage.world, &stage.group, stage.entities);
    scatter_deaths(&stage);

    kith_query_desc desc = describe_query(&stage.plan.steady);
    desc.terms[0].access = KITH_READ;
    battery job = {.parallel = task->variant != 0,
                   .gunners = stage.group.count,
                   .all = kith_query_new(kith_world_of(stage.world), &desc)};
    const double figure = time_living_frames(
        &stage, (frame_plan){.frames = FRAMES, .run = run_gunners, .context = &job});
    check_shots(&stage);
    return scene_close(&stage, figure);
}

#define FIRING(parallel) \
    .run = time_shots, .runs_on = is_kith_in_tables, .entities = GUNNERS, .variant = (parallel)

const workload shots_workloads[] = {
    {.name = "shots-queued",
     .summary = "a whole run that queues 64 spawns, after many scattered deaths",
     FIRING(false)},
    {.name = "shots-parallel",
     .summary = "the same, as a parallel run",
     FIRING(true),
     .same_result_as = "shots-queued"},
    {0},
};
