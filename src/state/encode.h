/* The bytes that stand for a value, in a save and in the hash, when it has no `save` hook: its
 * members in their order, without padding. A value without members stands for itself. */
#ifndef KITHI_STATE_ENCODE_H
#define KITHI_STATE_ENCODE_H

#include "state/sink.h"
#include "storage/types.h"

/* Whether a type's values lie in memory just as kithi_encode() would write them. */
bool kithi_is_flat(const kithi_types *types, const kithi_type *type);

/* Whether a save and the hash can take a type's values straight from their column: they are flat,
 * are not names, and have no `save` hook. */
bool kithi_is_saved_flat(const kithi_types *types, const kithi_type *type);

void kithi_encode(kithi_sink *sink, const kithi_types *types, const kithi_type *type,
                  const char *value);

#endif
