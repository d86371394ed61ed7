/* Checks that the contents of a save are a state that calls could have led to. */
#ifndef KITHI_STATE_SAVE_VERIFY_H
#define KITHI_STATE_SAVE_VERIFY_H

#include "state/save/contents.h"

/* On the way, the check marks the objects, finds the parents of names, and counts the pairs to be
 * hashed. False, with the fault, on failure. */
bool kithi_verify_contents(kithi_reader *in, kithi_contents *contents);

#endif
