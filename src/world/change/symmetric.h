/* Applies the changes that touch a symmetric pair, with their events: see storage/change/mirror.h.
 * Each takes from the scratch arena, as those of apply.h do. */
#ifndef KITHI_WORLD_CHANGE_SYMMETRIC_H
#define KITHI_WORLD_CHANGE_SYMMETRIC_H

#include "storage/change/copy.h"
#include "storage/change/mirror.h"
#include "world/view.h"

#include <kith/observer.h>

bool kithi_put_with_mirrors(kith_world *world, const kithi_put *put);
bool kithi_remove_with_mirrors(kith_world *world, const kithi_run *runs, kith_id pattern);
bool kithi_spawn_with_mirrors(kith_world *world, const kithi_spawn *spawn, kith_entity *out);

/* Lists and reserves the mirrors of the pairs that leave a planned tree. NULL on failure. */
kithi_edits *kithi_reserve_mirrors_of_copy(kith_world *world, kithi_tree_copy *tree);

/* Raises KITH_ON_ADD for the gains, or KITH_ON_REMOVE for the losses, as kithi_raise() does. */
bool kithi_raise_for_edits(kith_world *world, kith_event event, const kithi_edits *edits);

#endif
