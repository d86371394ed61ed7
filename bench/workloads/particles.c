/* A whole frame: particles move and age, and those that die are replaced. All live equally long
 * after their first life, so the churn repeats itself every LIFETIME frames. */
#include "model/snapshots.h"
#include "support/memory.h"
#include "workloads/shared/scene.h"

enum { LIFETIME = 20 };

typedef struct fountain {
    scene stage;
    query moving, ageing;
} fountain;

static fountain open_fountain(const trial *task, scene_plan plan) {
    plan.steady = TYPES(POSITION, VELOCITY, LIFE);
    scene stage = scene_open(task, plan);
    float *lives = stage.group.values[plan.steady.count - 1];
    for (size_t i = 0; i < stage.group.count; i++)
        lives[i] = (float)(1 + random_below(&stage.random, LIFETIME));
    stage.ops->spawn_many(stage.world, &stage.group, stage.entities);
    for (size_t i = 0; i < stage.group.count; i++) lives[i] = LIFETIME;
    return (fountain){.stage = stage,
                      .moving = open_query(stage.ops, stage.world, TYPES(POSITION, VELOCITY)),
                      .ageing = open_query(stage.ops, stage.world, TYPES(LIFE))};
}

static void play_frame(fountain *particles) {
    scene *stage = &particles->stage;
    handle_list expired = {.items = stage->entities};
    stage->ops->run(stage->world, &particles->moving, SYSTEM_MOVE, NULL);
    stage->ops->run(stage->world, &particles->ageing, SYSTEM_AGE, &expired);
    if (expired.count) {
        cohort replacements = stage->group;
        replacements.count = expired.count;
        stage->ops->destroy_visited(stage->world, expired.items, expired.count);
        stage->ops->spawn_many(stage->world, &replacements, stage->entities);
    }
    end_frame(stage->ops, stage->world);
}

static outcome close_fountain(fountain *particles, double figure) {
    scene_digest(&particles->stage, LIFE);
    return scene_close(&particles->stage, figure);
}

static outcome whole_frame(const trial *task) {
    fountain particles = open_fountain(task, (scene_plan){0});
    /* The first generation lies in order of birth, which flatters every layout. */
    for (size_t frame = 0; frame < LIFETIME; frame++) play_frame(&particles);
    scene_start_clock(&particles.stage);
    for (size_t frame = 0; frame < LIFETIME; frame++) play_frame(&particles);
    scene_stop_clock(&particles.stage);
    return close_fountain(&particles, scene_ns_each(&particles.stage, LIFETIME));
}

/* Also fills a table and empties it again, through the queue, to tempt the collector. */
static void play_busy_frame(fountain *particles, void *snapshot) {
    scene *stage = &particles->stage;
    const change what = {BOOST, stage->spare};
    stage->ops->add_in_loop(stage->world, &particles->moving, what);
    stage->ops->remove_in_loop(stage->world, &particles->moving, what);
    play_frame(particles);
    if (snapshot) stage->ops->snapshots->take(stage->world, snapshot);
}

static bool can_count_allocations(const layout *contestant) {
    return can_change(contestant) && !contestant->own_allocator;
}

static outcome steady_allocations(const trial *task) {
    enum { FRAMES = 5 * LIFETIME, RING = 8 }; /* well past the time that kith's collector waits */
    fountain particles =
        open_fountain(task, (scene_plan){.changing = TYPES(BOOST), .options.counted = true});
    const snapshot_ops *snapshots = task->contestant->snapshots;
    void *ring[RING] = {0};
    for (size_t i = 0; snapshots && i < RING; i++) ring[i] = snapshots->open(particles.stage.world);

    size_t frame = 0;
    for (; frame < FRAMES; frame++) play_busy_frame(&particles, ring[frame % RING]);
    const size_t before = allocation_count();
    for (; frame < (size_t)2 * FRAMES; frame++) play_busy_frame(&particles, ring[frame % RING]);
    const size_t allocations = allocation_count() - before;

    for (size_t i = 0; snapshots && i < RING; i++) snapshots->close(ring[i]);
    return close_fountain(&particles, (double)allocations / FRAMES);
}

const workload particles_workloads[] = {
    {.name = "particles",
     .summary = "a particle's share of a frame: move, age, die and respawn",
     .run = whole_frame,
     .entities = 20000},
    {.name = "frame-allocations",
     .summary = "allocations in a frame with the same churn and snapshot as those before",
     .run = steady_allocations,
     .runs_on = can_count_allocations,
     .measured_in = ALLOCATIONS,
     .entities = 10000},
    {0},
};
