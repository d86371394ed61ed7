/* A layout: one way to store entities, and so one contestant.
 *
 * Each operation covers many entities and loops inside the layout, so that no entity costs an
 * indirect call. One that is NULL makes the workloads that need it not applicable. None returns
 * an error: it calls fail(). The headers of model/ also compile as C++. */
#ifndef BENCH_LAYOUT_H
#define BENCH_LAYOUT_H

#include "model/systems.h"

#include <stdbool.h>

/* Ratios are to this layout. */
#define REFERENCE_LAYOUT "archetype"

/* A layout's world. Each layout defines the struct in its own file. */
typedef struct store store;

typedef struct store_options {
    bool counted;     /* all of its memory must come from support/memory.h */
    bool described;   /* its components are floats, and a layout that can is told so */
    bool gathered;    /* kith gathers the batches of its tree queries, joins and searches */
    bool inherits;    /* instances inherit the types that model/graph.h names, and own the rest */
    uint32_t threads; /* for a layout that has parallel systems; 0 means 1 */
} store_options;

/* Entities to make, all with the same types. */
typedef struct cohort {
    size_t count;
    type_list types;
    size_t sizes[MAX_LISTED];
    void *values[MAX_LISTED]; /* for each of the types, an array of `count` values */
} cohort;

static inline const void *cohort_value(const cohort *group, size_t column, size_t index) {
    return (const char *)group->values[column] + index * group->sizes[column];
}

/* The entities that have all of these types, which are MAX_TERMS at most. */
typedef struct query {
    type_list terms;
    void *prepared; /* the layout's own */
} query;

/* A component to add. Removals ignore the value. */
typedef struct change {
    type_id type;
    const void *value;
} change;

typedef void spawn_fn(store *world, const cohort *group, handle *out);
typedef void destroy_fn(store *world, const handle *entities, size_t count);
typedef void change_listed_fn(store *world, const handle *entities, size_t count, change what);
typedef void change_matches_fn(store *world, const query *matches, change what);

typedef struct layout {
    const char *name;
    const char *summary;
    bool own_allocator; /* it cannot honour store_options::counted */

    store *(*open)(store_options wanted);
    void (*close)(store *world);
    /* `studied` marks the types whose storage the workload is about. */
    void (*declare)(store *world, type_id type, size_t size, bool studied);

    spawn_fn *spawn;      /* one at a time */
    spawn_fn *spawn_many; /* of types that have values */
    /* Destroys the entities that the latest system listed, which are in the order of its visits. */
    destroy_fn *destroy_visited;
    /* Looks each entity's value up, and sums the first 32 bits of them. */
    uint64_t (*get)(store *world, const handle *entities, size_t count, type_id type);
    void (*run)(store *world, const query *matches, system_id system, void *context);
    /* Runs any function, at an indirect call for each batch: for checksums and heavy bodies. */
    void (*visit)(store *world, const query *matches, system_fn *body, void *context);

    /* The rest are optional. */

    /* `close` frees the queries that were not released. */
    void (*prepare_query)(store *world, query *matches);
    void (*release_query)(query *matches);

    destroy_fn *destroy; /* one at a time, in any order */
    /* A layout that has `add` has all six of these. */
    change_listed_fn *add, *remove;
    change_matches_fn *add_in_loop, *remove_in_loop;
    /* No entity has the type before the first, and only matches have it before the second. */
    change_matches_fn *add_all, *remove_all;

    /* What an engine calls once a frame: it runs the world's own systems, and keeps house. */
    void (*step)(store *world);
    /* The housekeeping of one step, alone. Returns whether work remains. */
    bool (*collect)(store *world);
    /* Only for a layout that makes a table for each combination of the studied types. */
    size_t (*table_count)(store *world);

    /* From model/relations.h, with every member set. It needs `destroy` too. */
    const struct relation_ops *relations;
    /* From model/snapshots.h, with every member set. */
    const struct snapshot_ops *snapshots;
    /* From model/queries.h. It needs `destroy` and `add` too, and `relations` needs it. */
    const struct query_ops *queries;
    /* From model/calls.h. It needs `queries` too. */
    const struct call_ops *calls;
    /* From model/graph.h, with every member set. It needs all of `calls` but the held look-ups. */
    const struct graph_ops *graph;
} layout;

static inline bool can_destroy(const layout *contestant) {
    return contestant->destroy != NULL;
}

static inline bool can_change(const layout *contestant) {
    return contestant->add != NULL;
}

static inline bool has_tables(const layout *contestant) {
    return contestant->collect != NULL && contestant->table_count != NULL;
}

static inline query open_query(const layout *ops, store *world, type_list terms) {
    query matches = {terms, NULL};
    if (ops->prepare_query != NULL) ops->prepare_query(world, &matches);
    return matches;
}

static inline void close_query(const layout *ops, query *matches) {
    if (ops->release_query != NULL) ops->release_query(matches);
}

static inline void end_frame(const layout *ops, store *world) {
    if (ops->step != NULL) ops->step(world);
}

#endif
