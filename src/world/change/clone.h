/* Copies a tree of entities. */
#ifndef KITHI_WORLD_CHANGE_CLONE_H
#define KITHI_WORLD_CHANGE_CLONE_H

#include "world/view.h"

/* Clones or instantiates a living entity now, all or nothing. The order's `copy` is a claimed
 * handle, or KITH_NULL to have one issued. It takes from the scratch arena. */
bool kithi_apply_clone(kith_world *world, kithi_clone_order *order);

#endif
