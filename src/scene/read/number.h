/* From a JSON value to a number of one of kith's kinds, which is never wrapped or cut short. */
#ifndef KITHI_SCENE_READ_NUMBER_H
#define KITHI_SCENE_READ_NUMBER_H

#include "scene/read/parse.h"

#include <kith/type.h>

bool kithi_scene_read_number(kithi_mistake *mistake, const kithi_where *where, const json_t *json,
                             kith_kind kind, void *field);

/* Whether a string is one that stands for a whole number. */
bool kithi_is_quoted_number(const char *text);

/* Gives an integer the value of an enum's constant, if it can hold that. */
bool kithi_scene_read_constant(kithi_mistake *mistake, const kithi_where *where, int64_t value,
                               kith_kind kind, void *field);

#endif
