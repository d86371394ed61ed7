#include "scene/read/fill.h"

#include "scene/read/base.h"
#include "scene/read/inherit.h"
#include "scene/read/lookup.h"
#include "scene/read/outline.h"
#include "scene/read/part.h"
#include "scene/read/value.h"

#include <kith/entity.h>

static bool read_setting(kithi_draft *draft, const kithi_where *where, const json_t *json,
                         kithi_setting *setting) {
    *setting = kithi_setting_of(json_is_true(json));
    return kithi_expect(draft->mistake, where, json_is_boolean(json), "true or false", json);
}

static bool read_pairs(kithi_draft *draft, const kithi_where *where, json_t *json,
                       kithi_node *node) {
    if (!kithi_expect(draft->mistake, where, json_is_object(json), "an object of relations", json))
        return false;
    kithi_drop_comments_among_types(draft, json);
    const char *name = NULL;
    json_t *targets = NULL;
    json_object_foreach(json, name, targets) {
        const kithi_where *at_type = KITHI_AT_KEY(where, name);
        const kith_type_desc *type = kithi_look_up_type(draft, at_type, json, false);
        if (!type || !kithi_scene_read_relation(draft, at_type, targets, type, node)) return false;
    }
    return true;
}

static bool read_key(kithi_draft *draft, const kithi_where *where, json_t *json, json_t *value,
                     kithi_node *node, kithi_keyword last_allowed) {
    const kithi_keyword keyword = kithi_keyword_of(where->key);
    if (keyword == KITHI_NO_KEYWORD ||
        (keyword == KITHI_KEY_IS_A && kithi_type_hides_is_a(draft->world))) {
        const kith_type_desc *type = kithi_look_up_type(draft, where, json, true);
        return type && kithi_scene_read_component(draft, where, value, type, node);
    }
    if (keyword > last_allowed)
        return KITHI_MISTAKE(draft->mistake, FORMAT, where, "this key cannot be used here");
    switch (keyword) {
    case KITHI_KEY_PAIRS: return read_pairs(draft, where, value, node);
    case KITHI_KEY_DISABLED: return read_setting(draft, where, value, &node->disabled);
    case KITHI_KEY_PREFAB: return read_setting(draft, where, value, &node->prefab);
    default: return true; /* another step reads it */
    }
}

static bool read_keys(kithi_draft *draft, const kithi_where *where, json_t *json, kithi_node *node,
                      kithi_keyword last_allowed) {
    if (!kithi_expect(draft->mistake, where, json_is_object(json), "an object", json)) return false;
    kithi_drop_comments_among_types(draft, json);
    if (last_allowed >= KITHI_KEY_IS_A && !kithi_read_base(draft, where, json, node)) return false;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json, key, value) {
        if (!read_key(draft, KITHI_AT_KEY(where, key), json, value, node, last_allowed))
            return false;
    }
    return true;
}

static bool read_override(kithi_draft *draft, const kithi_where *where, json_t *json,
                          const kithi_node *instance) {
    kithi_node *child =
        kithi_node_of(draft, kithi_look_up_below(draft, where, instance, where->key));
    if (!child) return false;
    /* A copy has the place of the instance that it was made for. */
    if (child->where != instance->where)
        return KITHI_MISTAKE(draft->mistake, FORMAT, where, "it does not come from the prefab");
    return read_keys(draft, where, json, child, KITHI_KEY_PREFAB);
}

static bool read_overrides(kithi_draft *draft, const kithi_node *node) {
    json_t *overrides = kithi_keyword_value(node, KITHI_KEY_OVERRIDES);
    if (!overrides) return true;
    const kithi_where *where = KITHI_AT_KEYWORD(node, KITHI_KEY_OVERRIDES);
    if (!node->original)
        return KITHI_MISTAKE(draft->mistake, FORMAT, where, "there is no \"instance_of\"");
    if (!kithi_expect(draft->mistake, where, json_is_object(overrides), "an object", overrides))
        return false;
    kithi_drop_comments_among_paths(overrides);
    const char *path = NULL;
    json_t *json = NULL;
    json_object_foreach(overrides, path, json) {
        if (!read_override(draft, KITHI_AT_KEY(where, path), json, node)) return false;
    }
    return true;
}

static bool fill_entity(kithi_draft *draft, kithi_node *node) {
    if (node->fragment)
        node->json = kithi_parse_fragment(draft->mistake, &draft->source, node->fragment);
    return node->json && (!node->original || kithi_inherit_parts(draft, node)) &&
           read_keys(draft, node->where, node->json, node, KITHI_KEY_CHILDREN) &&
           read_overrides(draft, node);
}

static bool fill_object(kithi_draft *draft, kithi_node *node) {
    void *only = json_object_iter(node->json);
    kithi_part *part = kithi_draft_part(draft, node, node->object_type, false, 1);
    return part &&
           kithi_scene_read_value(draft, KITHI_AT_KEY(node->where, json_object_iter_key(only)),
                                  json_object_iter_value(only), part->type, part->items);
}

/* A scene only adds: an old value could not be put back if the building failed. */
static bool fill_global(kithi_draft *draft, kithi_node *global) {
    if (!read_keys(draft, global->where, global->json, global, KITHI_KEY_PAIRS)) return false;
    const kithi_where *at_pairs = KITHI_AT_KEYWORD(global, KITHI_KEY_PAIRS);
    for (const kithi_part *part = global->parts; part; part = part->next) {
        const kithi_where *where =
            KITHI_AT_KEY(part->is_relation ? at_pairs : global->where, part->type->name);
        if (part->is_relation && !kithi_check_global_relation(draft->mistake, where, part->type))
            return false;
        if (kith_owns(draft->world, KITH_GLOBAL, kithi_pattern_of(part)))
            return KITHI_MISTAKE(draft->mistake, EXISTS, where, "KITH_GLOBAL has it already");
    }
    return true;
}

bool kithi_fill_draft(kithi_draft *draft) {
    for (kithi_node *node = draft->top.next_to_fill; node; node = node->next_to_fill) {
        if (!fill_entity(draft, node)) return false;
        kithi_release_json(&node->json);
    }
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->nodes[i]->object_type && !fill_object(draft, draft->nodes[i])) return false;
    }
    return !draft->global.json || fill_global(draft, &draft->global);
}
