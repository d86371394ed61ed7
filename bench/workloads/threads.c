/* Heavy work for each entity, in one parallel system or in several concurrent ones. The variant is
 * the number of threads. */
#include "layouts/shared/kith_terms.h"
#include "workloads/shared/scene.h"

#include <math.h>

enum { CONCURRENT_ENTITIES = 10000 };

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

/* Its first term is any vec3, which it takes for a position. */
static void orbit_system(kith_iter *it) {
    vec3 *position = kith_column_mut(it, 0, kith_matched(it, 0));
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

/* Each system writes a type of its own, and all read VELOCITY. */
static outcome orbits_side_by_side(const trial *task) {
    enum { FRAMES = 2, SYSTEMS = 1 + MAX_FORCES };
    const type_list written = with_types(TYPES(POSITION), FIRST_FORCE, MAX_FORCES);
    scene stage = scene_populated(task, (scene_plan){.steady = with_types(written, VELOCITY, 1),
                                                     .options.threads = (uint32_t)task->variant});
    for (size_t i = 0; i < SYSTEMS; i++) {
        const kith_system_desc system = {.query = describe_query(&TYPES(written.ids[i], VELOCITY)),
                                         .fn = orbit_system,
                                         .concurrent = true};
        kith_system_new(kith_world_of(stage.world), &system);
    }
    scene_time_frames(&stage, FRAMES);
    for (size_t i = 1; i < SYSTEMS; i++) scene_digest(&stage, written.ids[i]);
    return scene_close(&stage, scene_ns_each(&stage, (size_t)FRAMES * SYSTEMS));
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
    {.name = "concurrent-1",
     .summary = "an entity's share of one of 8 equal concurrent systems, on 1 thread",
     .run = orbits_side_by_side,
     .runs_on = is_kith,
     .entities = CONCURRENT_ENTITIES,
     .variant = 1},
    {.name = "concurrent-2",
     .summary = "an entity's share of one of 8 equal concurrent systems, on 2 threads",
     .run = orbits_side_by_side,
     .runs_on = is_kith,
     .entities = CONCURRENT_ENTITIES,
     .variant = 2,
     .same_result_as = "concurrent-1"},
    {0},
};
