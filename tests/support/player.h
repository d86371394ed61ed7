/* Makes a script's calls in the fixture's world, and compares the outcome with the model. */
#ifndef KITH_TESTS_PLAYER_H
#define KITH_TESTS_PLAYER_H

#include "support/script.h"

/* player.c */

void player_start(void);

/* A clone must have been applied, and followed by the model, before the next call is played. */
kith_status play(const Call *call);

/* Makes a bulk call as a loop of single calls. It is never queued, for it has to read the world. */
void play_one_by_one(const Call *call);

/* Frees the queries and makes them anew. */
void renew_queries(void);

kith_query *played_query(size_t index);

/* Where the model and the player stand. It is good until the world ends. */
typedef struct Bookmark Bookmark;

const Bookmark *bookmark(void);

/* For a world that has gone back to that point. Only the queries replaced since are made anew. */
void return_to(const Bookmark *mark);

/* These turn an alias into its handle and back, alone or inside a pair. */
uint64_t real(uint64_t alias);
uint64_t alias_of(uint64_t handle);

/* compare.c */

/* Sums up what the model leaves open. */
typedef struct Digest {
    uint64_t handles; /* of every birth so far */
    uint64_t order;   /* of every listing, and of every query's visits */
} Digest;

/* Expects that entities, values, listings, names and visits are as in the model. */
Digest compare_with_model(void);

#endif
