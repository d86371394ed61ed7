/* A world is a view of a core. The core has the entities and the queries; the view has what
 * belongs to one caller: its queue, what holds that queue back, and its errors. */
#ifndef KITHI_WORLD_VIEW_H
#define KITHI_WORLD_VIEW_H

#include "query/cache.h"
#include "world/command.h"

#include <kith/world.h>

/* An iteration that is open. */
typedef struct kithi_loop {
    const kith_query *query;
    uint64_t ticket;
} kithi_loop;

struct kith_world {
    struct kithi_core *core;

    bool is_queueing; /* one of the next three holds the queue */
    bool is_draining;
    size_t defers;
    KITHI_ARRAY(kithi_loop) loops;
    uint64_t tickets; /* how many loops have been opened */
    uint64_t epoch;   /* changes when a loop is closed, so that the others look again */
    kithi_queue queue;

    kithi_arena scratch; /* a call takes from it, and rewinds it before it returns */
    kithi_fault fault;
    kith_status last_error;
};

typedef struct kithi_core {
    kithi_store store;
    kithi_queries queries;
    kith_world view;                /* the caller's */
    kithi_map copy_of, original_of; /* a clone's, kept for the next */
    const char *name;
    kith_error_fn *on_error;
    void *error_ctx;
    uint32_t buffers_trimmed_at; /* on the collector's clock */
} kithi_core;

KITHI_HOT kithi_store *kithi_store_of(const kith_world *world) {
    return &world->core->store;
}

KITHI_HOT kithi_heap *kithi_heap_of(const kith_world *world) {
    return &world->core->store.heap;
}

/* Look-ups take a const world, and report through it. */
KITHI_HOT kithi_fault *kithi_fault_of(const kith_world *world) {
    return kithi_unconst(&world->fault);
}

/* A piece of one of its arenas; NULL, with the fault, if memory runs out. */
KITHI_HOT void *kithi_take(kith_world *world, kithi_arena *arena, size_t size, size_t align) {
    void *piece = kithi_arena_take(kithi_heap_of(world), arena, size, align);
    return kithi_allocated(&world->fault, piece != NULL) ? piece : NULL;
}

#endif
