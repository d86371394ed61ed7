/* The rules that a change to relations must keep: exclusive, acyclic, and unique names. */
#ifndef KITHI_STORAGE_CHANGE_RULES_H
#define KITHI_STORAGE_CHANGE_RULES_H

#include "storage/change/put.h"

/* Keeps cycles out of an acyclic relation.
 *
 * A pair closes a cycle if its target leads to its source. Both ends are searched by turns, with
 * more steps each time, so the cost is the lesser of what lies above and what lies below. */

/* Whether a living entity may be the target of an id that is being added. */
bool kithi_rules_allow_target(const kithi_store *store, const kithi_value *value,
                              kithi_fault *fault);

/* The value is a pair, whose target is alive. */
bool kithi_rules_allow_put(kithi_store *store, const kithi_put *put, kithi_fault *fault);

bool kithi_rules_allow_removal(kithi_store *store, const kithi_run *runs, kith_id pattern,
                               kithi_fault *fault);

#endif
