/* A scene as it will be in the world, worked out in full before the world is touched.
 *
 * It is a tree of nodes under `top`, which stands for the parent. Objects and `global` are nodes
 * outside that tree. Invariant: a node comes after its parent in `nodes`. */
#ifndef KITHI_SCENE_READ_DRAFT_H
#define KITHI_SCENE_READ_DRAFT_H

#include "scene/format.h"
#include "scene/handles.h"
#include "scene/read/parse.h"

#include <kith/observer.h>

/* A living entity's handle, or a node's `self`, which no handle equals. Until the draft is built,
 * the KITH_ENTITY members of its values hold these. */
typedef uint64_t kithi_ref;

typedef struct kithi_draft_value {
    struct kithi_draft_value *next;
    const kith_type_desc *type;
    char *bytes;    /* NULL once the world has taken them over */
    bool *is_given; /* for each byte, if the others are inherited: see base.h. Else NULL */
} kithi_draft_value;

typedef struct kithi_item {
    kithi_ref target;         /* of a pair, or the object that is shared */
    kithi_draft_value *value; /* NULL for a tag, a hold, or a pair with the initial value */
} kithi_item;

/* A node's plain component of one type, as one item, or all its pairs of that type. */
typedef struct kithi_part {
    struct kithi_part *next;
    const kith_type_desc *type;
    bool is_relation;
    size_t count;
    kithi_item items[];
} kithi_part;

/* The id or the wildcard that matches all of a part. */
static inline kith_id kithi_pattern_of(const kithi_part *part) {
    return KITH_PAIR(part->type->id, part->is_relation ? KITH_ANY_TARGET : KITH_NULL);
}

/* Whether a node has a built-in tag. */
typedef enum kithi_setting { KITHI_AS_PARENT, KITHI_WITH_TAG, KITHI_WITHOUT_TAG } kithi_setting;

static inline kithi_setting kithi_setting_of(bool has_tag) {
    return has_tag ? KITHI_WITH_TAG : KITHI_WITHOUT_TAG;
}

typedef enum kithi_visit { KITHI_UNSEEN, KITHI_OPEN, KITHI_DONE } kithi_visit;

typedef struct kithi_node {
    kithi_ref self;
    const kithi_where *where;       /* for a copy, its instance's */
    const kithi_fragment *fragment; /* NULL unless it is an entity that has its own */
    json_t *json;        /* a reference; with a fragment, only while a step is reading that */
    json_t *prefab_path; /* a reference to its "instance_of", until that is looked up */
    const char *name;
    const kith_type_desc *object_type; /* NULL unless it is an object */
    kithi_setting disabled, prefab;
    kithi_ref base; /* the target of its KITH_IS_A */
    kithi_part *parts;

    struct kithi_node *parent, *first_child, *last_child, *next_sibling;
    json_t *named_children; /* an index; NULL while there are none */
    size_t depth;

    kithi_ref original;              /* what an instance or a copy is made from */
    size_t first_copy, copy_count;   /* what an instance inherits, as a range of `nodes` */
    size_t tree_size;                /* with its descendants, copies included */
    struct kithi_node *next_to_fill; /* see expand.h */

    kithi_visit visit;  /* for whichever search is running */
    bool is_held;       /* an object that an entity of the scene shares or links */
    kith_entity entity; /* once it is built */
} kithi_node;

typedef struct kithi_draft {
    kith_world *world;
    kithi_mistake *mistake;
    kithi_scene_pool *pool;
    kithi_fragments source; /* good until the draft is filled */
    size_t next_fragment;   /* to be outlined */
    kithi_node top, global;
    kithi_node **nodes; /* all but those two */
    size_t count, capacity;
    json_t *ids; /* an index; NULL while there are none */
    kithi_draft_value *values;
    const kithi_draft_value *being_read;
    size_t expansion; /* see kithi_count_expansion() */
    char *step;       /* room for one name of a path */
    size_t step_capacity;
    kith_addition *additions; /* what has been built, for the observers */
    size_t addition_count;
} kithi_draft;

/* Adds the last child of `parent`, or an object if that is NULL. `where` must outlive the draft. */
kithi_node *kithi_draft_node(kithi_draft *draft, kithi_node *parent, const kithi_where *where);

/* Gives up a reference to a JSON value, or NULL, and leaves NULL. */
static inline void kithi_release_json(json_t **json) {
    json_decref(*json);
    *json = NULL;
}

/* Puts a run of siblings at the end of their parent's list. */
void kithi_append_children(kithi_node *parent, kithi_node *first, kithi_node *last);

/* The node that a reference names; NULL if it names none. */
kithi_node *kithi_node_of(const kithi_draft *draft, kithi_ref ref);

/* An index is a JSON object, used as a hash map from strings to nodes. */
bool kithi_index_node(kithi_draft *draft, json_t **index, const char *key, const kithi_node *node);
kithi_node *kithi_indexed_node(const kithi_draft *draft, const json_t *index, const char *key);

/* Gives a node a part of `count` empty items, in place of any like it. NULL on failure. */
kithi_part *kithi_draft_part(kithi_draft *draft, kithi_node *node, const kith_type_desc *type,
                             bool is_relation, size_t count);

/* The link that holds such a part, or else the one that ends the list. */
kithi_part **kithi_part_link(kithi_node *node, const kith_type_desc *type, bool is_relation);

/* A copy of `original`, or the initial value if that is NULL. NULL on failure. */
kithi_draft_value *kithi_draft_new_value(kithi_draft *draft, const kithi_where *where,
                                         const kith_type_desc *type, const void *original);

typedef kithi_ref kithi_ref_map(kithi_ref ref, const void *ctx);

/* Replaces every KITH_ENTITY member of a value. */
void kithi_map_refs(const kith_world *world, const kith_type_desc *type, char *value,
                    kithi_ref_map *map, const void *ctx);

/* Drops the values that the world has not taken, and frees all that is not in the pool. */
void kithi_draft_free(kithi_draft *draft);

#endif
