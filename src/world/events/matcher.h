/* The way to the code of transition.h. kith_observer_new() leaves a kithi_matcher in the core, so a
 * program without observers does not link that code. Results are as in observer.h. */
#ifndef KITHI_WORLD_EVENTS_MATCHER_H
#define KITHI_WORLD_EVENTS_MATCHER_H

#include "world/view.h"

#include <kith/observer.h>

/* Each entity of `runs` loses what `lost` matches, and then has `gained`; either may be null. Or
 * else `edits` are made, which are reserved. With neither, the doomed die. */
typedef struct kithi_change {
    const struct kithi_run *runs;
    kith_id gained, lost;
    const struct kithi_edits *edits;
} kithi_change;

typedef struct kithi_transition kithi_transition;

typedef struct kithi_matcher {
    /* Whether a living entity matches an observer's terms. */
    bool (*matches)(const kith_observer *observer, kith_entity entity);

    /* Lists the transitions of a change in the scratch arena, but for those of the dying. False,
     * with the fault, if memory runs out. */
    bool (*foresee)(kith_world *world, const kithi_change *change, kithi_transition **list);
    bool (*raise_foreseen)(kith_world *world, kith_event event, const kithi_transition *list);

    /* KITH_ON_ENTER for an entity that has been born, or KITH_ON_EXIT for one that is to die. */
    bool (*raise_for_life)(kith_world *world, kith_event event, kith_entity entity);

    /* For the older entities that have gained the mirrors of newborns' pairs. */
    bool (*raise_for_mirrors)(kith_world *world, const struct kithi_edits *mirrors);
} kithi_matcher;

/* `wants` is what observers want of the types that the change touches. `*list` is NULL before. */
KITHI_HOT bool kithi_foresee(kith_world *world, unsigned wants, kithi_change change,
                             kithi_transition **list) {
    if (!KITHI_UNLIKELY(wants & KITHI_WANTS_TRANSITIONS)) return true;
    const kithi_change only_made_here = change;
    return world->core->observers.matcher->foresee(world, &only_made_here, list);
}

/* KITH_ON_EXIT before the commit, or KITH_ON_ENTER after it. */
KITHI_HOT bool kithi_raise_foreseen(kith_world *world, kith_event event,
                                    const kithi_transition *list) {
    return !KITHI_UNLIKELY(list) ||
           world->core->observers.matcher->raise_foreseen(world, event, list);
}

KITHI_HOT bool kithi_wants_transitions(const kith_world *world) {
    return KITHI_UNLIKELY(world->core->observers.events & KITHI_WANTS_TRANSITIONS);
}

KITHI_HOT bool kithi_raise_for_life(kith_world *world, kith_event event, kith_entity entity) {
    return !kithi_wants_transitions(world) ||
           world->core->observers.matcher->raise_for_life(world, event, entity);
}

#endif
