/* A capture: the image of a world, copied with all its columns into one block. The block is
 * measured before it is filled, so a take that fails has not touched it. One that is all zero is
 * empty. */
#ifndef KITHI_STATE_SNAPSHOT_CAPTURE_H
#define KITHI_STATE_SNAPSHOT_CAPTURE_H

#include "state/image.h"

typedef struct kithi_capture {
    kithi_image image; /* it has no parts until it is taken */
    char *block;
    size_t size, align;
    uint32_t small_takes; /* in a row, that used little of the block */
} kithi_capture;

/* Replaces the capture's image, in the same block if that fits. False, with the fault, on failure.
 */
bool kithi_capture_take(kithi_capture *capture, kithi_core *core, kithi_fault *fault);

/* Whether a capture's values can still be copied: a type may have got other hooks since the take.
 */
bool kithi_check_capture(const kithi_capture *capture, kithi_fault *fault);

/* Frees a capture's block, and drops its values. */
void kithi_capture_free(kithi_heap *heap, kithi_capture *capture);

#endif
