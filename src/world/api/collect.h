/* The collector's slice, for a step. */
#ifndef KITHI_WORLD_API_COLLECT_H
#define KITHI_WORLD_API_COLLECT_H

#include "world/view.h"

/* kith_gc_step() on a world that is not queueing, without finding out whether work remains. False
 * if memory ran out. */
bool kithi_collect(kith_world *world, uint32_t budget);

#endif
