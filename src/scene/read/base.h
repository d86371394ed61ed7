/* The key "is_a", and overrides: the values of inheritable types on nodes that have a base.
 *
 * An override keeps the inherited members that the scene leaves out. Its base may come later in the
 * text, so the draft notes which bytes are given, and they go over the base's value once that is in
 * the world. */
#ifndef KITHI_SCENE_READ_BASE_H
#define KITHI_SCENE_READ_BASE_H

#include "scene/read/draft.h"

/* The value of "is_a" among the keys of an entity; NULL if it is left out. */
const json_t *kithi_base_key(const kithi_draft *draft, const json_t *keys);

/* Reads that, before the other keys of an entity or of an entry in "overrides". */
bool kithi_read_base(kithi_draft *draft, const kithi_where *where, const json_t *keys,
                     kithi_node *node);

/* Gives a node's plain component a value of which nothing is given yet, if it is a new override. */
bool kithi_begin_override(kithi_draft *draft, const kithi_where *where, const kithi_node *node,
                          kithi_part *part);

/* Makes the copy of an override one too. Both may be NULL. */
bool kithi_copy_override(kithi_draft *draft, kithi_draft_value *copy,
                         const kithi_draft_value *original);

/* Finds a chain of bases in the draft that is a cycle, or too long. */
bool kithi_check_bases(kithi_draft *draft);

/* Gives the entities their overrides, once they have their bases and their other values. */
bool kithi_build_overrides(const kithi_draft *draft);

#endif
