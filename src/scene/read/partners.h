/* Checks the rules of symmetric relations at the end of a pair that a scene need not state. */
#ifndef KITHI_SCENE_READ_PARTNERS_H
#define KITHI_SCENE_READ_PARTNERS_H

#include "scene/read/draft.h"

bool kithi_check_partners(kithi_draft *draft);

#endif
