#include "scene/read/outline.h"

#include "scene/read/lookup.h"
#include "scene/read/nearest.h"

#include <kith/scene.h>

#include <string.h>

/* A copy of a place that lasts as long as the draft; NULL on failure. */
static const kithi_where *keep(kithi_draft *draft, const kithi_where *where) {
    kithi_where *kept = kithi_scene_take(draft->pool, sizeof *kept);
    if (kept) *kept = *where;
    return kept;
}

static kithi_node *add_node(kithi_draft *draft, kithi_node *parent, const kithi_where *where,
                            json_t *json) {
    if (!kithi_expect(draft->mistake, where, json_is_object(json), "an object", json)) return NULL;
    const kithi_where *kept = keep(draft, where);
    kithi_node *node = kept ? kithi_draft_node(draft, parent, kept) : NULL;
    if (node) node->json = json_incref(json);
    return node;
}

/* Whether a name or an id can be a step of a path. */
static bool check_step(kithi_draft *draft, const kithi_where *where, const char *text) {
    return (text[0] && !strchr(text, '/')) ||
           KITHI_MISTAKE(draft->mistake, FORMAT, where, "\"%s\" is empty, or holds a /",
                         KITHI_BRIEF(text));
}

static bool give_name(kithi_draft *draft, kithi_node *node, const kithi_where *where,
                      const char *name) {
    if (!check_step(draft, where, name)) return false;
    const kithi_ref namesake = kithi_look_up_child(draft, node->parent, name);
    if (namesake) {
        return KITHI_MISTAKE(draft->mistake, EXISTS, where, "a sibling in the %s is named \"%s\"",
                             kithi_node_of(draft, namesake) ? "scene" : "world", KITHI_BRIEF(name));
    }
    json_t **siblings = &node->parent->named_children;
    if (!kithi_index_node(draft, siblings, name, node)) return false;
    node->name = json_object_iter_key(json_object_iter_at(*siblings, name));
    return true;
}

static bool give_id(kithi_draft *draft, kithi_node *node, const kithi_where *where,
                    const char *id) {
    if (!check_step(draft, where, id)) return false;
    if (strcmp(id, KITHI_GLOBAL_ID) == 0 || kithi_indexed_node(draft, draft->ids, id))
        return KITHI_MISTAKE(draft->mistake, EXISTS, where, "the id \"%s\" is taken",
                             KITHI_BRIEF(id));
    return kithi_index_node(draft, &draft->ids, id, node);
}

typedef bool giver(kithi_draft *draft, kithi_node *node, const kithi_where *where,
                   const char *text);

static bool read_label(kithi_draft *draft, kithi_node *node, kithi_keyword keyword, giver *give) {
    const json_t *json = kithi_keyword_value(node, keyword);
    const kithi_where *where = KITHI_AT_KEYWORD(node, keyword);
    return !json || (kithi_expect(draft->mistake, where, json_is_string(json), "a string", json) &&
                     give(draft, node, where, json_string_value(json)));
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than KITH_SCENE_MAX_DEPTH */

static bool outline_entities(kithi_draft *draft, kithi_node *parent, const kithi_where *where,
                             const json_t *list);

static bool outline_entity(kithi_draft *draft, kithi_node *node) {
    node->prefab_path = json_incref(kithi_keyword_value(node, KITHI_KEY_INSTANCE_OF));
    return read_label(draft, node, KITHI_KEY_NAME, give_name) &&
           read_label(draft, node, KITHI_KEY_ID, give_id) &&
           outline_entities(draft, node, KITHI_AT_KEYWORD(node, KITHI_KEY_CHILDREN),
                            kithi_keyword_value(node, KITHI_KEY_CHILDREN));
}

/* Outlines the next fragment. Its JSON is not kept, but parsed again when the entity is filled. */
static bool outline_fragment(kithi_draft *draft, kithi_node *parent, const kithi_where *where) {
    const kithi_fragment *fragment = &draft->source.items[draft->next_fragment++];
    json_t *json = kithi_parse_fragment(draft->mistake, &draft->source, fragment);
    kithi_node *node = json ? add_node(draft, parent, where, json) : NULL;
    json_decref(json);
    if (!node) return false;
    node->fragment = fragment;
    if (!outline_entity(draft, node)) return false;
    kithi_release_json(&node->json);
    return true;
}

/* The entities are either in the list, or in the gap of the parent's fragment. */
static bool outline_entities(kithi_draft *draft, kithi_node *parent, const kithi_where *where,
                             const json_t *list) {
    if (!list) return true;
    if (!kithi_expect(draft->mistake, where, json_is_array(list), "an array", list)) return false;
    const kithi_where *kept = keep(draft, where);
    if (!kept) return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        kithi_node *node =
            add_node(draft, parent, KITHI_AT_INDEX(kept, i), json_array_get(list, i));
        if (!node || !outline_entity(draft, node)) return false;
    }
    for (size_t i = 0; parent->fragment &&
                       kithi_is_in_gap(&draft->source, draft->next_fragment, parent->fragment);
         i++) {
        if (!outline_fragment(draft, parent, KITHI_AT_INDEX(kept, i))) return false;
    }
    return true;
}

