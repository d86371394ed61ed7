/* Compares what two states say about the same thing, down to the members of its value. */
#ifndef KITHI_STATE_COMPARE_H
#define KITHI_STATE_COMPARE_H

#include "state/difference.h"

/* It finds nothing if their hashes agree, and else at least one difference. */
void kithi_compare_facts(kithi_differences *found, const kithi_fact *first,
                         const kithi_fact *second);

#endif
