/* The second step of reading: each instance gets a copy of its prefab's descendants, without their
 * parts, so that paths can lead to them. */
#ifndef KITHI_SCENE_READ_EXPAND_H
#define KITHI_SCENE_READ_EXPAND_H

#include "scene/read/draft.h"

/* It also lists the written entities, from `top.next_to_fill`, each after its prefab and its
 * children. A cycle, or too many copies, is found before any copy is made. */
bool kithi_expand_instances(kithi_draft *draft);

#endif
