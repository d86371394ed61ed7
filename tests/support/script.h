/* Seeded random calls, and the plain model that says what they should do.
 *
 * A script names entities by their order of birth, not by handle, so the same seed makes the same
 * calls however the world is driven. Every call that it makes is valid. */
#ifndef KITH_TESTS_SCRIPT_H
#define KITH_TESTS_SCRIPT_H

#include <kith/kith.h>

enum { SCRIPT_TYPES = 7, SCRIPT_QUERIES = 6, MAX_BIRTHS = 2048, MAX_GROUP = 24 };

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
} Verb;

typedef struct Call {
    Verb verb;
    size_t births[MAX_GROUP]; /* the entities that it makes or changes */
    size_t birth_count;
    size_t query;      /* for the `_all` calls, which name no entities */
    size_t type;       /* an index for script_type() */
    uint32_t type_set; /* for a spawn: a bit for each such index */
    int32_t number;    /* of the value; 0 passes NULL */
} Call;

typedef struct Model {
    size_t births; /* birth 0 is KITH_GLOBAL */
    bool alive[MAX_BIRTHS];
    int32_t numbers[MAX_BIRTHS][SCRIPT_TYPES];
    kith_query_desc queries[SCRIPT_QUERIES];
} Model;

extern Model model;

/* script.c: chooses the calls. */

/* A number below `bound`, from a generator whose whole state is `*state`. */
uint32_t random_below(uint64_t *state, size_t bound);

/* Starts a script in the fixture's world, which has no entities yet. */
void script_start(uint64_t seed);

/* Chooses a call, which is valid once the model has followed those before it. */
Call script_next(void);

kith_id script_type(size_t index);

/* model.c: follows them. */

void model_start(void);
void model_follow(const Call *call);
bool model_matches(size_t query, size_t birth);

/* player.c: makes them. */

typedef struct Digest {
    uint64_t handles; /* of every birth so far */
    uint64_t order;   /* in which each query visits the births */
} Digest;

void player_start(void);
kith_status play(const Call *call);

/* Makes a bulk call as a loop of single calls. It is never queued, for it has to read the world. */
void play_one_by_one(const Call *call);

/* Frees the queries and makes them anew. */
void renew_queries(void);

/* Expects that entities, values and matches are as in the model, and sums up what it leaves open.
 */
Digest compare_with_model(void);

#endif
