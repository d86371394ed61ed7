/* Makes today's values of saved ones. */
#ifndef KITHI_STATE_DECODE_H
#define KITHI_STATE_DECODE_H

#include "state/layout.h"

/* Reads `count` values into raw memory, or past them if the type is skipped. False, with the fault,
 * on failure; then it has left none to drop. */
bool kithi_decode(kithi_reader *in, const kithi_saved_type *saved, char *values, uint32_t count);

#endif
