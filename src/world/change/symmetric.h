/* Applies the changes that touch a symmetric pair, with their events: see storage/change/mirror.h.
 * Each takes from the scratch arena, as those of apply.h do. */
#ifndef KITHI_WORLD_CHANGE_SYMMETRIC_H
#define KITHI_WORLD_CHANGE_SYMMETRIC_H

#include "storage/change/copy.h"
#include "storage/change/mirror.h"
#include "world/view.h"

bool kithi_put_with_mirrors(kith_world *world, const kithi_put *put);
bool kithi_remove_with_mirrors(kith_world *world, const kithi_run *runs, kith_id pattern);
bool kithi_spawn_with_mirrors(kith_world *world, const kithi_spawn *spawn, kith_entity *out);

/* Lists and reserves the mirrors of the pairs that leave a planned tree. NULL on failure. */
kithi_edits *kithi_reserve_mirrors_of_copy(kith_world *world, kithi_tree_copy *tree);

/* Raises the events of the older entities that have gained the mirrors of newborns' pairs. */
void kithi_raise_for_mirrors(kith_world *world, const kithi_edits *mirrors);

#endif
