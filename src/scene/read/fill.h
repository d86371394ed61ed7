/* The third step of reading: every node gets its parts, from its prefab and from the text. */
#ifndef KITHI_SCENE_READ_FILL_H
#define KITHI_SCENE_READ_FILL_H

#include "scene/read/draft.h"

bool kithi_fill_draft(kithi_draft *draft);

#endif
