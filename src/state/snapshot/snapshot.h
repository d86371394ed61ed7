/* A snapshot: a capture that belongs to a world, which frees it if nobody else has. */
#ifndef KITHI_STATE_SNAPSHOT_SNAPSHOT_H
#define KITHI_STATE_SNAPSHOT_SNAPSHOT_H

#include "state/snapshot/capture.h"

#include <kith/snapshot.h>

struct kith_snapshot {
    kithi_link link;
    kithi_core *core;
    kithi_capture capture;
};

static inline bool kithi_check_taken(const kith_snapshot *snapshot, kithi_fault *fault) {
    return snapshot->capture.image.part_count || KITHI_FAIL(fault, KITHI_FAULT_NEVER_TAKEN);
}

#endif
