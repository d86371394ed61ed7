/* What kith_step adds to the loops of its systems, in a world so small that they hide little. */
#include "layouts/shared/kith_terms.h"
#include "workloads/shared/living.h"

#include <assert.h>

/* A step is too short to hide the clock and the frame's spark. */
enum { STEPS = 200, FRAMES = 20, SMALL_WORLD = 64 };

static const query moving = {.terms = {2, {POSITION, VELOCITY}}};
static const query boosted = {.terms = {2, {POSITION, BOOST}}};

ALWAYS_INLINE void run_batch(const kith_iter *it, const query *matches, system_fn *body) {
    batch rows = {.terms = 2};
    bind_batch(&rows, it, matches);
    assert(rows.columns[0] && rows.columns[1]); /* a refusal ends the process */
    body(&rows, NULL);
}

static void move_batch(kith_iter *it) {
    run_batch(it, &moving, move_system);
}

static void boost_batch(kith_iter *it) {
    run_batch(it, &boosted, boost_system);
}

static void run_steps(scene *stage, void *context) {
    (void)context;
    for (size_t step = 0; step < STEPS; step++) end_frame(stage->ops, stage->world);
}

static void run_loops(scene *stage, void *context) {
    const query *kept = context;
    kith_world *kith = kith_world_of(stage->world);
    for (size_t step = 0; step < STEPS; step++) {
        kith_iter it = kith_query_iter(kith, kept[0].prepared);
        while (kith_next(&it)) move_batch(&it);
        it = kith_query_iter(kith, kept[1].prepared);
        while (kith_next(&it)) boost_batch(&it);
    }
}

static scene small_world(const trial *task) {
    return scene_populated(task, (scene_plan){.steady = TYPES(POSITION, VELOCITY, BOOST)});
}

static outcome time_steps(scene *stage, frame_fn *run, void *context) {
    const double frame =
        time_living_frames(stage, (frame_plan){.frames = FRAMES, .run = run, .context = context});
    return scene_close(stage, frame / STEPS);
}

static outcome as_systems(const trial *task) {
    scene stage = small_world(task);
    kith_world *kith = kith_world_of(stage.world);
    kith_system_new(kith,
                    &(kith_system_desc){.query = describe_query(&moving.terms), .fn = move_batch});
    kith_system_new(
        kith, &(kith_system_desc){.query = describe_query(&boosted.terms), .fn = boost_batch});
    return time_steps(&stage, run_steps, NULL);
}

static outcome as_loops(const trial *task) {
    scene stage = small_world(task);
    query kept[] = {open_query(stage.ops, stage.world, moving.terms),
                    open_query(stage.ops, stage.world, boosted.terms)};
    return time_steps(&stage, run_loops, kept);
}

#define SMALL(body) .run = (body), .runs_on = is_kith_in_tables, .entities = SMALL_WORLD

const workload small_step_workloads[] = {
    {.name = "small-loops", .summary = "two loops over kept queries", SMALL(as_loops)},
    {.name = "small-step",
     .summary = "a whole step with the same two as systems",
     SMALL(as_systems),
     .same_result_as = "small-loops"},
    {0},
};
