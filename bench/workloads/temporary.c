/* Queries that are made, run once and freed. A frame has several, so that its spark is a small
 * part of it. The figure is for one query. */
#include "layouts/kith_queries.h"
#include "layouts/shared/kith_terms.h"
#include "model/relations.h"
#include "workloads/shared/living.h"
#include "workloads/shared/tags.h"

enum { FRAMES = 6, QUERIES = 12 };

/* Queries for random terms, over entities that have each component with even odds. */
typedef struct lottery {
    size_t terms, components;
    type_list drawn[QUERIES];
} lottery;

static void spawn_at_random(scene *stage, size_t index) {
    float values[MAX_PAYLOADS];
    cohort one = {.count = 1, .types = TYPES(POSITION), .sizes = {sizeof(vec3)}};
    one.values[0] = (vec3 *)stage->group.values[0] + index;
    for (size_t i = 0; i < stage->plan.changing.count; i++) {
        if (random_below(&stage->random, 2)) continue;
        const size_t column = one.types.count++;
        values[column] = random_float(&stage->random);
        one.types.ids[column] = stage->plan.changing.ids[i];
        one.sizes[column] = sizeof(float);
        one.values[column] = &values[column];
    }
    stage->ops->spawn(stage->world, &one, &stage->entities[index]);
}

/* Each query has terms of its own, in any order, so that a layout cannot reuse the last one. */
static void draw_terms(scene *stage, void *context) {
    lottery *game = context;
    uint64_t types[MAX_PAYLOADS] = {0};
    for (size_t i = 0; i < game->components; i++) types[i] = stage->plan.changing.ids[i];
    for (type_list *terms = game->drawn; terms < game->drawn + QUERIES; terms++) {
        shuffle(&stage->random, types, game->components, game->terms);
        terms->count = game->terms;
        for (size_t i = 0; i < game->terms; i++) terms->ids[i] = (type_id)types[i];
    }
}

static void run_drawn(scene *stage, void *context) {
    const lottery *game = context;
    for (size_t i = 0; i < QUERIES; i++)
        scene_record(stage, stage->ops->queries->run_once(stage->world, &game->drawn[i]));
}

/* The variant is the count of terms times MAX_PAYLOADS, plus that of components. */
static outcome random_terms(const trial *task) {
    lottery game = {.terms = task->variant / MAX_PAYLOADS,
                    .components = task->variant % MAX_PAYLOADS};
    trial of_floats = *task;
    of_floats.chosen.payload_size = sizeof(float);
    const scene_plan plan = {.steady = TYPES(POSITION),
                             .changing =
                                 with_types((type_list){0}, FIRST_PAYLOAD, game.components)};
    scene stage = scene_open(&of_floats, plan);
    for (size_t i = 0; i < stage.group.count; i++) spawn_at_random(&stage, i);

    const frame_plan frames = {
        .frames = FRAMES, .prepare = draw_terms, .run = run_drawn, .context = &game};
    return scene_close(&stage, time_living_frames(&stage, frames) / QUERIES);
}

/* The ways in which a query singles out one entity. */
enum { BY_COMPONENT, BY_PARENT, BY_WILDCARD, WAYS };

static void run_each_way(scene *stage, void *context) {
    const kith_query_desc *ways = context;
    for (size_t i = 0; i < QUERIES; i++)
        scene_record(stage, sum_once(kith_world_of(stage->world), &ways[i % WAYS]));
}

/* Gives the last entity all that the queries look for, and describes them. */
static void single_out(scene *stage, kith_query_desc *ways) {
    kith_world *kith = kith_world_of(stage->world);
    const handle rare = stage->entities[stage->group.count - 1];
    const kith_entity target = kith_create(kith);
    const relation link = stage->ops->relations->declare(stage->world, ANY_TARGETS);
    kith_add(kith, rare, kith_id_of(BOOST), stage->spare);
    kith_set_parent(kith, rare, target);
    kith_add(kith, rare, kith_pair(link, target), stage->spare);

    const kith_term common = {.id = kith_id_of(POSITION), .access = KITH_READ};
    ways[BY_COMPONENT] = (kith_query_desc){.terms = {common, {.id = kith_id_of(BOOST)}}};
    ways[BY_PARENT] =
        (kith_query_desc){.terms = {common, {.id = kith_pair(KITH_CHILD_OF, target)}}};
    ways[BY_WILDCARD] = (kith_query_desc){.terms = {{.id = kith_pair(link, KITH_ANY_TARGET)}}};
}

/* The variant is how many entities a table has. */
static outcome one_match(const trial *task) {
    const size_t tables = (task->chosen.entities + task->variant - 1) / task->variant;
    /* Both variants declare the same types, and so differ in their tables alone. */
    const type_list tags = tags_for(task->chosen.entities);
    scene stage = scene_open(
        task, (scene_plan){.steady = TYPES(POSITION), .changing = with_types(tags, BOOST, 1)});
    for (size_t i = 0; i < stage.group.count; i++) spawn_tagged(&stage, i, i % tables);
    kith_query_desc ways[WAYS];
    single_out(&stage, ways);

    /* These queries are short, so they take more frames to time. */
    const frame_plan frames = {.frames = (size_t)8 * FRAMES, .run = run_each_way, .context = ways};
    return scene_close(&stage, time_living_frames(&stage, frames) / QUERIES);
}

#define ONCE(terms, components) \
    .name = "once-" #terms "-of-" #components, \
    .summary = "make, run and free a query for " #terms " of " #components " random components", \
    .run = random_terms, .runs_on = can_run_once, .entities = 65536, \
    .variant = (terms)*MAX_PAYLOADS + (components)

const workload temporary_workloads[] = {
    {ONCE(4, 10)},
    {ONCE(8, 10)},
    {ONCE(4, 16)},
    {.name = "once-few-tables",
     .summary = "make, run and free a query with one match, with a table for each 100 entities",
     .run = one_match,
     .runs_on = is_kith_in_tables,
     .variant = 100},
    {.name = "once-many-tables",
     .summary = "make, run and free a query with one match, with a table for each 10 entities",
     .run = one_match,
     .runs_on = is_kith_in_tables,
     .variant = 10,
     .same_result_as = "once-few-tables"},
    {0},
};
