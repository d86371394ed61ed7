/* From JSON to one part of a node. Each of these takes null or false to mean that the node lacks
 * the part, which is how an instance leaves out what its prefab has. */
#ifndef KITHI_SCENE_READ_PART_H
#define KITHI_SCENE_READ_PART_H

#include "scene/read/draft.h"

/* A component, a tag or a shared object. Members that `json` leaves out keep what was inherited. */
bool kithi_scene_read_component(kithi_draft *draft, const kithi_where *where, json_t *json,
                                const kith_type_desc *type, kithi_node *node);

/* All the pairs of one type, in place of those that were inherited. */
bool kithi_scene_read_relation(kithi_draft *draft, const kithi_where *where, json_t *json,
                               const kith_type_desc *type, kithi_node *node);

#endif
