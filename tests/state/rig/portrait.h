/* What a world looks like from outside, to tell whether it has changed without trusting its hash
 * alone. Of each value it sees the number that the value begins with. */
#ifndef KITH_TESTS_STATE_PORTRAIT_H
#define KITH_TESTS_STATE_PORTRAIT_H

#include "support/expect.h"

typedef struct Portrait {
    uint64_t hash;
    uint64_t content;    /* entities, values, pairs, objects, names and children, by type name */
    uint64_t order;      /* of iteration and listings, which depends on ids and storage */
    uint64_t transients; /* their values and pairs */
} Portrait;

/* The world is valid, and looks like this in every way. */
#define expect_portrait(expected) expect_portrait_at(HERE, expected)

Portrait portrait(void);

/* The world's hash, which is not 0. */
uint64_t hash(void);

void expect_portrait_at(const char *place, Portrait expected);

#endif
