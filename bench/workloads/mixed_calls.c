/* A frame of unlike calls, made at once or queued. Each entity goes through four steps, one in
 * each frame, and its neighbours are at the other three. The variant is a manner. */
#include "layouts/shared/kith_terms.h"
#include "model/calls.h"
#include "support/memory.h"
#include "workloads/shared/living.h"

typedef enum manner { AT_ONCE, QUEUED, QUEUED_WITH_ENSURE } manner;

enum { REPLACE, ADD, REMOVE, SET, STEPS };

typedef struct mixture {
    manner how;
    size_t frame;
} mixture;

static void replace(kith_world *kith, scene *stage, size_t index) {
    kith_value values[COUNT_OF(stage->group.values)];
    kith_destroy(kith, stage->entities[index]);
    stage->entities[index] =
        kith_spawn(kith, describe_values(&stage->group, index, values), stage->group.types.count);
}

static void add_boost(kith_world *kith, handle entity, const boost *value, manner how) {
    if (how == QUEUED_WITH_ENSURE) {
        *(boost *)kith_ensure(kith, entity, kith_id_of(BOOST)) = *value;
    } else {
        kith_add(kith, entity, kith_id_of(BOOST), value);
    }
}

static void mix_calls(scene *stage, void *context) {
    mixture *job = context;
    kith_world *kith = kith_world_of(stage->world);
    if (job->how != AT_ONCE) kith_defer_begin(kith);
    for (size_t i = 0; i < stage->group.count; i++) {
        const handle entity = stage->entities[i];
        switch ((i + job->frame) % STEPS) {
        case REPLACE: replace(kith, stage, i); break;
        case ADD: add_boost(kith, entity, stage->spare, job->how); break;
        case REMOVE: kith_remove(kith, entity, kith_id_of(BOOST)); break;
        default: kith_set(kith, entity, kith_id_of(VELOCITY), stage->spare);
        }
    }
    if (job->how != AT_ONCE) kith_defer_end(kith);
    job->frame++;
}

static outcome time_mixture(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY, .changing = TYPES(BOOST)});
    for (size_t i = REMOVE; i < stage.group.count; i += STEPS)
        stage.ops->add(stage.world, &stage.entities[i], 1, (change){BOOST, stage.spare});
    mixture job = {.how = (manner)task->variant};
    const double figure =
        time_living_entities(&stage, (frame_plan){.run = mix_calls, .context = &job});
    scene_digest(&stage, BOOST);
    scene_digest(&stage, VELOCITY);
    return scene_close(&stage, figure);
}

#define MIXED(how) \
    .run = time_mixture, .runs_on = is_kith, .entities = CACHED_ENTITIES, .variant = (how)

const workload mixed_calls_workloads[] = {
    {.name = "mix-immediate",
     .summary = "an entity's share of a mix of spawn, destroy, add, remove and set",
     MIXED(AT_ONCE)},
    {.name = "mix-queued",
     .summary = "mix-immediate, queued and applied",
     MIXED(QUEUED),
     .same_result_as = "mix-immediate"},
    {.name = "mix-ensure",
     .summary = "mix-queued, with kith_ensure for each add",
     MIXED(QUEUED_WITH_ENSURE),
     .same_result_as = "mix-immediate"},
    {0},
};
