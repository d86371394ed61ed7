/* Keeps cycles out of an acyclic relation.
 *
 * A pair closes a cycle if its target leads to its source. Both ends are searched by turns, with
 * more steps each time, so the cost is the lesser of what lies above and what lies below. */
#ifndef KITHI_STORAGE_CYCLES_H
#define KITHI_STORAGE_CYCLES_H

#include "storage/put.h"

/* The value is a pair, whose target is alive. It uses the store's marks. */
bool kithi_check_acyclic(kithi_store *store, const kithi_put *put, kithi_fault *fault);

#endif
