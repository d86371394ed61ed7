/* A loop tends to queue the same move for one entity after another. The drain applies such a streak
 * a column at a time, with the result of the single calls. */
#ifndef KITHI_WORLD_STREAK_H
#define KITHI_WORLD_STREAK_H

#include "storage/store.h"
#include "world/command.h"

/* `b` may be NULL. */
KITHI_HOT bool kithi_are_alike(const kithi_command *a, const kithi_command *b) {
    return b && a->call == b->call && a->id == b->id;
}

/* `first` adds or removes a quiet id of a table type, on an entity of `from`. Returns the command
 * after the streak; `first` itself if it has done nothing. It needs no memory. */
kithi_command *kithi_apply_streak(kithi_store *store, kithi_command *first, kithi_table *from);

#endif
