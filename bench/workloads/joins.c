/* Queries that join sets which were filled in unrelated orders. The variant is a join_id. */
#include "layouts/kith.h"
#include "workloads/shared/living.h"

typedef struct joining {
    join_id join;
    query matches;
} joining;

/* Gives the type to one in `rarity` of the entities, in random order. Each has a value of its own,
 * so the checksum shows a join that mixes entities up. */
static void fill_set(scene *stage, type_id type, size_t rarity) {
    rng *random = &stage->random;
    scene_shuffle(stage);
    for (size_t i = 0; i * rarity < stage->group.count; i++) {
        vec3 value;
        value.x = random_float(random);
        value.y = random_float(random);
        value.z = random_float(random);
        stage->ops->add(stage->world, &stage->entities[i], 1, (change){type, &value});
    }
}

static void run_join(scene *stage, void *context) {
    const joining *job = context;
    stage->ops->queries->run_join(stage->world, &job->matches, job->join);
}

static outcome time_join(const trial *task, bool gathered) {
    const join_id join = (join_id)task->variant;
    const scene_plan plan = {.steady = BODY,
                             .changing = TYPES(FIRST_SET, SECOND_SET, THIRD_SET, EXCLUDED_SET),
                             .options.gathered = gathered};
    scene stage = scene_populated(task, plan);
    for (type_id set = FIRST_SET; set <= THIRD_SET; set++) fill_set(&stage, set, 2);
    fill_set(&stage, EXCLUDED_SET, 10);

    joining job = {join, stage.ops->queries->open_join(stage.world, join)};
    const double figure =
        time_living_entities(&stage, (frame_plan){.run = run_join, .context = &job});
    scene_digest(&stage, FIRST_SET);
    return scene_close(&stage, figure);
}

static outcome by_columns(const trial *task) {
    return time_join(task, false);
}

static outcome by_gathering(const trial *task) {
    return time_join(task, true);
}

#define JOIN(stem, join, terms) \
    .name = "join-" stem, .summary = "an entity's share of a join of " terms, .run = by_columns, \
    .runs_on = has_joins, .variant = (join)
#define GATHERED(stem, join) \
    .name = "join-" stem "-gathered", .summary = "join-" stem ", in gathered batches", \
    .run = by_gathering, .runs_on = is_kith, .variant = (join), .same_result_as = "join-" stem

const workload joins_workloads[] = {
    {JOIN("mixed", JOIN_MIXED, "a table and a set")},
    {JOIN("two", JOIN_TWO, "2 sets")},
    {JOIN("three", JOIN_THREE, "3 sets")},
    {JOIN("optional", JOIN_OPTIONAL, "2 sets, an optional one and an excluded one")},
    {GATHERED("mixed", JOIN_MIXED)},
    {GATHERED("two", JOIN_TWO)},
    {GATHERED("three", JOIN_THREE)},
    {GATHERED("optional", JOIN_OPTIONAL)},
    {0},
};
