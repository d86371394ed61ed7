/* Makes a script's calls in the fixture's world, and compares the outcome with the model. */
#ifndef KITH_TESTS_PLAYER_H
#define KITH_TESTS_PLAYER_H

#include "model/script.h"

/* player.c */

kith_status play(const Call *call);

/* The same call with handles in place of its aliases. */
Call realised(Call call);

/* Makes a realised call through `view`, and nothing else, so workers may use it. */
kith_status perform(kith_world *view, const Call *call, kith_entity *born);

/* Makes a bulk call as a loop of single calls. It is never queued, for it has to read the world. */
void play_one_by_one(const Call *call);

/* Collects in slices, and at times in full. `whim` is the state of random_below(). */
void collect_at_random(uint64_t *whim);

/* cast.c: which handle an alias has, and which query a number. */

void cast_start(void);

/* These turn an alias into its handle and back, alone or inside a pair. */
uint64_t real(uint64_t alias);
uint64_t alias_of(uint64_t handle);
kith_entity *handle_of(kith_entity alias);

/* Finds the handles of the descendants that the model has cloned. real() does so too. */
void learn_copies(void);

kith_query_desc real_query(kith_query_desc desc);
kith_query *played_query(size_t index);
kith_status replace_query(size_t index, const kith_query_desc *desc);

/* Frees the queries and makes them anew. */
void renew_queries(void);

/* Tells a query from its replacement. */
size_t edition_of(size_t query);

/* Where the model and the player stand. It is good until the world ends. */
typedef struct Bookmark Bookmark;

const Bookmark *bookmark(void);

/* For a world that has gone back to that point. Only the queries replaced since are made anew. */
void return_to(const Bookmark *mark);

/* kin.c: kith_clone() returns only the root, so its descendants are found by their places. */

void forget_clones(void);

/* Around each call of kith_clone() or kith_instantiate(). `parent` is where the copy goes, if the
 * call is not queued. */
void before_clone(kith_entity original, kith_entity parent);
void after_clone(kith_entity clone);

/* Must be called between the making of a clone and the next change. If kith_clone() has not
 * returned yet, `member` is any entity of the copy. */
void study_clones(kith_entity member);

kith_entity copy_in(kith_entity clone, kith_entity original);

/* compare.c */

/* Sums up what the model leaves open. */
typedef struct Digest {
    uint64_t handles; /* of every birth so far */
    uint64_t order;   /* of every listing, and of every query's visits */
} Digest;

/* Expects that entities, values, listings, names and visits are as in the model. */
Digest compare_with_model(void);

/* The alias of an entity or an id whose place in a listing the model may leave open. */
uint64_t listed(uint64_t handle);

/* compare_query.c */

/* Expects that `query`, which was made from `desc`, visits, counts and matches as the model does.
 */
void compare_query(kith_query *query, const kith_query_desc *desc);

/* Expects that a new query's first run is right, and has the order and the batches of its later
 * ones, and of those of `kept`, which was made from the same `desc` or is NULL. */
void compare_first_runs(const kith_query_desc *desc, kith_query *kept);

#endif
