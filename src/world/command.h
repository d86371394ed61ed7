/* The queue's contents: a list of commands, which lies in an arena with their values. */
#ifndef KITHI_WORLD_COMMAND_H
#define KITHI_WORLD_COMMAND_H

#include "base/arena.h"
#include "base/map.h"
#include "storage/change/spawn.h"

#include <kith/query.h>

/* The public calls that can be queued, with their names. The predicates below rely on the order. */
#define KITHI_CALLS(X) \
    X(SET, "kith_set") \
    X(SET_MOVE, "kith_set_move") \
    X(SET_PARENT, "kith_set_parent") \
    X(ADD, "kith_add") \
    X(ADD_MOVE, "kith_add_move") \
    X(ENSURE, "kith_ensure")         /* its caller has the value, so it overwrites */ \
    X(ENSURE_PRESENT, "kith_ensure") /* it only adds, in case a bulk call has removed the id */ \
    X(REMOVE, "kith_remove") \
    X(DETACH, "kith_set_parent") \
    X(DESTROY, "kith_destroy") \
    X(DESTROY_MANY, "kith_destroy_many") \
    X(ANNOUNCE_SET, "kith_set") /* the event of a set made at once, with any old value */ \
    X(EMIT, "kith_emit") \
    X(EMIT_MOVE, "kith_emit_move") \
    X(DEFER_CALL, "kith_defer_call") \
    X(SHARE, "kith_share") \
    X(LINK, "kith_link") \
    X(RELEASE, "kith_object_release") \
    X(SET_NAME, "kith_set_name") \
    X(ENABLE, "kith_enable") \
    X(DISABLE, "kith_enable") \
    X(MAKE_PREFAB, "kith_make_prefab") \
    X(CLONE, "kith_clone") \
    X(INSTANTIATE, "kith_instantiate") \
    X(CREATE, "kith_create") \
    X(SPAWN, "kith_spawn") \
    X(SPAWN_MANY, "kith_spawn_many") \
    X(SPAWN_MOVE, "kith_spawn_move") \
    X(OBJECT_NEW_MOVE, "kith_object_new_move") \
    X(OBJECT_NEW, "kith_object_new") \
    X(ADD_ALL, "kith_add_all") \
    X(SET_ALL, "kith_set_all") \
    X(REMOVE_ALL, "kith_remove_all") \
    X(DESTROY_ALL, "kith_destroy_all")

typedef enum kithi_call {
#define KITHI_CALL(call, name) KITHI_##call,
    KITHI_CALLS(KITHI_CALL)
#undef KITHI_CALL
} kithi_call;

/* Arrays and not pointers, which a shared library would have to relocate. */
extern const char kithi_call_names[][24];

/* The public name of a call, for messages. */
static inline const char *kithi_call_name(kithi_call call) {
    return kithi_call_names[call];
}

static inline bool kithi_call_sets(kithi_call call) {
    return call <= KITHI_SET_PARENT;
}

static inline bool kithi_call_adds(kithi_call call) {
    return call == KITHI_ADD || call == KITHI_ADD_MOVE;
}

/* Whether a call takes its caller's value over. */
static inline bool kithi_call_moves(kithi_call call) {
    return call == KITHI_SET_MOVE || call == KITHI_ADD_MOVE || call == KITHI_SPAWN_MOVE ||
           call == KITHI_OBJECT_NEW_MOVE;
}

static inline bool kithi_call_ensures(kithi_call call) {
    return call == KITHI_ENSURE || call == KITHI_ENSURE_PRESENT;
}

/* Whether a call gives a value to one entity. */
static inline bool kithi_call_brings_a_value(kithi_call call) {
    return call <= KITHI_ENSURE;
}

static inline bool kithi_call_emits(kithi_call call) {
    return call == KITHI_EMIT || call == KITHI_EMIT_MOVE;
}

static inline bool kithi_call_clones(kithi_call call) {
    return call == KITHI_CLONE || call == KITHI_INSTANTIATE;
}

static inline bool kithi_call_spawns(kithi_call call) {
    return call >= KITHI_CREATE && call <= KITHI_OBJECT_NEW;
}

static inline bool kithi_call_is_bulk(kithi_call call) {
    return call >= KITHI_ADD_ALL;
}

/* A value that kith_ensure() gave out for a clone that is still queued. It is a copy of the
 * original's, so the clone has to remap it as it does its own. */
typedef struct kithi_clone_override {
    struct kithi_clone_override *next;
    const kithi_type *type;
    void *value;
} kithi_clone_override;

typedef struct kithi_clone_order {
    /* kithi_apply_clone(), which a program that never clones need not link. */
    bool (*apply)(kith_world *world, struct kithi_clone_order *order);
    kith_entity original, copy;
    kithi_clone_override *overrides;
    bool is_instance;
    kith_entity parent; /* of an instance; may be KITH_NULL */
} kithi_clone_order;

typedef struct kithi_deferred_call {
    void (*fn)(kith_world *world, void *data);
    void *data;
} kithi_deferred_call;

