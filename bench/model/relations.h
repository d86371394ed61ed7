/* What a layout with relations offers, and the bodies of the timed loops over them. As in
 * model/layout.h, each operation covers many entities. */
#ifndef BENCH_RELATIONS_H
#define BENCH_RELATIONS_H

#include "model/layout.h"

#include <string.h>

/* A relation, as its layout names it. A store has one at most. */
typedef uint64_t relation;

typedef enum relation_kind {
    ANY_TARGETS, /* its pairs have an `offset`, and go when their target dies */
    ONE_TARGET,  /* the same, but exclusive */
    PARENT       /* no value; exclusive and acyclic, and a source dies with its target */
} relation_kind;

typedef struct offset {
    float x, y;
} offset;

/* Three arrays of `count` items. */
typedef struct pair_list {
    size_t count;
    const handle *sources, *targets;
    const offset *offsets;
} pair_list;

/* Sources with the same target, and with the columns of the query's terms. */
typedef struct pair_batch {
    batch sources;
    const offset *offsets;
    handle target;
} pair_batch;

/* A node of a tree and its parent, as places in an array of handles. */
typedef struct branch {
    size_t node, parent;
} branch;

typedef struct branch_list {
    branch *items;
    size_t count;
} branch_list;

typedef void pair_system_fn(const pair_batch *pairs, void *context);
typedef void relate_fn(store *world, relation type, const pair_list *pairs);

typedef enum pair_system_id { SYSTEM_TALLY, SYSTEM_DRIFT } pair_system_id;

typedef struct relation_ops {
    /* The relation is the studied type. */
    relation (*declare)(store *world, relation_kind kind);

    relate_fn *add;      /* one at a time */
    relate_fn *retarget; /* likewise, each in place of its source's present pair */
    /* Its matches are the pairs, with any target, whose sources have the terms. */
    query (*open_pair_query)(store *world, relation type, type_list terms);
    void (*run)(store *world, const query *matches, pair_system_id system, void *context);
    /* Runs any function, at an indirect call for each batch: for checksums. */
    void (*visit)(store *world, const query *matches, pair_system_fn *body, void *context);

    /* Spawns one at a time. The first is the root, and parent_index() places the others. */
    void (*spawn_tree)(store *world, relation parent, const cohort *nodes, handle *out);
    /* Spawns the listed nodes in order, each with the cohort's values at its place. */
    void (*spawn_branches)(store *world, relation parent, const cohort *values, branch_list added,
                           handle *nodes);
    /* Gives each listed node its new parent, one at a time. Its descendants go with it. */
    void (*move_branches)(store *world, relation parent, branch_list moved, const handle *nodes);
    query (*open_tree_query)(store *world, relation parent);
    /* Runs place_system(), parents before children. `origin` stands in for a root's parent. */
    void (*propagate)(store *world, const query *nodes, vec3 origin);
} relation_ops;

static inline bool has_relations(const layout *contestant) {
    return contestant->relations != NULL;
}

/* A tree has four children a node, and is numbered level by level. */
static inline size_t parent_index(size_t child) {
    return (child - 1) / 4;
}

static inline uint64_t tally_of(const offset *value, handle target) {
    uint64_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    return bits ^ target;
}

/* No terms. The context points to the sum of tally_of(). */
static inline void tally_system(const pair_batch *pairs, void *context) {
    uint64_t sum = 0;
    for (size_t i = 0; i < pairs->sources.count; i++)
        sum += tally_of(&pairs->offsets[i], pairs->target);
    *(uint64_t *)context += sum;
}

/* POSITION, VELOCITY. */
static inline void drift_system(const pair_batch *pairs, void *context) {
    vec3 *position = (vec3 *)pairs->sources.columns[0];
    const vec3 *velocity = (const vec3 *)pairs->sources.columns[1];
    (void)context;
    for (size_t i = 0; i < pairs->sources.count; i++) {
        position[i].x += velocity[i].x + pairs->offsets[i].x;
        position[i].y += velocity[i].y + pairs->offsets[i].y;
        position[i].z += velocity[i].z;
    }
}

static inline void place_node(vec3 *in_world, const vec3 *local, vec3 parent) {
    in_world->x = parent.x + local->x;
    in_world->y = parent.y + local->y;
    in_world->z = parent.z + local->z;
}

/* WORLD_POSITION, POSITION, of siblings. `parent` is their parent's WORLD_POSITION. */
static inline void place_system(const batch *siblings, vec3 parent) {
    vec3 *in_world = (vec3 *)siblings->columns[0];
    const vec3 *local = (const vec3 *)siblings->columns[1];
    for (size_t i = 0; i < siblings->count; i++) place_node(&in_world[i], &local[i], parent);
}

#endif
