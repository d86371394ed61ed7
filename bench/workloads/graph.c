/* Queries that look beyond their entity: joins of relations, searches up a tree and along a
 * transitive relation, and inherited values. Each adds the PUSH that it finds to the entity's
 * POSITION, so the checksum shows a wrong match, and a match with the wrong entity. */
#include "model/graph.h"

#include "layouts/kith.h"
#include "model/calls.h"
#include "model/relations.h"
#include "workloads/shared/living.h"

#include <stdlib.h>

/* Entities of one table with a relation are best visited by columns, and scattered ones gathered.
 */
static scene open_linked_scene(const trial *task) {
    scene stage =
        scene_populated(task, (scene_plan){.steady = BODY,
                                           .studies_relation = true,
                                           .options.gathered = !has_tables(task->contestant)});
    stage.ops->declare(stage.world, PUSH, sizeof(vec3), false);
    return stage;
}

/* Entities beside the scene's own, each with a PUSH and nothing else. */
static handle_list spawn_pushers(scene *stage, size_t count) {
    void *values = random_values(&stage->random, count, sizeof(vec3));
    const cohort group = scene_cohort(stage, TYPES(PUSH), count, values);
    const handle_list made = {.items = resident_handles(count), .count = count};
    stage->ops->spawn(stage->world, &group, made.items);
    free(values);
    return made;
}

/* One for every `each` of the scene's entities, and two at least. */
static size_t one_for(const scene *stage, size_t each) {
    return stage->group.count < 2 * each ? 2 : stage->group.count / each;
}

static handle_list own_entities(const scene *stage) {
    return (handle_list){.items = stage->entities, .count = stage->group.count};
}

static void link_at_random(scene *stage, link_id link, handle_list sources, handle_list targets) {
    for (size_t i = 0; i < sources.count; i++) {
        const handle *target = &targets.items[random_below(&stage->random, targets.count)];
        stage->ops->graph->link(stage->world, link, &sources.items[i], target, 1);
    }
}

static void link_as_tree(const scene *stage, link_id link, handle_list nodes) {
    for (size_t i = 1; i < nodes.count; i++)
        stage->ops->graph->link(stage->world, link, &nodes.items[i], &nodes.items[parent_index(i)],
                                1);
}

static void answer(scene *stage, void *matches) {
    stage->ops->graph->answer(stage->world, matches);
}

static outcome time_question(scene *stage, question asked, handle anchor) {
    query matches = stage->ops->graph->open_question(stage->world, asked, anchor);
    return scene_close(
        stage, time_living_entities(stage, (frame_plan){.run = answer, .context = &matches}));
}

/* The variant is the percentage of the buildings that the first faction owns, rounded up. */
static outcome workers(const trial *task) {
    scene stage = open_linked_scene(task);
    const graph_ops *graph = stage.ops->graph;
    const handle_list tasks = spawn_pushers(&stage, one_for(&stage, 100));
    const handle_list buildings = spawn_pushers(&stage, one_for(&stage, 1000));
    const handle_list factions = spawn_pushers(&stage, 2);
    for (link_id link = WORKS_ON; link <= OWNED_BY; link++) graph->declare(stage.world, link);
    link_at_random(&stage, WORKS_ON, own_entities(&stage), tasks);
    link_at_random(&stage, LOCATED_IN, tasks, buildings);
    for (size_t i = 0; i < buildings.count; i++) {
        const handle *owner = &factions.items[100 * i >= task->variant * buildings.count];
        graph->link(stage.world, OWNED_BY, &buildings.items[i], owner, 1);
    }
    const outcome result = time_question(&stage, WORKERS_OF, factions.items[0]);
    free(tasks.items);
    free(buildings.items);
    free(factions.items);
    return result;
}

