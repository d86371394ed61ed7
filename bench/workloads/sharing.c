/* Entities that move by one of ten velocities, in turn: as a copy in a plain column, or as a shared
 * object. No two neighbours have the same object, which is the worst order for batches. */
#include "layouts/shared/kith_terms.h"
#include "workloads/shared/living.h"

#include <assert.h>

enum { OBJECTS = 10, ENTITIES = 20000 };

typedef enum variant { PLAIN, SINGLE, GATHERED } variant;

/* The id after those of the components. */
#define SHARED_ID kith_id_of(TYPE_COUNT)

typedef struct moving {
    variant way;
    kith_query *movers;
} moving;

ALWAYS_INLINE void move_columns(const kith_iter *it, const vec3 *velocity, size_t stride) {
    vec3 *position = kith_column_mut(it, 0, kith_id_of(POSITION));
    assert(position && velocity); /* a refusal ends the process */
    for (size_t i = 0; i < it->count; i++) join_values(&position[i], &velocity[i * stride], NULL);
}

ALWAYS_INLINE void move_gathered(const kith_iter *it) {
    void *const *position = kith_gathered_mut(it, 0, kith_id_of(POSITION));
    const void *const *velocity = kith_gathered(it, 1, SHARED_ID);
    assert(position && velocity); /* a refusal ends the process */
    for (size_t i = 0; i < it->count; i++) join_values(position[i], velocity[i], NULL);
}

static void move(scene *stage, void *context) {
    const moving *job = context;
    kith_iter it = kith_query_iter(kith_world_of(stage->world), job->movers);
    switch (job->way) {
    case PLAIN:
        while (kith_next(&it)) move_columns(&it, kith_column(&it, 1, kith_id_of(VELOCITY)), 1);
        break;
    case SINGLE:
        while (kith_next(&it)) move_columns(&it, kith_single(&it, 1, SHARED_ID), 0);
        break;
    case GATHERED:
        while (kith_next(&it)) move_gathered(&it);
        break;
    }
}

/* Every variant has both forms of the velocity, so that only their queries differ. */
static void populate(scene *stage) {
    kith_world *kith = kith_world_of(stage->world);
    vec3 *copies = stage->group.values[1];
    const size_t count = stage->group.count;
    for (size_t i = OBJECTS; i < count; i++) copies[i] = copies[i % OBJECTS];
    stage->ops->spawn_many(stage->world, &stage->group, stage->entities);

    kith_entity objects[OBJECTS];
    kith_register(
        kith,
        &(kith_type_desc){.name = "shared", .size = sizeof(vec3), .id = SHARED_ID, .shared = true});
    for (size_t i = 0; i < count; i++) {
        if (i < OBJECTS) objects[i] = kith_object_new(kith, SHARED_ID, &copies[i]);
        kith_share(kith, stage->entities[i], objects[i % OBJECTS]);
    }
}

static outcome sharing(const trial *task) {
    const type_list terms = TYPES(POSITION, VELOCITY);
    scene stage = scene_open(task, (scene_plan){.steady = terms});
    populate(&stage);

    moving job = {.way = (variant)task->variant};
    kith_query_desc desc = describe_query(&terms);
    if (job.way != PLAIN) desc.terms[1].id = SHARED_ID;
    desc.gather = job.way == GATHERED;
    job.movers = kith_query_new(kith_world_of(stage.world), &desc);
    const frame_plan frames = {.run = move, .context = &job};
    return scene_close(&stage, time_living_entities(&stage, frames));
}

#define SHARING(way) \
    .run = sharing, .runs_on = is_kith_in_tables, .entities = ENTITIES, .variant = (way)

const workload sharing_workloads[] = {
    {.name = "shared-plain",
     .summary = "move an entity by its own copy of one of 10 values",
     SHARING(PLAIN)},
    {.name = "shared-single",
     .summary = "move an entity by one of 10 interleaved objects",
     SHARING(SINGLE),
     .same_result_as = "shared-plain"},
    {.name = "shared-gathered",
     .summary = "shared-single, in gathered batches",
     SHARING(GATHERED),
     .same_result_as = "shared-plain"},
    {0},
};
