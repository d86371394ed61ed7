/* Arranges the verified contents of a save in today's storage. */
#ifndef KITHI_STATE_SAVE_ARRANGE_H
#define KITHI_STATE_SAVE_ARRANGE_H

#include "state/save/contents.h"

/* Gives the contents' image its parts: the lists of sparse types as they are, and a table for each
 * signature that the other lists add up to. False, with the fault, if memory runs out. */
bool kithi_arrange(kithi_reader *in, kithi_contents *contents);

/* Once that image is installed: moves the values of those other lists into their tables. */
void kithi_fill_tables(const kithi_store *store, const kithi_contents *contents);

#endif
