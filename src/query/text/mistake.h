/* Mistakes in a query's text: finds the name that was meant, and words the parts of the message.
 *
 * The fault has the whole text as its `name`, and the offset and the length of the token that is
 * wrong in `other`. */
#ifndef KITHI_QUERY_TEXT_MISTAKE_H
#define KITHI_QUERY_TEXT_MISTAKE_H

#include "base/text.h"
#include "storage/store.h"

static inline uint64_t kithi_token_place(size_t offset, size_t length) {
    return (uint64_t)length << 32 | offset;
}

/* The type whose name is most like this one. */
kith_id kithi_nearest_type(const kithi_store *store, const char *name);

/* The entity whose name is most like this one, and for choice a child of `parent`; or KITH_NULL. */
kith_entity kithi_nearest_entity(const kithi_store *store, kith_entity parent, const char *name);

/* Spells `column 5, at "Postion"`, after the line if there are several. */
void kithi_spell_place(kithi_text *text, const kithi_fault *fault);

/* Spells the fault's `text`, with the signs of the query language for the names of C. */
void kithi_spell_reason(kithi_text *text, const kithi_fault *fault);

/* Spells `; the nearest is Position`, if the fault has an `id` or an `entity`. */
void kithi_spell_nearest(kithi_text *text, const kithi_store *store, const kithi_fault *fault);

#endif
