/* The differences between the world and a snapshot or another world. */
#ifndef KITH_TESTS_STATE_DIFFERENCES_H
#define KITH_TESTS_STATE_DIFFERENCES_H

#include <kith/snapshot.h>

typedef struct Differences {
    const kith_difference *items; /* good until the world ends */
    size_t count;
} Differences;

/* Both expect that there are none exactly if the hashes are equal, and that each has its line. */
Differences differences_from(const kith_snapshot *second);
Differences differences_from_world(const kith_world *second);

#endif