typedef struct kithi_command {
    struct kithi_command *next;
    union {
        kith_entity entity;
        kith_query *query;
        kithi_spawn *spawn;
        kithi_clone_order *clone;
        kith_entity *victims;
        const kithi_deferred_call *deferred;
    };
    kith_id id;
    union {
        void *value;        /* if there is an id: owned; NULL for a tag and for the initial value */
        const char *name;   /* KITHI_SET_NAME */
        kith_entity object; /* to share or link */
        size_t victim_count;
    };
    kithi_call call;
    uint16_t depth;   /* how many levels of observers led to it */
    bool has_waited;  /* see queue/postpone.h */
    bool is_undoable; /* a set that was made at once: see queue/undo.h */
} kithi_command;

static inline kithi_value kithi_value_of_command(const kithi_types *types,
                                                 const kithi_command *command) {
    kithi_type *type = kithi_type_of(types, command->id);
    const void *data = type ? command->value : NULL;
    return (kithi_value){.id = command->id, .type = type, .data = data, .is_owned = data != NULL};
}

/* The handles that were issued when a command was queued, for entities that it is to make. */
typedef struct kithi_claimed {
    const kith_entity *handles;
    size_t count;
} kithi_claimed;

static inline kithi_claimed kithi_claimed_by(const kithi_command *command) {
    if (kithi_call_clones(command->call)) return (kithi_claimed){&command->clone->copy, 1};
    if (!kithi_call_spawns(command->call)) return (kithi_claimed){0};
    return (kithi_claimed){command->spawn->claimed, command->spawn->count};
}

/* Whether a command gives its entity a target that replaces any other. */
static inline bool kithi_command_retargets(const kithi_types *types, const kithi_command *command) {
    return kithi_call_sets(command->call) && kithi_is_pair(command->id) &&
           kithi_known_type(types, command->id)->desc.exclusive;
}

/* Whether a command may give or take the mirror of a symmetric pair, on an entity that is not its
 * own. A death takes mirrors as it takes any pair with its target, and does not count. */
bool kithi_command_may_mirror(const kithi_types *types, const kithi_command *command);

/* A queued spawn, and how many handles those before it have claimed. */
typedef struct kithi_birth {
    const kithi_spawn *spawn;
    size_t first;
} kithi_birth;

/* What queue/pending.c knows of the commands. Each part is brought up to date when it is asked,
 * from the last command that it has seen, so that queueing pays nothing for it. */
typedef struct kithi_queue_index {
    bool is_in_use;
    struct {
        const kithi_command *last_seen;
        kithi_marks entities, trees; /* see kithi_queue_concerns() */
    } concerned;
    struct {
        const kithi_command *last_seen;
        kithi_marks entities; /* those that gain or lose something, other than by their spawn */
        KITHI_ARRAY(kithi_birth) births;
        size_t born;
    } changed;
    struct {
        const kithi_command *last_seen;
        kithi_map latest; /* the latest entry on each (entity, id) */
        size_t entries;
    } values;
} kithi_queue_index;

/* The commands that wait for a spawn: see queue/postpone.h. */
typedef struct kithi_waiting {
    kithi_command *first, *last;
    kithi_map subjects; /* the entities of those that have waited since the list was empty */
    bool blocks_all;    /* one of them has entities that are not in that map */
} kithi_waiting;

typedef struct kithi_queue {
    kithi_command *first;
    kithi_command **end; /* where the next one is linked */
    kithi_command *due;  /* those that a drain has taken over; the others come before them */
    kithi_value in_hand; /* of the call that is being applied, where a longjmp cannot lose it */
    kithi_waiting waiting;
    kithi_arena arena;
    struct kithi_undo *undo;  /* the latest entry of the undo log */
    bool concerns_everything; /* a call is waiting, or its entities are not known */
    kithi_queue_index index;
    kithi_value old_values; /* what that call has overwritten: see events/old_value.h */
    size_t old_value_count;
} kithi_queue;

static inline void kithi_drop_old_values(kithi_queue *queue) {
    kithi_discard_values(&queue->old_values, queue->old_value_count);
}

bool kithi_queue_is_loose(const kithi_queue *queue);

/* Shrinks the indexes of an empty queue, as kithi_map_trim() does. */
void kithi_trim_queue(kithi_heap *heap, kithi_queue *queue, bool now);

/* Drops the values that a queued spawn still owns. */
void kithi_discard_spawn(const kithi_spawn *spawn);

/* Drops the values that a command still owns. */
void kithi_discard_command(const kithi_types *types, const kithi_command *command);

/* Moves the commands in front of those that are due, at this depth. The queue is then as new. */
void kithi_queue_make_due(kithi_heap *heap, kithi_queue *queue, uint32_t depth);

/* Rewinds the arena of a queue whose commands have been applied or discarded. */
void kithi_queue_reset(kithi_heap *heap, kithi_queue *queue);

/* Discards the queue's commands, and frees its memory. */
void kithi_queue_free(kithi_heap *heap, const kithi_types *types, kithi_queue *queue);

#endif
