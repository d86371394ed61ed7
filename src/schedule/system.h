/* A system, and a task: what a system or a query brings to a parallel run. */
#ifndef KITHI_SCHEDULE_SYSTEM_H
#define KITHI_SCHEDULE_SYSTEM_H

#include "world/api/iter.h"
#include "world/events/callback.h"

#include <kith/system.h>

typedef struct kithi_task {
    struct kithi_task *next; /* of the same run */
    kith_query *query;       /* NULL for a system without terms */
    kithi_body body;
    const char *name;   /* a concurrent system's, if it has one */
    bool is_due;        /* else it only forbids the others to touch what it would write */
    bool is_parallel;   /* it is cut into many work items, and not one */
    bool is_concurrent; /* it is such a system's */

    /* The rest starts as zero, and is the run's to fill in. */
    bool has_loop, was_stopped;
    size_t first_cursor; /* among the owner's; one follows for each further thread */
    kithi_atomic next_cursor, has_had_a_batch, has_failed;
    double seconds; /* of all a concurrent one's work items */
} kithi_task;

/* Room for order.c to work in. */
typedef struct kithi_order_node {
    kith_system *before, *after; /* those that it names, if they are in its phase */
    kith_system *next;
    size_t awaited; /* how many that name it as `before` have not been placed */
    size_t key;
    bool has_follower;
} kithi_order_node;

typedef void kithi_moment_fn(kith_world *world, void *ctx);

struct kith_system {
    kithi_callback callback;
    int listed_phase; /* `stats.phase` as of the last tidying */
    bool is_freed, has_started, is_immediate;
    bool is_plain;       /* a run of it is no more than its function and its queue */
    bool joins_previous; /* it is in the group of the system before it in the list */
    kith_query *query;   /* NULL if it has no terms */
    kith_batch_fn *fn;
    /* Without the name, which is the callback's. It owns `before` and `after`. A freed system is
     * not enabled. */
    kith_system_stats stats;

    bool (*when)(const kith_world *world, void *ctx);
    kithi_moment_fn *begin, *end;
    uint64_t timer_key; /* 0 if it has no interval: see timer.h */
    kithi_order_node node;

    /* Of its current run, unless it is plain. */
    kithi_task task;
    kithi_moment_fn *owed_end;
};

static inline kith_system *kithi_system_at(const kithi_link *link) {
    return KITHI_OWNER(link, kith_system, callback.link);
}

/* What a profiler calls a system that has this name, or none. */
static inline const char *kithi_zone_of(const char *name) {
    return name ? name : "system";
}

/* Whether a system is to stay: it is not freed, nor left from before the load that is open. */
static inline bool kithi_is_current(const kith_system *system) {
    const kithi_origin loading = system->callback.core->modules.loading;
    return !system->is_freed &&
           !(loading.load && kithi_is_outdated(system->callback.origin, loading));
}

#endif
