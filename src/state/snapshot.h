/* A snapshot: an image that lies, with all its columns, in one block. The block is measured before
 * it is filled, so a take that fails has not touched it. */
#ifndef KITHI_STATE_SNAPSHOT_H
#define KITHI_STATE_SNAPSHOT_H

#include "state/image.h"

#include <kith/snapshot.h>

struct kith_snapshot {
    kithi_link link;
    kithi_core *core;
    kithi_image image; /* it has no parts until it is taken */
    char *block;
    size_t size, align;
    uint32_t small_takes; /* in a row, that used little of the block */
};

static inline bool kithi_vet_taken(const kith_snapshot *snapshot, kithi_fault *fault) {
    return snapshot->image.part_count || KITHI_FAIL(fault, KITHI_FAULT_NEVER_TAKEN);
}

#endif
