/* Seeded random calls. model.h says what they should do, and player.h makes them.
 *
 * A script names an entity by an alias, KITH_GLOBAL plus its order of birth, so the same seed makes
 * the same calls however the world is driven. Its pairs hold aliases too. */
#ifndef KITH_TESTS_SCRIPT_H
#define KITH_TESTS_SCRIPT_H

#include <kith/kith.h>

enum { SCRIPT_QUERIES = 6, MAX_GROUP = 24, MAX_SPAWNED = 6 };

typedef enum Repertoire {
    COMPONENTS_ONLY,
    WITH_RELATIONS,  /* and inheritance */
    WITH_EVERYTHING, /* kinds.h, move-only values, clearing, and bad arguments */
} Repertoire;

typedef enum Verb {
    DO_SPAWN,
    DO_SPAWN_MANY,
    DO_DESTROY,
    DO_DESTROY_MANY,
    DO_ADD,
    DO_SET,
    DO_SET_MOVE,
    DO_ENSURE,
    DO_REMOVE,
    DO_ADD_ALL,
    DO_SET_ALL,
    DO_REMOVE_ALL,
    DO_DESTROY_ALL,
    DO_REPLACE_QUERY,
    DO_SET_PARENT,
    DO_SET_NAME,
    DO_ENABLE,
    DO_DISABLE,
    DO_MAKE_PREFAB,
    DO_CLONE,
    DO_INSTANTIATE,
    DO_NEW_OBJECT,
    DO_SET_OBJECT,
    DO_RELEASE,
    DO_SHARE,
    DO_LINK,
    DO_WRITE, /* through kith_get_mut() */
    DO_CLEAR,
    DO_EMIT,
    DO_DEFER,    /* of a function that makes a chore: see deferred() */
    DO_ANNOUNCE, /* no call, but what is left of an observer's set of a value that has then gone */
} Verb;

typedef struct Call {
    Verb verb;
    int32_t number;      /* of the value; 0 passes NULL */
    kith_status verdict; /* KITH_OK, or why the world must refuse it */
    bool was_made;       /* it is a queued set whose value was present, and has been overwritten */
    bool counts_up;      /* each entity that it makes has a number of its own */
    kith_entity entities[MAX_GROUP]; /* those that it changes or clones */
    size_t entity_count;
    kith_entity first_born; /* of those that it makes, without a clone's descendants */
    size_t births;
    size_t query;                     /* for the `_all` calls, which name no entities */
    kith_query_desc desc;             /* that query, or what replaces it */
    kith_id id;                       /* its target is the parent or the object, if one is passed */
    kith_id spawned[MAX_SPAWNED + 1]; /* they end with a zero */
    const char *name;
    Verb deferred_verb;
} Call;

/* For a call on one entity: `(Call){DO_ADD, ON_ENTITY(bob), .id = Frozen_id}`. */
#define ON_ENTITY(alias) .entities = {alias}, .entity_count = 1

/* Starts a script in the fixture's world, which has only the standard types yet. */
void script_start(uint64_t seed, Repertoire repertoire);

/* Chooses a call that suits the model as it stands. It may be refused for what exists, or for a
 * cycle; and WITH_EVERYTHING, for its arguments. */
Call script_next(void);

/* The same, leaving out those that would be refused. */
Call script_next_accepted(void);

/* A call to make on any entity, from a loop or an observer; see chore_for(). */
Call script_next_chore(void);

/* An event for an entity. It is also a chore. */
Call script_next_emit(void);

/* Whether there are few enough entities for more to be made. */
bool script_has_room(void);

/* mischief.c: spoils one of a call's arguments. */
void spoil(Call *call);

static inline Call chore_for(Call chore, kith_entity entity) {
    chore.entities[0] = entity;
    return chore;
}

/* The call that defers a chore, and back. */
static inline Call deferred(Call chore) {
    chore.deferred_verb = chore.verb;
    chore.verb = DO_DEFER;
    chore.births = 0;
    return chore;
}

static inline Call undeferred(Call call) {
    call.verb = call.deferred_verb;
    call.births = call.verb == DO_SPAWN;
    return call;
}

static inline bool gives_value(const Call *call) {
    return (call->verb >= DO_ADD && call->verb <= DO_ENSURE) || call->verb == DO_ADD_ALL ||
           call->verb == DO_SET_ALL || call->verb == DO_SET_OBJECT;
}

static inline bool is_a_set(const Call *call) {
    if (call->verb == DO_SET_PARENT) return kith_id_target(call->id) != KITH_NULL;
    return call->verb == DO_SET || call->verb == DO_SET_MOVE || call->verb == DO_SET_OBJECT;
}

static inline bool clones(const Call *call) {
    return call->verb == DO_CLONE || call->verb == DO_INSTANTIATE;
}

static inline int32_t number_for(const Call *call, size_t birth) {
    return call->number + (call->counts_up && call->number ? (int32_t)birth : 0);
}

static inline bool works_on_matches(const Call *call) {
    return call->verb >= DO_ADD_ALL && call->verb <= DO_DESTROY_ALL;
}

#endif
