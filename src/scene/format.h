/* The words and rules of the format that the reader and the writer share. */
#ifndef KITHI_SCENE_FORMAT_H
#define KITHI_SCENE_FORMAT_H

#include "scene/mistake.h"

#include <kith/type.h>

/* Before a type's name, it tells the type from a keyword. */
#define KITHI_TYPE_PREFIX "type:"
/* It begins a path that starts at an id. */
#define KITHI_ID_MARK "#"
/* The id of KITH_GLOBAL. */
#define KITHI_GLOBAL_ID "global"

typedef struct kithi_scene_text {
    const char *bytes;
    size_t size;
} kithi_scene_text;

/* The keys of an entity that are not types. The order matters: "global" can have only the first,
 * and an override only the first four. */
typedef enum kithi_keyword {
    KITHI_KEY_PAIRS,
    KITHI_KEY_DISABLED,
    KITHI_KEY_IS_A,
    KITHI_KEY_PREFAB,
    KITHI_KEY_NAME,
    KITHI_KEY_ID,
    KITHI_KEY_INSTANCE_OF,
    KITHI_KEY_OVERRIDES,
    KITHI_KEY_CHILDREN,
    KITHI_NO_KEYWORD,
} kithi_keyword;

const char *kithi_spelling_of(kithi_keyword keyword);
kithi_keyword kithi_keyword_of(const char *key);

/* A key without KITHI_TYPE_PREFIX, if it has that. */
const char *kithi_without_prefix(const char *key);

/* Whether a key "is_a" means a type of that name, as it does in scenes that are older than bases.
 */
bool kithi_type_hides_is_a(const kith_world *world);

/* Whether an entity's built-in tag is other than its parent's, which it has unless it says so. */
bool kithi_departs_from_parent(const kith_world *world, kith_entity entity, kith_id tag);

/* Whether a scene can give KITH_GLOBAL pairs of this type. */
bool kithi_check_global_relation(kithi_mistake *mistake, const kithi_where *where,
                                 const kith_type_desc *type);

/* Each of these checks the limits of scene.h. */
bool kithi_check_text_size(kithi_mistake *mistake, size_t size);
bool kithi_check_value_count(kithi_mistake *mistake, const char *utf8, size_t size);
bool kithi_check_entity_count(kithi_mistake *mistake, const kithi_where *where, size_t count);
bool kithi_check_scene_depth(kithi_mistake *mistake, const kithi_where *where, size_t depth);

/* Adds `size` to the bytes that a scene expands to, unless that passes KITH_SCENE_MAX_MEMORY. Only
 * what the other limits leave unbounded counts: each value's size, and what instances copy. A
 * written scene has no instances, so the writer comes to the same sum as the reader. */
bool kithi_count_expansion(kithi_mistake *mistake, const kithi_where *where, size_t *expansion,
                           size_t size);

/* Whether a living entity is an object. */
bool kithi_is_shared_object(const kith_world *world, kith_entity entity);

/* Checks that the world can be used, and the parent or the root that a call was given, which may be
 * KITH_NULL. */
bool kithi_check_anchor(kithi_mistake *mistake, const kith_world *world, kith_entity anchor,
                        const char *role);

#endif
