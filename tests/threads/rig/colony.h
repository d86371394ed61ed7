/* A simulation in one parallel system, which makes every kind of change that a work item can. */
#ifndef KITH_TESTS_COLONY_H
#define KITH_TESTS_COLONY_H

#include <kith/kith.h>

typedef struct Colony {
    size_t founders;
    uint64_t calm;              /* one entity in this many acts in a step */
    void (*before_batch)(void); /* optional */
} Colony;

/* Spawns the founders, and makes the system that keeps `colony`. It bears with calls that fail. */
void found_colony(kith_world *world, Colony *colony);

#endif
