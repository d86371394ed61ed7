#include "scene/read/lookup.h"

#include "scene/read/nearest.h"

#include <kith/name.h>
#include <kith/relation.h>

#include <string.h>

static const char comment_keys[][sizeof "_comment"] = {"_comment", "$schema"};

enum { COMMENT_KEY_COUNT = sizeof comment_keys / sizeof *comment_keys };

bool kithi_is_comment_key(const char *key) {
    for (size_t i = 0; i < COMMENT_KEY_COUNT; i++) {
        if (strcmp(key, comment_keys[i]) == 0) return true;
    }
    return false;
}

void kithi_drop_comments_among_types(const kithi_draft *draft, json_t *json) {
    for (size_t i = 0; i < COMMENT_KEY_COUNT; i++) {
        if (json_object_get(json, comment_keys[i]) &&
            !kith_find_type(draft->world, comment_keys[i]))
            json_object_del(json, comment_keys[i]);
    }
}

/* An entity or an object can have any name. What a path or an id is given is an object or true. */
void kithi_drop_comments_among_paths(json_t *json) {
    for (size_t i = 0; i < COMMENT_KEY_COUNT; i++) {
        const json_t *value = json_object_get(json, comment_keys[i]);
        if (value && !json_is_object(value) && !json_is_true(value))
            json_object_del(json, comment_keys[i]);
    }
}

/* Today's name of the type that a key names by a former one; else NULL. */
static const char *renamed_type(const kith_world *world, const char *name) {
    return kith_find_type(world, name) ? NULL : kith_find_alias(world, KITH_NULL, name);
}

bool kithi_check_named_once(kithi_draft *draft, const kithi_where *where, json_t *object,
                            kith_id owner, const char *name) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        const char *bare = owner ? key : kithi_without_prefix(key);
        const char *renamed =
            owner ? kith_find_alias(draft->world, owner, bare) : renamed_type(draft->world, bare);
        if (strcmp(key, where->key) != 0 && strcmp(renamed ? renamed : bare, name) == 0 &&
            (owner || kithi_keyword_of(key) == KITHI_NO_KEYWORD))
            return KITHI_MISTAKE(draft->mistake, FORMAT, where,
                                 "this is a former name of %s, which \"%s\" gives too",
                                 KITHI_BRIEF(name), KITHI_BRIEF(key));
    }
    return true;
}

const kith_type_desc *kithi_look_up_type(kithi_draft *draft, const kithi_where *where,
                                         json_t *object, bool could_be_keyword) {
    kithi_nearest nearest = {.unknown = kithi_without_prefix(where->key)};
    kith_id id = kith_find_type(draft->world, nearest.unknown);
    const char *renamed = id ? NULL : kith_find_alias(draft->world, KITH_NULL, nearest.unknown);
    if (renamed && !kithi_check_named_once(draft, where, object, KITH_NULL, renamed)) return NULL;
    if (renamed) id = kith_find_type(draft->world, renamed);
    if (id && id < KITH_CHILD_OF) return kith_type_info(draft->world, id);

    /* A key with the prefix of a type is no keyword. */
    could_be_keyword &= nearest.unknown == where->key;
    const kithi_handles types =
        kithi_scene_list(draft->pool, kithi_all_types, draft->world, KITH_NULL);
    for (size_t i = 0; i < types.count; i++)
        kithi_offer_name(&nearest, kith_type_name(draft->world, types.items[i]));
    for (kithi_keyword keyword = 0; could_be_keyword && keyword < KITHI_NO_KEYWORD; keyword++)
        kithi_offer_name(&nearest, kithi_spelling_of(keyword));
    kithi_note_unknown(draft->mistake, KITH_ERR_TYPE, where,
                       could_be_keyword ? "type or key" : "type", &nearest);
    return NULL;
}

/* Where a path has got to. Only the top of the scene is both in the draft and in the world. */
typedef struct spot {
    const kithi_node *node;
    bool is_in_world;
    kith_entity entity; /* in the world, KITH_NULL is above the roots */
} spot;

static spot spot_of_node(const kithi_draft *draft, const kithi_node *node) {
    return (spot){node, node == &draft->top, node->entity};
}

static spot spot_of_ref(const kithi_draft *draft, kithi_ref ref) {
    const kithi_node *node = kithi_node_of(draft, ref);
    return node ? spot_of_node(draft, node) : (spot){NULL, true, ref};
}

