/* Holds a client against what the server's world was at each tick, by plain look-ups. */
#ifndef KITH_TESTS_REPLICA_CHECK_H
#define KITH_TESTS_REPLICA_CHECK_H

#include "replica/rig/line.h"

enum { MOST_FACTS = 32 };

/* One listed id of an entity. */
typedef struct Fact {
    Kind kind;
    bool is_share;
    kith_entity target;
    kith_entity handle; /* in its value */
    uint64_t digest;    /* of the rest of its value */
} Fact;

typedef struct Portrait {
    kith_entity entity; /* KITH_NULL if the slot has nothing to replicate */
    bool is_near;       /* a picky line should have it */
    char name[4];
    size_t fact_count;
    Fact facts[MOST_FACTS];
} Portrait;

typedef struct Census {
    Portrait slots[REALM_SLOTS];
} Census;

void take_census(Census *census);

/* The entity has what the portrait has, but for targets that are not here. Unless it `is_settled`,
 * it may also lack a name or a pair that other entities can be in the way of. */
void expect_likeness(const Line *line, const Portrait *portrait, bool is_settled);

/* The client has all that it should of the server's world as it is, and no more. */
void expect_converged(const Line *line);

#endif
