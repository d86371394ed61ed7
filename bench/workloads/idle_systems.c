/* What a frame pays for systems that have nothing to do. Each asks for Position, which every
 * entity has, and for a tag that none has. */
#include "layouts/shared/kith_terms.h"
#include "support/fail.h"
#include "workloads/shared/tags.h"

enum { SYSTEMS = 100, TAGS = 25, FRAMES = 1000 };

static void count_visits(kith_iter *it) {
    size_t *visits = it->ctx;
    *visits += it->count;
}

/* A system that could never run would look just as idle, so give them all one entity to visit. */
static void check_systems_wake(scene *stage, const size_t *visits) {
    spawn_tagged(stage, 0, ((size_t)1 << TAGS) - 1);
    end_frame(stage->ops, stage->world);
    size_t woken = 0;
    for (size_t i = 0; i < SYSTEMS; i++) woken += visits[i] == 1;
    if (woken != SYSTEMS) fail("%zu of %d systems visited their one match once", woken, SYSTEMS);
}

static outcome idle_frame(const trial *task) {
    const type_list tags = with_types((type_list){0}, FIRST_TAG, TAGS);
    scene stage = scene_populated(task, (scene_plan){.steady = BODY, .changing = tags});
    size_t visits[SYSTEMS] = {0};
    for (size_t i = 0; i < SYSTEMS; i++) {
        const kith_system_desc system = {.query =
                                             describe_query(&TYPES(POSITION, tags.ids[i % TAGS])),
                                         .fn = count_visits,
                                         .ctx = &visits[i]};
        kith_system_new(kith_world_of(stage.world), &system);
    }
    scene_time_frames(&stage, FRAMES);
    check_systems_wake(&stage, visits);
    return scene_close(&stage, stage.elapsed_ns / FRAMES);
}

const workload idle_systems_workloads[] = {
    {.name = "idle-systems",
     .summary = "a whole step with 100 systems that match nothing",
     .run = idle_frame,
     .runs_on = is_kith},
    {0},
};
