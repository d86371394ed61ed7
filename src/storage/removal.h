/* Removes all that a pattern matches from runs of entities, all or nothing, with the result of
 * the single changes in order. Reserved and committed as in commit.h. */
#ifndef KITHI_STORAGE_REMOVAL_H
#define KITHI_STORAGE_REMOVAL_H

#include "storage/run.h"

bool kithi_reserve_removal(kithi_store *store, kithi_run *runs, kith_id pattern,
                           kithi_fault *fault);
void kithi_commit_removal(kithi_store *store, const kithi_run *runs, kith_id pattern);

#endif
