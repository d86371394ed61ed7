/* Time: which frame the game is at, whether it is paused, and a ring of snapshots to go back to.
 *
 * A frame's snapshot is taken as the world leaves that frame, by going on or by travelling, so it
 * has the edits that were made there. Frames after the present one stay until the game goes on. */
#ifndef KITHI_INSPECT_HISTORY_H
#define KITHI_INSPECT_HISTORY_H

#include <kith/snapshot.h>

typedef struct kithi_history {
    kith_snapshot **ring;        /* by frame, modulo `length + 1`; NULL where none has been made */
    uint32_t length;             /* how many frames it keeps beside the last */
    uint64_t first, frame, last; /* in this order; the world is at `frame` */
    bool is_paused, owes_step;
    char problem[256]; /* why the latest snapshot could not be taken, or "" */
} kithi_history;

/* False if memory runs out. */
bool kithi_history_init(kithi_history *history, uint32_t length);

void kithi_history_free(kithi_history *history);

/* Whether the game is to step. If so, the present frame is kept, and the next is the last. */
bool kithi_history_go_on(kithi_history *history, kith_world *world);

/* The snapshot of a frame from `first` to `last`. NULL, reported, if it is the present one and
 * cannot be taken. */
const kith_snapshot *kithi_history_at(kithi_history *history, kith_world *world, uint64_t frame);

#endif
