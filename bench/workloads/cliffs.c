/* Worlds that are ten times the usual size in one way each, to find a cost that is not flat.
 * settings::entities counts whatever the cliff is about. Entities are visited in the order in which
 * they were made, so that a steep ratio points at an algorithm rather than at the cache. */
#include "layouts/shared/kith_terms.h"
#include "support/memory.h"
#include "workloads/shared/tags.h"

#include <assert.h>
#include <stdlib.h>

/* kith's layouts can declare types beyond the model's, after the one for their relation. */
static type_id extra_type(size_t index) {
    return (type_id)(TYPE_COUNT + 1 + index);
}

static void declare_extras(scene *stage, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) stage->ops->declare(stage->world, extra_type(i), size, true);
}

static scene open_with(const trial *task, size_t entities, scene_plan plan) {
    trial resized = *task;
    resized.chosen.entities = entities;
    return scene_open(&resized, plan);
}

static void spawn_all(scene *stage) {
    stage->ops->spawn(stage->world, &stage->group, stage->entities);
}

static void toggle_all(scene *stage) {
    const change what = {BOOST, stage->spare};
    stage->ops->add(stage->world, stage->entities, stage->group.count, what);
    stage->ops->remove(stage->world, stage->entities, stage->group.count, what);
}

/* Destroys the entities on the clock, and then lets the collector clear up after them. */
static outcome tear_down(scene *stage, size_t operations) {
    scene_digest(stage, stage->plan.steady.ids[0]);
    scene_time_destroy(stage, stage->entities, stage->group.count);
    const double figure = stage->elapsed_ns / (double)operations;
    const double pause = scene_longest_collection(stage);
    outcome result = scene_close(stage, figure);
    result.pause_ns = pause;
    return result;
}

static outcome many_entities(const trial *task) {
    scene stage = scene_open(task, (scene_plan){.steady = BODY, .changing = TYPES(BOOST)});
    scene_start_clock(&stage);
    spawn_all(&stage);
    toggle_all(&stage);
    scene_stop_clock(&stage);
    return tear_down(&stage, stage.group.count);
}

static outcome many_tables(const trial *task) {
    const size_t tables = task->chosen.entities;
    scene stage = scene_open(task, (scene_plan){.steady = BODY, .changing = tags_for(tables)});
    const query moving = open_query(stage.ops, stage.world, TYPES(POSITION, VELOCITY));
    scene_start_clock(&stage);
    for (size_t i = 0; i < tables; i++) spawn_tagged(&stage, i, i);
    stage.ops->run(stage.world, &moving, SYSTEM_MOVE, NULL);
    scene_stop_clock(&stage);
    return tear_down(&stage, tables);
}

static outcome many_types(const trial *task) {
    enum { USERS = 10 };
    const size_t types = task->chosen.entities;
    scene stage =
        open_with(task, types * USERS, (scene_plan){.steady = BODY, .changing = TYPES(BOOST)});
    spawn_all(&stage);
    scene_start_clock(&stage);
    declare_extras(&stage, types, sizeof(boost));
    for (size_t i = 0; i < types; i++)
        stage.ops->add(stage.world, stage.entities + i * USERS, USERS,
                       (change){extra_type(i), stage.spare});
    scene_stop_clock(&stage);
    return tear_down(&stage, types);
}

/* Each query has a tag of its own, so a table matches one however many there are. */
static outcome many_queries(const trial *task) {
    enum { TABLES = 2048, WAVES = 4 };
    const size_t queries = task->chosen.entities;
    scene stage =
        open_with(task, TABLES, (scene_plan){.steady = BODY, .changing = tags_for(TABLES)});
    declare_extras(&stage, queries, 0);
    assert(queries > 0);
    for (size_t i = 0; i < queries; i++)
        open_query(stage.ops, stage.world, TYPES(POSITION, extra_type(i)));

    scene_start_clock(&stage);
    for (size_t wave = 0; wave < WAVES; wave++) {
        if (wave > 0) {
            stage.ops->destroy(stage.world, stage.entities, TABLES);
            kith_gc(kith_world_of(stage.world));
        }
        for (size_t i = 0; i < TABLES; i++) {
            spawn_tagged(&stage, i, i);
            stage.ops->add(stage.world, &stage.entities[i], 1,
                           (change){extra_type(i % queries), NULL});
        }
    }
    scene_stop_clock(&stage);
    return tear_down(&stage, (size_t)TABLES * WAVES);
}

enum { BULKY_ENTITIES = 10000 };

static outcome carry(const trial *task, size_t components, size_t size, size_t operations_each) {
    const scene_plan plan = {.steady = TYPES(POSITION), .changing = TYPES(BOOST)};
    scene stage = open_with(task, BULKY_ENTITIES, plan);
    declare_extras(&stage, components, size);
    void *value = random_values(&stage.random, 1, size);
    kith_value *values = allocate_zeroed(1 + components, sizeof *values);
    for (size_t i = 0; i < components; i++)
        values[1 + i] = (kith_value){.id = kith_id_of(extra_type(i)), .data = value};

    scene_start_clock(&stage);
    for (size_t i = 0; i < BULKY_ENTITIES; i++)
        stage.entities[i] = kith_spawn(kith_world_of(stage.world),
                                       describe_values(&stage.group, i, values), 1 + components);
    toggle_all(&stage);
    scene_stop_clock(&stage);
    free(values);
    free(value);
    return tear_down(&stage, BULKY_ENTITIES * operations_each);
}

static outcome many_components(const trial *task) {
    return carry(task, task->chosen.entities, sizeof(vec3), task->chosen.entities);
}

static outcome large_component(const trial *task) {
    return carry(task, 1, task->chosen.entities, task->chosen.entities);
}

static outcome long_queue(const trial *task) {
    scene stage = scene_populated(task, (scene_plan){.steady = BODY, .changing = TYPES(BOOST)});
    const query all = open_query(stage.ops, stage.world, TYPES(POSITION));
    scene_start_clock(&stage);
    stage.ops->add_in_loop(stage.world, &all, (change){BOOST, stage.spare});
    scene_stop_clock(&stage);
    scene_digest(&stage, BOOST);
    return tear_down(&stage, stage.group.count);
}

#define CLIFF(body, where, size) \
    .run = (body), .runs_on = (where), .entities = (size), .cliff = true

const workload cliffs_workloads[] = {
    {.name = "many-entities",
     .summary = "an entity is spawned, gains and loses a component, and dies",
     CLIFF(many_entities, is_kith, 10000000)},
    {.name = "many-tables",
     .summary = "a table is made, visited and emptied",
     CLIFF(many_tables, has_tables, 1000000)},
    {.name = "many-types",
     .summary = "a type is registered and given to ten entities, which die",
     CLIFF(many_types, is_kith, 10000)},
    {.name = "many-queries",
     .summary = "two tables come and go, and one query matches one of them",
     CLIFF(many_queries, has_tables, 1000)},
    {.name = "many-components",
     .summary = "a component's share of an entity's life, as in many-entities",
     CLIFF(many_components, is_kith, 64)},
    {.name = "large-component",
     .summary = "a byte's share of an entity's life, as in many-entities",
     CLIFF(large_component, is_kith, 4096)},
    {.name = "long-queue",
     .summary = "an add is queued and applied, and its entity dies",
     CLIFF(long_queue, is_kith, 1000000)},
    {0},
};
