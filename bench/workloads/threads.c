/* A parallel system with heavy work for each entity. The variant is the number of threads. */
#include "layouts/shared/kith_terms.h"
#include "workloads/shared/scene.h"

#include <math.h>

/* Each step needs the one before, so the time goes into arithmetic rather than memory. */
static void follow_orbit(vec3 *position, vec3 velocity, float dt) {
    enum { STEPS = 16 };
    const float step = dt / STEPS;
    vec3 at = *position;
    for (int i = 0; i < STEPS; i++) {
        const float pull = step / sqrtf(1 + at.x * at.x + at.y * at.y + at.z * at.z);
        velocity.x -= at.x * pull;
        velocity.y -= at.y * pull;
        velocity.z -= at.z * pull;
        at.x += velocity.x * step;
        at.y += velocity.y * step;
        at.z += velocity.z * step;
    }
    *position = at;
}

static void orbit_system(kith_iter *it) {
    vec3 *position = kith_column_mut(it, 0, kith_id_of(POSITION));
    const vec3 *velocity = kith_column(it, 1, kith_id_of(VELOCITY));
    for (size_t i = 0; i < it->count; i++) follow_orbit(&position[i], velocity[i], it->dt);
}

static outcome orbit(const trial *task) {
    enum { FRAMES = 2 };
    scene stage = scene_populated(
        task, (scene_plan){.steady = BODY, .options.threads = (uint32_t)task->variant});
    const kith_system_desc system = {
        .query = describe_query(&TYPES(POSITION, VELOCITY)), .fn = orbit_system, .parallel = true};
    kith_system_new(kith_world_of(stage.world), &system);
    scene_time_frames(&stage, FRAMES);
    return scene_close(&stage, scene_ns_each(&stage, FRAMES));
}

const workload threads_workloads[] = {
    {.name = "threads-1",
     .summary = "an entity's share of a heavy parallel system, on 1 thread",
     .run = orbit,
     .runs_on = is_kith,
     .variant = 1},
    {.name = "threads-2",
     .summary = "an entity's share of a heavy parallel system, on 2 threads",
     .run = orbit,
     .runs_on = is_kith,
     .variant = 2,
     .same_result_as = "threads-1"},
    {0},
};