/* The variant is the link_id of the tree. */
static outcome nearest_above(const trial *task) {
    enum { RARITY = 16 };
    const link_id tree = (link_id)task->variant;
    scene stage = open_linked_scene(task);
    vec3 *values = random_values(&stage.random, stage.group.count, sizeof(vec3));
    for (size_t i = 0; i < stage.group.count; i++) {
        if (i == 0 || random_below(&stage.random, RARITY) == 0)
            stage.ops->add(stage.world, &stage.entities[i], 1, (change){PUSH, &values[i]});
    }
    free(values);
    stage.ops->graph->declare(stage.world, tree);
    link_as_tree(&stage, tree, own_entities(&stage));
    return time_question(&stage, tree == CHILD_OF ? NEAREST_PUSH : NEAREST_PARENTS_PUSH, 0);
}

static outcome all_inside(const trial *task) {
    scene stage = open_linked_scene(task);
    const handle_list places = spawn_pushers(&stage, one_for(&stage, 100));
    stage.ops->graph->declare(stage.world, INSIDE);
    link_as_tree(&stage, INSIDE, places);
    link_at_random(&stage, INSIDE, own_entities(&stage), places);
    const outcome result = time_question(&stage, ALL_INSIDE, places.items[1]);
    free(places.items);
    return result;
}

/* ---- Inherited values ---- */

/* The scene's entities are instances of the bases in turn, with a POSITION of their own. */
static scene open_instances(const trial *task) {
    enum { BASES = 10 };
    scene stage = scene_open(
        task,
        (scene_plan){.steady = TYPES(POSITION), .changing = TYPES(PUSH), .options.inherits = true});
    const handle_list bases = spawn_pushers(&stage, BASES);
    for (size_t i = 0; i < BASES; i++) stage.ops->calls->make_prefab(stage.world, bases.items[i]);
    for (size_t i = 0; i < stage.group.count; i++) {
        const handle_list one = {.items = &stage.entities[i], .count = 1};
        stage.ops->graph->instantiate(stage.world, bases.items[i % BASES], one);
        stage.ops->add(stage.world, one.items, 1,
                       (change){POSITION, cohort_value(&stage.group, 0, i)});
    }
    free(bases.items);
    return stage;
}

static outcome inherited_in_query(const trial *task) {
    scene stage = open_instances(task);
    return time_question(&stage, BASE_PUSH, 0);
}

static void get_each(scene *stage, void *context) {
    (void)context;
    scene_record(stage, stage->ops->get(stage->world, stage->entities, stage->group.count, PUSH));
}

static outcome inherited_by_handle(const trial *task) {
    scene stage = open_instances(task);
    scene_shuffle(&stage);
    return scene_close(&stage, time_living_entities(&stage, (frame_plan){.run = get_each}));
}

#define ASKS(body) .run = (body), .runs_on = has_graph

enum { INSTANCES = 20000 };

const workload graph_workloads[] = {
    {.name = "graph-join-most",
     .summary = "an entity's share of a join of three relations, which 90% match",
     .variant = 90,
     ASKS(workers)},
    {.name = "graph-join-few",
     .summary = "an entity's share of a join of three relations, which 1% match",
     .variant = 1,
     ASKS(workers)},
    {.name = "graph-up",
     .summary = "a node reads the value of its nearest ancestor that has one",
     .variant = CHILD_OF,
     ASKS(nearest_above)},
    {.name = "graph-up-parent",
     .summary = "graph-up, in the hierarchy that makes no table for each parent",
     .variant = PARENT_LINK,
     .same_result_as = "graph-up",
     ASKS(nearest_above)},
    {.name = "graph-transitive",
     .summary = "an entity's share of visiting all that is inside one place, at any depth",
     ASKS(all_inside)},
    {.name = "inherited-query",
     .summary = "an instance of one of 10 bases reads an inherited value in a query",
     .entities = INSTANCES,
     ASKS(inherited_in_query)},
    {.name = "inherited-get",
     .summary = "read an inherited value by handle, in random order",
     .entities = INSTANCES,
     ASKS(inherited_by_handle)},
    {0},
};
