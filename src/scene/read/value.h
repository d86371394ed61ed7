/* From a JSON object to the members of a value. */
#ifndef KITHI_SCENE_READ_VALUE_H
#define KITHI_SCENE_READ_VALUE_H

#include "scene/read/draft.h"

/* Sets the members that `json` names, in the item's value or else in a new one. A tag gets none. */
bool kithi_scene_read_value(kithi_draft *draft, const kithi_where *where, json_t *json,
                            const kith_type_desc *type, kithi_item *item);

#endif
