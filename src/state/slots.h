/* Reads the slots of a save: their generations, which are free, and who lives in the others. */
#ifndef KITHI_STATE_SLOTS_H
#define KITHI_STATE_SLOTS_H

#include "state/contents.h"

/* Gives the contents their entity index, and their list of the living. False, with the fault, on
 * failure. */
bool kithi_read_slots(kithi_reader *in, kithi_contents *contents);

#endif
