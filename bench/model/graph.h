/* What a layout offers for the workloads that ask a graph: joins, searches and inheritance. As in
 * model/layout.h, each operation covers many entities. */
#ifndef BENCH_GRAPH_H
#define BENCH_GRAPH_H

#include "model/layout.h"

/* The relations, which are tags. They are the studied types. */
typedef enum link_id {
    WORKS_ON,    /* exclusive: from a worker to a task */
    LOCATED_IN,  /* exclusive: from a task to a building */
    OWNED_BY,    /* exclusive: from a building to a faction */
    INSIDE,      /* transitive */
    CHILD_OF,    /* exclusive and acyclic, and a source dies with its target */
    PARENT_LINK, /* the same, in the layout's own storage that makes no table for each parent */
    LINKS
} link_id;

/* A vec3 that is not on the entities which it moves. */
enum { PUSH = FIRST_FORCE };

/* Each asks for POSITION, and for a PUSH to add to it. Two name an entity, their `anchor`. */
typedef enum question {
    WORKERS_OF,           /* the PUSH of a worker's building, if the anchor owns that */
    NEAREST_PUSH,         /* that of the nearest ancestor which has one */
    NEAREST_PARENTS_PUSH, /* the same, through PARENT_LINK in place of CHILD_OF */
    ALL_INSIDE,           /* that of the anchor, for all that is inside it at any depth */
    BASE_PUSH             /* the one that it inherits */
} question;

typedef struct graph_ops {
    void (*declare)(store *world, link_id link);
    /* Gives each source a pair with the target at its place, one at a time. */
    void (*link)(store *world, link_id link, const handle *sources, const handle *targets,
                 size_t count);

    query (*open_question)(store *world, question asked, handle anchor);
    /* Runs push() on each match. */
    void (*answer)(store *world, const query *matches);

    /* Fills the list with the roots of new instances of a prefab: see store_options::inherits. */
    void (*instantiate)(store *world, handle prefab, handle_list out);
} graph_ops;

static inline bool has_graph(const layout *contestant) {
    return contestant->graph != NULL;
}

/* Under store_options::inherits. */
static inline bool is_inheritable(type_id type) {
    return type >= FIRST_FORCE;
}

static inline void push(vec3 *position, vec3 by) {
    position->x += by.x;
    position->y += by.y;
    position->z += by.z;
}

static inline void push_all(vec3 *positions, size_t count, vec3 by) {
    for (size_t i = 0; i < count; i++) push(&positions[i], by);
}

#endif