/* NOLINTEND(misc-no-recursion) */

static bool outline_object(kithi_draft *draft, const kithi_where *where, json_t *json) {
    kithi_node *node = add_node(draft, NULL, where, json);
    if (!node || !give_id(draft, node, where, where->key)) return false;
    kithi_drop_comments_among_types(draft, json);
    if (json_object_size(json) != 1)
        return KITHI_MISTAKE(draft->mistake, FORMAT, where, "an object has one key: its type");
    const kithi_where *at_type = KITHI_AT_KEY(where, json_object_iter_key(json_object_iter(json)));
    node->object_type = kithi_look_up_type(draft, at_type, json, false);
    return node->object_type && (node->object_type->shared ||
                                 KITHI_MISTAKE(draft->mistake, TYPE, at_type,
                                               "the type is not shared, so it has no objects"));
}

static bool outline_objects(kithi_draft *draft, const kithi_where *where, json_t *objects) {
    if (!kithi_expect(draft->mistake, where, json_is_object(objects), "an object", objects))
        return false;
    kithi_drop_comments_among_paths(objects);
    const char *id = NULL;
    json_t *object = NULL;
    json_object_foreach(objects, id, object) {
        if (!outline_object(draft, KITHI_AT_KEY(where, id), object)) return false;
    }
    return true;
}

static bool check_version(kithi_draft *draft, const json_t *json) {
    const kithi_where *where = KITHI_AT_KEY(NULL, "version");
    if (!json || json_number_value(json) == KITH_SCENE_VERSION) return true;
    return kithi_expect(draft->mistake, where, json_is_number(json), "a number", json) &&
           KITHI_MISTAKE(draft->mistake, FORMAT, where, "this library reads only version %d",
                         KITH_SCENE_VERSION);
}

static bool outline_section(kithi_draft *draft, const kithi_where *where, json_t *json) {
    enum { ENTITIES, OBJECTS, GLOBAL, VERSION, SECTION_COUNT };
    static const char sections[][sizeof "entities"] = {"entities", "objects", "global", "version"};
    kithi_nearest nearest = {.unknown = where->key};
    size_t section = 0;
    while (section < SECTION_COUNT && strcmp(where->key, sections[section]) != 0)
        kithi_offer_name(&nearest, sections[section++]);

    switch (section) {
    case ENTITIES: return outline_entities(draft, &draft->top, where, json);
    case OBJECTS: return outline_objects(draft, where, json);
    case GLOBAL:
        draft->global.where = where;
        draft->global.json = json_incref(json);
        return true;
    case VERSION: return true;
    default:
        kithi_note_unknown(draft->mistake, KITH_ERR_FORMAT, where, "section", &nearest);
        return false;
    }
}

bool kithi_outline_scene(kithi_draft *draft) {
    draft->top.fragment = &draft->source.items[draft->next_fragment++];
    json_t *scene = kithi_parse_fragment(draft->mistake, &draft->source, draft->top.fragment);
    if (!scene) return false;
    draft->top.json = scene;
    /* The version comes first, since a later one explains any other mistake. */
    if (!kithi_expect(draft->mistake, NULL, json_is_object(scene), "an object with \"entities\"",
                      scene) ||
        !check_version(draft, json_object_get(scene, "version")))
        return false;
    const char *key = NULL;
    json_t *section = NULL;
    json_object_foreach(scene, key, section) {
        if (kithi_is_comment_key(key)) continue;
        const kithi_where *where = keep(draft, KITHI_AT_KEY(NULL, key));
        if (!where || !outline_section(draft, where, section)) return false;
    }
    return true;
}
