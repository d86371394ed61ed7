/* The calls of observers that wait for a spawn.
 *
 * An observer's calls come before the rest of the queue, yet one may name an entity whose spawn is
 * in that rest. It waits for the spawn: the entity has not died. The later calls of observers wait
 * behind it, unless their order cannot matter. */
#ifndef KITHI_WORLD_QUEUE_POSTPONE_H
#define KITHI_WORLD_QUEUE_POSTPONE_H

#include "world/view.h"

/* Makes the first command that is due wait, if it has to. An observer has queued it. */
bool kithi_postpone_first(kith_world *world);

/* Makes those at the front of the waiting commands due that need wait no longer. If nothing else is
 * due, it finds at least one. Some command is waiting, and none has been queued since the last. */
void kithi_resume(kith_world *world);

#endif
