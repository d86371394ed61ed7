/* Makes today's values of saved ones: by their hooks, or member by member, where each must fit
 * exactly. It comes after the rest of a save is read, since it needs the enums' constants, and
 * since a refusal names the entity. */
#ifndef KITHI_STATE_SAVE_DECODE_H
#define KITHI_STATE_SAVE_DECODE_H

#include "state/save/contents.h"

/* Fills the lists' columns of values, after which the save's bytes are needed no more. False, with
 * the fault, on failure. */
bool kithi_decode_contents(kithi_reader *in, const kithi_contents *contents);

/* Makes a value by its `load` hook, outside any load, from just the next `size` bytes. Gives what
 * is wrong with them, and then leaves nothing to drop; else NULL. */
const char *kithi_load_by_hook(const kithi_type *type, void *raw, const kith_stream *in,
                               uint64_t size);

#endif
