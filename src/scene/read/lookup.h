/* What the names in a scene mean: types, paths to entities, and comments. */
#ifndef KITHI_SCENE_READ_LOOKUP_H
#define KITHI_SCENE_READ_LOOKUP_H

#include "scene/read/draft.h"

/* Whether a key is one that is there for people and editors. It is ignored wherever it does not
 * name something. */
bool kithi_is_comment_key(const char *key);

/* These take the comments out of an object whose keys are types, or are paths or ids. */
void kithi_drop_comments_among_types(const kithi_draft *draft, json_t *json);
void kithi_drop_comments_among_paths(json_t *json);

/* Checks that the last key of `where`, which is a former name, is the only key of `object` that
 * means `name`: that of a member of `owner`, or of a type if that is KITH_NULL. */
bool kithi_check_named_once(kithi_draft *draft, const kithi_where *where, json_t *object,
                            kith_id owner, const char *name);

/* The type that the last key of `where` names, which is a key of `object`; NULL on failure. A
 * message suggests keywords too if one could stand there. */
const kith_type_desc *kithi_look_up_type(kithi_draft *draft, const kithi_where *where,
                                         json_t *object, bool could_be_keyword);

/* The child of a node, in the draft or else in the world; KITH_NULL, in silence, if it has none. */
kithi_ref kithi_look_up_child(const kithi_draft *draft, const kithi_node *parent, const char *name);

/* What a path leads to, which starts at the top of the scene, at an id or at the world's roots.
 * KITH_NULL on failure. */
kithi_ref kithi_look_up_path(kithi_draft *draft, const kithi_where *where, const char *path);

/* The same, of a JSON value that must be a path. */
kithi_ref kithi_look_up_json(kithi_draft *draft, const kithi_where *where, const json_t *path);

/* The same, of a path of names that starts among a node's children. */
kithi_ref kithi_look_up_below(kithi_draft *draft, const kithi_where *where, const kithi_node *node,
                              const char *path);

#endif
