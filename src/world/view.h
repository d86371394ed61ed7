/* A world is a view of a core. The core has the entities, queries, observers and systems. A view
 * has what belongs to one caller: its queue, what holds that queue back, and its errors. The
 * world's owner has one, and each work item of a parallel run has its own: see workers.h. */
#ifndef KITHI_WORLD_VIEW_H
#define KITHI_WORLD_VIEW_H

#include "base/atomic.h"
#include "base/thread.h"
#include "query/run/cursor.h"
#include "world/command.h"

#include <kith/world.h>

typedef enum kithi_role {
    KITHI_OWNER_VIEW,
    KITHI_LENT_VIEW, /* it refuses every call: the owner's during a parallel run, a worker's outside
                      */
    KITHI_WORKER_VIEW
} kithi_role;

struct kith_world {
    /* The store's, for the owner's view while it is not lent; else NULL. kith_key_lookup() reads it
     * here, at the start. */
    const struct kith_bound_types *bound;
    struct kithi_core *core;
    kithi_role role;

    bool is_queueing;       /* one of the next three holds the queue back */
    bool is_force_deferred; /* by a system, an observer, a work item or a drain */
    size_t defers;
    size_t open_loops;
    /* Those of the open loops, oldest first, and then spare ones. An iterator may outlast its loop
     * and still look at its cursor, so each stays as long as the view. */
    KITHI_ARRAY(kithi_cursor *) cursors;
    uint64_t tickets; /* how many loops have been opened */
    uint64_t unwinds; /* how often kith_unwind() has been called */
    kithi_queue queue;

    kithi_heap *heap;    /* the store's, or a worker's own */
    kithi_arena scratch; /* a call takes from it, and rewinds it before it returns */
    kithi_fault fault;
    kith_status last_error;
    void *binding_slot;
    char query_name[128]; /* for the fault: longer than a message shows, so that one cuts it cleanly
                           */
};

/* See events/audience.h. */
typedef struct kithi_observers {
    kithi_link all;
    kithi_audience of_any_type; /* each type has its own */
    kithi_map of_pairs;         /* from an id with an exact target to the first of its chain */
    kithi_event_counts wanted;  /* by all of them */
    unsigned events;            /* the kith_event bits that any of them wants */
    uint64_t edits;
    uint64_t raised; /* how many events have been raised, which numbers them */
    bool are_muted;
    bool value_is_old;
    const void *value;                   /* of the event that is being raised, if it has one */
    struct kith_observer *first_watcher; /* of those that hear events without an id */
    const struct kithi_matcher *matcher; /* set once an observer is made: see events/matcher.h */
} kithi_observers;

/* The handles that the entity index was going to issue next, as an array, so that a work item finds
 * its block without walking the free slots. It is kept from one run to the next. */
typedef struct kithi_free_view {
    KITHI_ARRAY(kith_entity) handles;
    uint32_t free_count; /* the index's, at that time */
    uint64_t rewrites;   /* likewise */
} kithi_free_view;

/* The views of the work items, and what they share while they run. */
typedef struct kithi_workers {
    KITHI_ARRAY(struct kithi_worker *) all;
    bool queue_uses_their_memory;
    kithi_free_view free;
    uint64_t runs; /* how many times they have been started */
    kithi_monitor monitor;
    struct kithi_parallel_run *run; /* while the owner's view is lent */
    kithi_atomic trespasses;        /* calls on that view meanwhile */
    kithi_atomic trespassing_call;  /* the address of its name */
} kithi_workers;

/* See schedule/timer.h. The times are in seconds. */
typedef struct kithi_timer {
    uint64_t key;
    double since_beat; /* since its system was last due */
    double since_run;  /* since that last ran, which was as late as the step made it */
} kithi_timer;

/* What the layer above keeps here. */
typedef struct kithi_schedule {
    kithi_link systems;
    bool is_stepping, needs_tidying;
    bool has_constraints; /* some system has, or has had, a `before` or an `after` */
    double time_owed;     /* to KITH_PHASE_FIXED */
    double dropped_seconds;
    KITHI_ARRAY(kithi_timer) timers;
    size_t timed_systems; /* those with an interval */
    kithi_atomic should_quit;
    kithi_atomic is_profiled; /* somebody has asked for a system's figures */
    struct kithi_thread_pool *pool;
    void (*free_systems)(struct kithi_core *core); /* set once there are any */
} kithi_schedule;

