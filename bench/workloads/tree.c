/* One tree of four children a node. A node's place in the world is the sum of the positions on its
 * path from the root, so a checksum of the places shows the tree's shape. */
#include "model/relations.h"
#include "workloads/shared/scene.h"

typedef struct tree {
    scene stage;
    const relation_ops *ops;
    relation parent;
} tree;

/* Its clock has the time that building took. */
static tree grow_tree(const trial *task) {
    const scene_plan plan = {.steady = TYPES(WORLD_POSITION, POSITION), .studies_relation = true};
    tree grown = {.stage = scene_open(task, plan), .ops = task->contestant->relations};
    scene *stage = &grown.stage;
    grown.parent = grown.ops->declare(stage->world, PARENT);
    scene_start_clock(stage);
    grown.ops->spawn_tree(stage->world, grown.parent, &stage->group, stage->entities);
    scene_stop_clock(stage);
    return grown;
}

/* Only a first pass shows a wrong order: each further one would mend another level. */
static query place_nodes(tree *grown) {
    const query nodes = grown->ops->open_tree_query(grown->stage.world, grown->parent);
    grown->ops->propagate(grown->stage.world, &nodes, (vec3){0});
    scene_digest(&grown->stage, WORLD_POSITION);
    return nodes;
}

static outcome build(const trial *task) {
    tree grown = grow_tree(task);
    place_nodes(&grown);
    return scene_close(&grown.stage, scene_ns_each(&grown.stage, 1));
}

static outcome propagate(const trial *task) {
    tree grown = grow_tree(task);
    scene *stage = &grown.stage;
    const query nodes = place_nodes(&grown);
    const size_t passes = passes_over(stage->group.count);
    stage->elapsed_ns = 0;
    scene_start_clock(stage);
    /* The origin moves, so that each pass changes every node. */
    for (size_t pass = 1; pass <= passes; pass++)
        grown.ops->propagate(stage->world, &nodes, (vec3){.x = (float)pass});
    scene_stop_clock(stage);
    return scene_close(stage, scene_ns_each(stage, passes));
}

static outcome destroy_root(const trial *task) {
    tree grown = grow_tree(task);
    scene *stage = &grown.stage;
    /* One more root lives on, to show that it comes to no harm. */
    cohort bystander = stage->group;
    bystander.count = 1;
    stage->ops->spawn(stage->world, &bystander, &(handle){0});
    stage->elapsed_ns = 0;
    scene_time_destroy(stage, stage->entities, 1);
    return scene_close(stage, scene_ns_each(stage, 1));
}

const workload tree_workloads[] = {
    {.name = "tree-build",
     .summary = "spawn a node under its parent, in a tree of four children a node",
     .run = build,
     .runs_on = has_relations},
    {.name = "tree-propagate",
     .summary = "place a node by its parent's transform",
     .run = propagate,
     .runs_on = has_relations},
    {.name = "tree-destroy",
     .summary = "a node's share of destroying the root",
     .run = destroy_root,
     .runs_on = has_relations},
    {0},
};
