/* From bytes to jansson's values, and what kind of value stands where. */
#ifndef KITHI_SCENE_READ_PARSE_H
#define KITHI_SCENE_READ_PARSE_H

#include "scene/read/fragment.h"

#include <jansson.h>

/* The caller frees the result with json_decref(). NULL on failure, which counts as a lack of memory
 * until kithi_check_syntax() finds otherwise. */
json_t *kithi_parse_fragment(kithi_mistake *mistake, const kithi_fragments *all,
                             const kithi_fragment *fragment);

/* A mistake in the syntax comes before any other, wherever it is. So if the text has one, this puts
 * the first in the place of what has been noted. */
void kithi_check_syntax(kithi_mistake *mistake, const kithi_fragments *all);

/* Notes that `found` is not `what` belongs there. */
void kithi_note_unexpected(kithi_mistake *mistake, const kithi_where *where, const char *what,
                           const json_t *found);

/* Passes on whether `found` is as expected, with its mistake if it is not. */
static inline bool kithi_expect(kithi_mistake *mistake, const kithi_where *where, bool holds,
                                const char *what, const json_t *found) {
    if (!holds) kithi_note_unexpected(mistake, where, what, found);
    return holds;
}

#endif
