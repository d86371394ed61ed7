/* Copies trees of entities, and tells the queries and the observers. */
#ifndef KITHI_WORLD_CHANGE_CLONE_H
#define KITHI_WORLD_CHANGE_CLONE_H

#include "storage/change/copy.h"
#include "storage/change/mirror.h"
#include "world/view.h"

/* Makes the copies of a listed tree, all or nothing. `root_copy` is as for kithi_claim_copies().
 * `*mirrors` is NULL, and gets the symmetric pairs that others gain, if there can be any. */
bool kithi_make_copy(kith_world *world, kithi_tree_copy *tree, kith_entity root_copy,
                     const kithi_edits **mirrors);

void kithi_announce_copy(kith_world *world, kithi_tree_copy *tree, const kithi_edits *mirrors);

/* Clones or instantiates a living entity now, all or nothing. The order's `copy` is a claimed
 * handle, or KITH_NULL to have one issued. It takes from the scratch arena. */
bool kithi_apply_clone(kith_world *world, kithi_clone_order *order);

#endif
