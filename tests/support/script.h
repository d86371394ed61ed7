/* Seeded random calls. model.h says what they should do, and player.h makes them.
 *
 * A script names an entity by an alias, KITH_GLOBAL plus its order of birth, so the same seed makes
 * the same calls however the world is driven. Its pairs hold aliases too. */
#ifndef KITH_TESTS_SCRIPT_H
#define KITH_TESTS_SCRIPT_H

#include <kith/kith.h>

enum { SCRIPT_QUERIES = 6, MAX_GROUP = 24, MAX_SPAWNED = 6 };

typedef enum Repertoire { COMPONENTS_ONLY, WITH_RELATIONS } Repertoire;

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
    DO_NEW_OBJECT,
    DO_SET_OBJECT,
    DO_RELEASE,
    DO_SHARE,
    DO_LINK,
} Verb;

typedef struct Call {
    Verb verb;
    kith_entity entities[MAX_GROUP]; /* those that it makes or changes */
    size_t entity_count;
    size_t query;                     /* for the `_all` calls, which name no entities */
    kith_query_desc desc;             /* what replaces that query */
    kith_id id;                       /* its target is the parent or the object, if one is passed */
    kith_id spawned[MAX_SPAWNED + 1]; /* they end with a zero */
    int32_t number;                   /* of the value; 0 passes NULL */
    const char *name;
    kith_status verdict; /* KITH_OK, or why the world must refuse it */
} Call;

/* Starts a script in the fixture's world, which has only the standard types yet. */
void script_start(uint64_t seed, Repertoire repertoire);

/* Chooses a call that suits the model as it stands. Its arguments are valid and alive, but it may
 * be refused for what exists, or for a cycle. */
Call script_next(void);

/* The same, leaving out those that would be refused. */
Call script_next_accepted(void);

static inline bool works_on_matches(const Call *call) {
    return call->verb >= DO_ADD_ALL && call->verb <= DO_DESTROY_ALL;
}

#endif
