/* The last ten seconds, as a ring of snapshots. A snapshot is the whole world, so going back also
 * undoes a restart, a load or a defeat. */
#ifndef TOWERS_HISTORY_H
#define TOWERS_HISTORY_H

#include "game/components.h"

enum {
    HISTORY_LENGTH = 10 * SECOND,
    HISTORY_BYTES = 128 << 20, /* a world that holds more, with its snapshots, forgets sooner */
};

/* It starts as all zero, and the world frees its snapshots. */
typedef struct {
    kith_snapshot *ring[HISTORY_LENGTH]; /* `count` from `oldest` on; the rest are NULL */
    int oldest, count;
} History;

/* Call it before each tick, restart and load. */
void history_record(History *history, kith_world *world);

/* Goes back to the latest record, and forgets that. False if there is none. */
bool history_rewind(History *history);

#endif
