/* Destroys living entities, now, with all that dies with them. Where none is a target, that is
 * just them, and no memory is needed. Both may take from the scratch arena. */
#ifndef KITHI_WORLD_DESTROY_H
#define KITHI_WORLD_DESTROY_H

#include "storage/run.h"
#include "world/view.h"

/* Repeats, and entities that die with one another, are fine. The list is not in the store. */
bool kithi_destroy_entities(kith_world *world, const kith_entity *entities, size_t count);

bool kithi_destroy_runs(kith_world *world, const kithi_run *runs);

#endif
