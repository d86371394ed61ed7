/* The first step of reading: a node for each entity and object in the text, with its name and id,
 * so that paths can point forwards. */
#ifndef KITHI_SCENE_READ_OUTLINE_H
#define KITHI_SCENE_READ_OUTLINE_H

#include "scene/read/draft.h"

bool kithi_outline_scene(kithi_draft *draft);

/* The value of one of a written node's keywords; NULL if it is left out. */
static inline json_t *kithi_keyword_value(const kithi_node *node, kithi_keyword keyword) {
    return json_object_get(node->json, kithi_spelling_of(keyword));
}

/* Its place, good until the end of the block. */
#define KITHI_AT_KEYWORD(node, keyword) KITHI_AT_KEY((node)->where, kithi_spelling_of(keyword))

#endif
