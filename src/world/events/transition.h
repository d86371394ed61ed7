/* Transitions: an entity begins or stops matching an observer's terms.
 *
 * Nothing remembers who matches, so a restore has nothing to rebuild. The terms are tested on the
 * entity as it is, and as it is on the other side of the change. Most changes are foreseen: their
 * transitions are listed while memory is reserved, and raised around the commit. One that only adds
 * ids can be judged in hindsight, and so can a birth; like a death, these need no memory. */
#ifndef KITHI_WORLD_EVENTS_TRANSITION_H
#define KITHI_WORLD_EVENTS_TRANSITION_H

#include "world/events/matcher.h"

const kithi_matcher *kithi_the_matcher(void);

/* For additions that were made while the observers were muted. It is slower without memory. */
void kithi_raise_for_additions(kith_world *world, const kith_addition *additions, size_t count);

#endif
