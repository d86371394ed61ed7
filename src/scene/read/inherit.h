/* Gives an instance and its copies the parts of their originals, as kith_clone() would. */
#ifndef KITHI_SCENE_READ_INHERIT_H
#define KITHI_SCENE_READ_INHERIT_H

#include "scene/read/draft.h"

/* The prefab is in the world, or else its whole tree has been filled. */
bool kithi_inherit_parts(kithi_draft *draft, kithi_node *instance);

#endif
