/* kith.hpp's `each`, against the same loop written by hand in C: by columns where the two types are
 * in tables, and gathered where they are sparse. */
#include "workloads/each.h"

#include "layouts/shared/kith_terms.h"
#include "workloads/shared/living.h"

#include <assert.h>

enum { ENTITIES = 20000 };

ALWAYS_INLINE void move(vec3 *at, const vec3 *step) {
    at->x += step->x;
    at->y += step->y;
    at->z += step->z;
}

static void move_by_columns(scene *stage, void *movers) {
    for (kith_iter it = kith_query_iter(kith_world_of(stage->world), movers); kith_next(&it);) {
        vec3 *position = kith_column_mut(&it, 0, kith_id_of(POSITION));
        const vec3 *velocity = kith_column(&it, 1, kith_id_of(VELOCITY));
        assert(position && velocity); /* a refusal ends the process */
        for (size_t i = 0, count = it.count; i < count; i++) move(&position[i], &velocity[i]);
    }
}

static void move_gathered(scene *stage, void *movers) {
    for (kith_iter it = kith_query_iter(kith_world_of(stage->world), movers); kith_next(&it);) {
        void *const *position = kith_gathered_mut(&it, 0, kith_id_of(POSITION));
        const void *const *velocity = kith_gathered(&it, 1, kith_id_of(VELOCITY));
        assert(position && velocity); /* a refusal ends the process */
        for (size_t i = 0, count = it.count; i < count; i++) move(position[i], velocity[i]);
    }
}

static outcome by_hand(const trial *task) {
    const type_list terms = TYPES(POSITION, VELOCITY);
    scene stage = scene_populated(task, (scene_plan){.steady = terms});
    kith_world *kith = kith_world_of(stage.world);
    kith_query_desc desc = describe_query(&terms);
    desc.gather = kith_type_info(kith, desc.terms[0].id)->storage == KITH_STORAGE_SPARSE;
    const frame_plan frames = {.run = desc.gather ? move_gathered : move_by_columns,
                               .context = kith_query_new(kith, &desc)};
    return scene_close(&stage, time_living_entities(&stage, frames));
}

static void move_typed(scene *stage, void *movers) {
    (void)stage;
    run_typed_query(movers);
}

static outcome typed(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = TYPES(POSITION, VELOCITY)});
    typed_query *movers = open_typed_query(kith_world_of(stage.world));
    const double figure =
        time_living_entities(&stage, (frame_plan){.run = move_typed, .context = movers});
    close_typed_query(movers);
    return scene_close(&stage, figure);
}

const workload each_workloads[] = {
    {.name = "each-by-hand",
     .summary = "move an entity by its velocity, in a loop written in C",
     .run = by_hand,
     .runs_on = is_kith,
     .entities = ENTITIES},
    {.name = "each",
     .summary = "each-by-hand, by kith.hpp's each",
     .run = typed,
     .runs_on = is_kith,
     .entities = ENTITIES,
     .same_result_as = "each-by-hand"},
    {0},
};