typedef struct kithi_modules {
    kithi_origin loading;
    uint64_t loads;
    kithi_map places; /* from each module to the kithi_rank::place that its first load got */
    kith_status first_failure; /* since the latest load began */
} kithi_modules;

/* A user's context, and what ends it, if anything does. */
typedef struct kithi_context {
    void *ctx;
    void (*free)(void *ctx);
} kithi_context;

/* A system or an observer that is running: see events/callback.h. */
typedef struct kithi_running {
    const struct kithi_callback *callback; /* NULL if there is none, or it has been freed */
    kithi_context retired;                 /* the one that it is using, if it has lost that */
} kithi_running;

enum { KITHI_MESSAGE_SIZE = 1024 };

typedef struct kithi_core {
    kithi_store store;
    kithi_queries queries;
    kithi_observers observers;
    kith_world view;             /* the owner's */
    uint32_t buffers_trimmed_at; /* on the collector's clock */
    kith_world_desc desc;        /* resolved; it owns the name */
    kithi_workers workers;
    kithi_schedule schedule;
    uint64_t callback_clock;  /* for the serials and ranks of observers and systems */
    kithi_map callback_names; /* from the hash of a name to the callbacks that have it */
    kithi_running running_system, running_observer;
    kithi_modules modules;
    kithi_link snapshots;
    void (*free_snapshots)(struct kithi_core *core); /* set once there are any */
    bool is_trying;                                  /* in kith_try() */
    char last_message[KITHI_MESSAGE_SIZE];
} kithi_core;

/* Readies a view that is all zero. */
void kithi_view_init(kith_world *view, kithi_core *core, kithi_heap *heap);

/* Drops what it has queued, and frees its memory. */
void kithi_view_free(kith_world *view);

static inline void kithi_set_role(kith_world *view, kithi_role role) {
    view->role = role;
    view->bound = role == KITHI_OWNER_VIEW ? &view->core->store.types.bound : NULL;
}

/* Tells the world's profiler, if it has one, that a zone begins or ends on this thread. */
static inline void kithi_mark_zone(const kithi_core *core, const char *name, bool begins) {
    if (KITHI_UNLIKELY(core->desc.on_zone)) core->desc.on_zone(name, begins, core->desc.ctx);
}

/* Counts a call on the owner's view while it is lent, from any thread, to be reported later. */
KITHI_COLD void kithi_note_trespass(const kith_world *world, const char *call);

/* The first step of every public call: whether there is a world that this thread may touch. */
KITHI_HOT bool kithi_admits(const kith_world *world, const char *call) {
    if (KITHI_UNLIKELY(!world)) return false;
    if (!KITHI_UNLIKELY(world->role == KITHI_LENT_VIEW)) return true;
    kithi_note_trespass(world, call);
    return false;
}

/* The status of a call that was not admitted. */
static inline kith_status kithi_refusal(const kith_world *world) {
    return world ? KITH_ERR_BUSY : KITH_ERR_ARGUMENT;
}

KITHI_HOT kithi_store *kithi_store_of(const kith_world *world) {
    return &world->core->store;
}

/* Look-ups take a const world, and report through it. */
KITHI_HOT kithi_fault *kithi_fault_of(const kith_world *world) {
    return kithi_unconst(&world->fault);
}

/* A piece of one of its arenas; NULL, with the fault, if memory runs out. */
void *kithi_take(kith_world *world, kithi_arena *arena, size_t size, size_t align);

KITHI_HOT void *kithi_take_inline(kith_world *world, kithi_arena *arena, size_t size,
                                  size_t align) {
    void *piece = kithi_arena_try_take(arena, size, align);
    return KITHI_UNLIKELY(!piece) ? kithi_take(world, arena, size, align) : piece;
}

#endif
