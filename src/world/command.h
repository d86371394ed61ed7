/* The queue's contents: a list of commands, which lies in an arena with their values. */
#ifndef KITHI_WORLD_COMMAND_H
#define KITHI_WORLD_COMMAND_H

#include "base/arena.h"
#include "base/map.h"
#include "storage/spawn.h"

#include <kith/query.h>

/* The public calls that can be queued. */
typedef enum kithi_call {
    KITHI_ADD,
    KITHI_SET,
    KITHI_SET_MOVE,
    KITHI_ENSURE,         /* its caller has the value, so it overwrites */
    KITHI_ENSURE_PRESENT, /* it only adds: its caller has a value that the queue may remove */
    KITHI_REMOVE,
    KITHI_DESTROY,
    KITHI_CREATE,
    KITHI_SPAWN,
    KITHI_SPAWN_MANY,
    KITHI_ADD_ALL,
    KITHI_SET_ALL,
    KITHI_REMOVE_ALL,
    KITHI_DESTROY_ALL
} kithi_call;

/* Its name, for messages. */
const char *kithi_call_name(kithi_call call);

static inline bool kithi_call_spawns(kithi_call call) {
    return call >= KITHI_CREATE && call <= KITHI_SPAWN_MANY;
}

static inline bool kithi_call_is_bulk(kithi_call call) {
    return call >= KITHI_ADD_ALL;
}

typedef struct kithi_command {
    struct kithi_command *next;
    union {
        kith_entity entity;
        kith_query *query;
        kithi_spawn *spawn;
    };
    kith_id id;
    void *value; /* the command owns it; NULL for a tag, and for the initial value */
    kithi_call call;
} kithi_command;

/* An index of the commands. It is brought up to date when it is asked, so that queueing pays
 * nothing for it. */
typedef struct kithi_queue_index {
    kithi_map map;
    kithi_command *last_seen;
} kithi_queue_index;

typedef struct kithi_queue {
    kithi_command *first;
    kithi_command **end; /* where the next one is linked */
    kithi_arena arena;
    bool has_bulk_calls, has_removals;
    kithi_queue_index losers; /* the entities that something is removed from */
    kithi_queue_index values; /* the latest word on each (entity, id) */
} kithi_queue;

/* Drops the values that a command still owns. */
void kithi_discard_command(const kithi_types *types, const kithi_command *command);

/* After commands were taken off its front: makes it fit to be added to and asked about. */
void kithi_queue_forget_applied(kithi_queue *queue);

/* Makes the queue empty; its commands have been applied or discarded. */
void kithi_queue_reset(kithi_queue *queue);

/* Discards its commands, and frees its memory. */
void kithi_queue_free(kithi_store *store, kithi_queue *queue);

#endif
