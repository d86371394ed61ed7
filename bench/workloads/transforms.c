/* The tree of tree.c in a living world: still, beside unrelated spawns, and under churn.
 *
 * A node keeps its number when it is destroyed and spawned again, and its parent's number is always
 * lower. So no move closes a cycle, and one sweep over the numbers meets parents first. */
#include "layouts/kith.h"
#include "model/relations.h"
#include "support/memory.h"
#include "workloads/shared/living.h"

#include <stdlib.h>

/* The bits of a variant. */
enum { STILL = 1, CHURNING = 2, GATHERED = 4 };

/* The workload's own record of a node, from which it plans changes that suit every layout. */
typedef struct node {
    size_t parent;
    size_t size; /* of its subtree, with itself */
    bool dies;   /* in this frame */
} node;

typedef struct tree {
    relation parent;
    query placing;
    vec3 origin;

    node *nodes;
    size_t quota; /* how many nodes a frame destroys at most, and how many it moves */
    handle_list destroyed;
    branch_list spawned, moved;
} tree;

static bool dies_already(const node *nodes, size_t number) {
    while (number > 0 && !nodes[number].dies) number = nodes[number].parent;
    return number > 0;
}

/* A random node other than the root. */
static size_t pick_node(scene *stage) {
    return 1 + random_below(&stage->random, stage->group.count - 1);
}

static branch choose_parent(scene *stage, node *nodes, size_t number) {
    nodes[number].parent = random_below(&stage->random, number);
    return (branch){number, nodes[number].parent};
}

/* Picks whole subtrees, and passes over those that are too large for what is left of the quota. */
static void plan_deaths(scene *stage, tree *grown) {
    node *nodes = grown->nodes;
    const size_t count = stage->group.count;
    for (size_t i = 0; i < count; i++) nodes[i] = (node){.parent = nodes[i].parent, .size = 1};
    for (size_t i = count - 1; i > 0; i--) nodes[nodes[i].parent].size += nodes[i].size;

    grown->destroyed.count = 0;
    for (size_t left = grown->quota; left > 0;) {
        const size_t number = pick_node(stage);
        const size_t size = nodes[number].size;
        if (size > left || dies_already(nodes, number)) continue;
        nodes[number].dies = true;
        for (size_t above = number; above > 0;) {
            above = nodes[above].parent;
            nodes[above].size -= size;
        }
        grown->destroyed.items[grown->destroyed.count++] = stage->entities[number];
        left -= size;
    }
}

/* Each subtree that dies is spawned again in the same shape, under another parent. */
static void plan_spawns(scene *stage, tree *grown) {
    node *nodes = grown->nodes;
    grown->spawned.count = 0;
    for (size_t i = 1; i < stage->group.count; i++) {
        const bool with_parent = nodes[nodes[i].parent].dies;
        if (!with_parent && !nodes[i].dies) continue;
        nodes[i].dies = true;
        grown->spawned.items[grown->spawned.count++] =
            with_parent ? (branch){i, nodes[i].parent} : choose_parent(stage, nodes, i);
    }
}

static void plan_churn(scene *stage, void *context) {
    tree *grown = context;
    plan_deaths(stage, grown);
    plan_spawns(stage, grown);
    grown->moved.count = grown->quota;
    for (size_t i = 0; i < grown->moved.count; i++)
        grown->moved.items[i] = choose_parent(stage, grown->nodes, pick_node(stage));
}

/* The origin moves, so a node that is placed before its parent spoils the checksum. */
static void place(scene *stage, void *context) {
    tree *grown = context;
    grown->origin.x += 1;
    stage->ops->relations->propagate(stage->world, &grown->placing, grown->origin);
}

/* The frame has its step, since a layout may leave some of the churn's upkeep to that. */
static void churn_and_place(scene *stage, void *context) {
    const relation_ops *ops = stage->ops->relations;
    tree *grown = context;
    stage->ops->destroy(stage->world, grown->destroyed.items, grown->destroyed.count);
    ops->spawn_branches(stage->world, grown->parent, &stage->group, grown->spawned,
                        stage->entities);
    ops->move_branches(stage->world, grown->parent, grown->moved, stage->entities);
    place(stage, grown);
    end_frame(stage->ops, stage->world);
}

/* A third of 1% of the nodes each are destroyed, spawned and moved. */
static double time_churn(scene *stage, tree *grown) {
    enum { FRAMES = 30, NODES_FOR_EACH = 300 };
    const size_t count = stage->group.count;
    grown->quota = (count - 1 + NODES_FOR_EACH - 1) / NODES_FOR_EACH;
    grown->nodes = allocate_zeroed(count, sizeof(node));
    for (size_t i = 1; i < count; i++) grown->nodes[i].parent = parent_index(i);
    grown->destroyed.items = resident_handles(grown->quota + 1);
    grown->spawned.items = allocate_zeroed(grown->quota + 1, sizeof(branch));
    grown->moved.items = allocate_zeroed(grown->quota + 1, sizeof(branch));

    const double figure = time_living_entities(stage, (frame_plan){.frames = FRAMES,
                                                                   .prepare = plan_churn,
                                                                   .run = churn_and_place,
                                                                   .context = grown});
    free(grown->nodes);
    free(grown->destroyed.items);
    free(grown->spawned.items);
    free(grown->moved.items);
    return figure;
}

static outcome transforms(const trial *task) {
    const relation_ops *ops = task->contestant->relations;
    const scene_plan plan = {.steady = TYPES(WORLD_POSITION, POSITION),
                             .studies_relation = true,
                             .options.gathered = task->variant & GATHERED};
    scene stage = scene_open(task, plan);
    tree grown = {.parent = ops->declare(stage.world, PARENT)};
    ops->spawn_tree(stage.world, grown.parent, &stage.group, stage.entities);
    grown.placing = ops->open_tree_query(stage.world, grown.parent);

    if (task->variant & CHURNING) return scene_close(&stage, time_churn(&stage, &grown));
    const frame_plan frames = {.still = task->variant & STILL, .run = place, .context = &grown};
    return scene_close(&stage, time_living_entities(&stage, frames));
}

const workload transforms_workloads[] = {
    {.name = "transforms-still",
     .summary = "a node's share of placing a tree, in a frame that changes no structure",
     .run = transforms,
     .runs_on = has_relations,
     .variant = STILL},
    {.name = "transforms-spawn",
     .summary = "a node's share of placing a tree, beside one unrelated spawn",
     .run = transforms,
     .runs_on = has_relations,
     .same_result_as = "transforms-still"},
    {.name = "transforms-churn",
     .summary = "a node's share of spawning, destroying or moving 1% of a tree, and placing it",
     .run = transforms,
     .runs_on = has_relations,
     .variant = CHURNING},
    {.name = "transforms-still-gathered",
     .summary = "transforms-still, in gathered batches",
     .run = transforms,
     .runs_on = is_kith,
     .variant = STILL | GATHERED,
     .same_result_as = "transforms-still"},
    {.name = "transforms-spawn-gathered",
     .summary = "transforms-spawn, in gathered batches",
     .run = transforms,
     .runs_on = is_kith,
     .variant = GATHERED,
     .same_result_as = "transforms-still-gathered"},
    {.name = "transforms-churn-gathered",
     .summary = "transforms-churn, in gathered batches",
     .run = transforms,
     .runs_on = is_kith,
     .variant = CHURNING | GATHERED,
     .same_result_as = "transforms-churn"},
    {0},
};
