/* Destroys entities that are targets, with all that dies with them. Reserved and committed as in
 * commit.h. The doomed are the store's marks, which the caller clears afterwards. */
#ifndef KITHI_STORAGE_CHANGE_CASCADE_H
#define KITHI_STORAGE_CHANGE_CASCADE_H

#include "base/arena.h"
#include "storage/change/run.h"

/* Dooms a living entity and all that dies with it. With `keeps_order` they are also added to the
 * marks' `order`, each before the target that doomed it. False if memory runs out. */
bool kithi_doom(kithi_store *store, kith_entity entity, bool keeps_order);

/* Lists, in `arena`, the tables that name the doomed, each with the move of its survivors. */
bool kithi_reserve_cascade(kithi_store *store, kithi_arena *arena, kithi_run **dying_tables,
                           kithi_fault *fault);

/* Destroys the doomed, and frees the dying tables, which no query knows any more. */
void kithi_commit_cascade(kithi_store *store, const kithi_run *dying_tables);

#endif
