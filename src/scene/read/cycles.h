/* The last check of reading: no acyclic relation has a cycle. */
#ifndef KITHI_SCENE_READ_CYCLES_H
#define KITHI_SCENE_READ_CYCLES_H

#include "scene/read/draft.h"

bool kithi_check_draft_cycles(kithi_draft *draft);

#endif
