/* Makes a checked draft in the world. Only this file changes the world. */
#ifndef KITHI_SCENE_READ_BUILD_H
#define KITHI_SCENE_READ_BUILD_H

#include "scene/read/draft.h"

/* If one of kith's calls fails, it notes that as the mistake, and destroys what it has made. */
void kithi_build_draft(kithi_draft *draft);

#endif
