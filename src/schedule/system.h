/* The systems of a world, listed in the order in which they run.
 *
 * A system that is made or moved to another phase is only noted, and the list is tidied before it
 * is next read. While a step walks it, it keeps its order and its members, even those that are
 * freed. */
#ifndef KITHI_SCHEDULE_SYSTEM_H
#define KITHI_SCHEDULE_SYSTEM_H

#include "world/events/callback.h"

#include <kith/system.h>

struct kith_system {
    kithi_callback callback;
    int listed_phase; /* `stats.phase` as of the last tidying */
    bool is_freed, has_started, is_parallel, is_immediate;
    kith_query *query; /* NULL if it has no terms */
    kith_batch_fn *fn;
    kith_system_stats stats; /* without the name, which is the callback's */
};

static inline kith_system *kithi_system_at(const kithi_link *link) {
    return KITHI_OWNER(link, kith_system, callback.link);
}

static inline bool kithi_runs_before(const kith_system *a, const kith_system *b) {
    return a->listed_phase != b->listed_phase
               ? a->listed_phase < b->listed_phase
               : kithi_ranks_before(a->callback.rank, b->callback.rank);
}

/* Sorts the list and drops the freed systems, unless a step is under way. */
void kithi_tidy_systems(kithi_core *core);

#endif
