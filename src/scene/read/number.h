/* From a JSON value to a number of one of kith's kinds, which is never wrapped or cut short. */
#ifndef KITHI_SCENE_READ_NUMBER_H
#define KITHI_SCENE_READ_NUMBER_H

#include "scene/read/parse.h"

#include <kith/type.h>

bool kithi_scene_read_number(kithi_mistake *mistake, const kithi_where *where, const json_t *json,
                             kith_kind kind, void *field);

#endif