static kithi_ref child_at(const kithi_draft *draft, spot at, const char *name) {
    const kithi_node *child =
        at.node ? kithi_indexed_node(draft, at.node->named_children, name) : NULL;
    if (child) return child->self;
    if (!at.is_in_world) return KITH_NULL;
    return at.entity ? kith_find_in(draft->world, at.entity, name) : kith_find(draft->world, name);
}

kithi_ref kithi_look_up_child(const kithi_draft *draft, const kithi_node *parent,
                              const char *name) {
    return child_at(draft, spot_of_node(draft, parent), name);
}

static void note_no_child(kithi_draft *draft, const kithi_where *where, spot at, const char *name) {
    kithi_nearest nearest = {.unknown = name};
    for (const kithi_node *child = at.node ? at.node->first_child : NULL; child;
         child = child->next_sibling)
        kithi_offer_name(&nearest, child->name);
    if (at.is_in_world) {
        const kithi_handles living = kithi_scene_list(
            draft->pool, at.entity ? kith_children : kithi_all_entities, draft->world, at.entity);
        for (size_t i = 0; i < living.count; i++) {
            if (kith_parent(draft->world, living.items[i]) == at.entity)
                kithi_offer_name(&nearest, kith_name(draft->world, living.items[i]));
        }
    }
    const bool is_first_step = at.is_in_world && (at.node || !at.entity);
    kithi_note_unknown(draft->mistake, KITH_ERR_MISSING, where, is_first_step ? "entity" : "child",
                       &nearest);
}

/* Takes the first name off a path, which becomes NULL after its last. The name is good until the
 * next call; NULL on failure. */
static const char *take_name(kithi_draft *draft, const char **path) {
    const char *start = *path;
    const char *slash = strchr(start, '/');
    *path = slash ? slash + 1 : NULL;
    if (!slash) return start;
    const size_t length = (size_t)(slash - start);
    char *name = kithi_scene_grow(draft->pool, draft->step, &draft->step_capacity, length + 1, 1);
    if (!name) return NULL;
    draft->step = name;
    name[length] = '\0';
    return memcpy(name, start, length);
}

static kithi_ref follow(kithi_draft *draft, const kithi_where *where, spot at, const char *path) {
    for (;;) {
        const char *name = take_name(draft, &path);
        if (!name) return KITH_NULL;
        const kithi_ref child = child_at(draft, at, name);
        if (!child) note_no_child(draft, where, at, name);
        if (!child || !path) return child;
        at = spot_of_ref(draft, child);
    }
}

static kithi_ref look_up_id(kithi_draft *draft, const kithi_where *where, const char *id) {
    if (strcmp(id, KITHI_GLOBAL_ID) == 0) return KITH_GLOBAL;
    const kithi_node *node = kithi_indexed_node(draft, draft->ids, id);
    if (node) return node->self;

    kithi_nearest nearest = {.unknown = id};
    for (void *at = json_object_iter(draft->ids); at; at = json_object_iter_next(draft->ids, at))
        kithi_offer_name(&nearest, json_object_iter_key(at));
    kithi_note_unknown(draft->mistake, KITH_ERR_MISSING, where, "id", &nearest);
    return KITH_NULL;
}

kithi_ref kithi_look_up_path(kithi_draft *draft, const kithi_where *where, const char *path) {
    if (path[0] == '/') return follow(draft, where, spot_of_ref(draft, KITH_NULL), path + 1);
    if (path[0] != *KITHI_ID_MARK) return kithi_look_up_below(draft, where, &draft->top, path);
    const char *id = take_name(draft, &path);
    const kithi_ref start = id ? look_up_id(draft, where, id + 1) : KITH_NULL;
    return start && path ? follow(draft, where, spot_of_ref(draft, start), path) : start;
}

kithi_ref kithi_look_up_json(kithi_draft *draft, const kithi_where *where, const json_t *path) {
    return kithi_expect(draft->mistake, where, json_is_string(path), "a path in quotes", path)
               ? kithi_look_up_path(draft, where, json_string_value(path))
               : KITH_NULL;
}

kithi_ref kithi_look_up_below(kithi_draft *draft, const kithi_where *where, const kithi_node *node,
                              const char *path) {
    return follow(draft, where, spot_of_node(draft, node), path);
}
