/* The two ways back to an earlier state, for all that a restore and a load have in common. */
#ifndef KITH_TESTS_STATE_REWIND_H
#define KITH_TESTS_STATE_REWIND_H

#include "bytes.h"

#include "support/relations.h"

#include <kith/snapshot.h>

/* A RelationTest that runs twice: a Moment is first a snapshot, and then a save. */
#define RewindTest(suite, name, variants) \
    static void suite##_##name##_body(void); \
    WorldTest(suite, name, variants) { \
        run_both_ways(suite##_##name##_body); \
    } \
    static void suite##_##name##_body(void)

typedef struct Moment {
    kith_snapshot *snapshot;
    Bytes save;
} Moment;

void run_both_ways(void (*body)(void));

Moment now(void);

/* The world is valid afterwards. */
void go_back_to(Moment moment);

/* A new snapshot of the world, which the world frees. */
kith_snapshot *taken(void);

#endif
