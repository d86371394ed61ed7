/* The random parts of a script's calls. Entities are aliases of those alive in the model.
 *
 * An entity is drawn by its omen and not by its place, so a call mostly stays the same when earlier
 * ones are left out. That lets a failing sequence shrink. */
#ifndef KITH_TESTS_DICE_H
#define KITH_TESTS_DICE_H

#include "model/script.h"
#include "support/expect.h"

#define ONE_OF(array) ((array)[below(COUNT_OF(array))])

/* A number below `bound`, from a generator whose whole state is `*state`. */
uint32_t random_below(uint64_t *state, size_t bound);

void dice_start(uint64_t seed, Repertoire repertoire);
bool dice_relate(void);
bool dice_do_everything(void);

/* From now on most components are of a few types, so that tables are long. */
void dice_favour(uint64_t taste);

uint32_t below(size_t bound);
bool one_in(size_t times);

/* KITH_GLOBAL if the dice find no other. Never an object. */
kith_entity random_entity(void);

/* The same, but mostly one of a few, so that pairs meet. */
kith_entity random_target(void);

/* KITH_NULL if the dice find none. */
kith_entity random_object(void);

/* One that has died, or KITH_NULL. */
kith_entity random_dead(void);

/* A component or a pair, as kith_add() takes. */
kith_id random_id(void);

/* Those, what an object gives, or a wildcard. */
kith_id random_pattern(void);

kith_query_desc random_query(void);

#endif
