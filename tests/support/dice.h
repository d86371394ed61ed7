/* The random parts of a script's calls. Entities are aliases of those alive in the model. */
#ifndef KITH_TESTS_DICE_H
#define KITH_TESTS_DICE_H

#include "support/expect.h"
#include "support/script.h"

#define ONE_OF(array) ((array)[below(COUNT_OF(array))])

/* A number below `bound`, from a generator whose whole state is `*state`. */
uint32_t random_below(uint64_t *state, size_t bound);

void dice_start(uint64_t seed, Repertoire repertoire);
bool dice_relate(void);

uint32_t below(size_t bound);
bool one_in(size_t times);

/* KITH_GLOBAL if the dice find no other. Never an object. */
kith_entity random_entity(void);

/* The same, but mostly one of a few, so that pairs meet. */
kith_entity random_target(void);

/* KITH_NULL if the dice find none. */
kith_entity random_object(void);

/* A component or a pair, as kith_add() takes. */
kith_id random_id(void);

/* Those, what an object gives, or a wildcard. */
kith_id random_pattern(void);

kith_query_desc random_query(void);

#endif
