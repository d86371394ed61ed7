/* Finds the known name that an unknown one was most likely meant to be. */
#ifndef KITHI_SCENE_READ_NEAREST_H
#define KITHI_SCENE_READ_NEAREST_H

#include "scene/mistake.h"

/* Start with only `unknown` set, and offer each known name. */
typedef struct kithi_nearest {
    const char *unknown;
    const char *best;
    size_t distance;
} kithi_nearest;

/* NULL is ignored. */
void kithi_offer_name(kithi_nearest *nearest, const char *known);

/* Notes that there is no such `thing`, and which is nearest. If the two may look the same, it
 * shows the bytes that differ. */
void kithi_note_unknown(kithi_mistake *mistake, kith_status status, const kithi_where *where,
                        const char *thing, const kithi_nearest *nearest);

#endif
