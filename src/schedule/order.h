/* The order in which the systems are listed and run, and their groups.
 *
 * A system that is made, replaced or freed is only noted, and the list is tidied before it is next
 * read. While a step walks it, it keeps its order and its members, even those that are freed.
 *
 * A group is a stretch of the list whose systems run side by side. It follows from the descriptors
 * alone, and not from who is enabled or due, so what a system may read is the same in every step.
 */
#ifndef KITHI_SCHEDULE_ORDER_H
#define KITHI_SCHEDULE_ORDER_H

#include "schedule/system.h"

/* The order of two systems, as far as `before` and `after` do not change it. */
static inline bool kithi_runs_before(const kith_system *a, const kith_system *b) {
    return a->listed_phase != b->listed_phase
               ? a->listed_phase < b->listed_phase
               : kithi_ranks_before(a->callback.rank, b->callback.rank);
}

/* Drops the freed systems, and sorts and groups the rest, unless a step is under way. */
void kithi_tidy_systems(kithi_core *core);

/* Whether the systems could still be put in order if this one were made. False, with the fault, if
 * it would close a cycle. */
bool kithi_check_order(kith_world *world, const kith_system_desc *desc);

/* A type that one system writes and the other reads or writes; KITH_NULL if there is none. */
kith_id kithi_conflict_of(const kith_system *a, const kith_system *b);

static inline kith_system *kithi_first_of_group(const kith_system *system) {
    while (system->joins_previous) system = kithi_system_at(system->callback.link.prev);
    return kithi_unconst(system);
}

/* NULL after the last. */
static inline kith_system *kithi_next_in_group(const kith_system *system) {
    const kithi_link *next = system->callback.link.next;
    return next != system->callback.list && kithi_system_at(next)->joins_previous
               ? kithi_system_at(next)
               : NULL;
}

/* Cuts a system's group on both sides of it, until the list is next tidied. */
void kithi_leave_group(kith_system *system);

#endif
