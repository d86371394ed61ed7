#include "scene/read/base.h"

#include "scene/read/lookup.h"
#include "scene/read/outline.h"

#include <kith/entity.h>
#include <kith/scene.h>

#include <string.h>

/* ---- Reading ---- */

const json_t *kithi_base_key(const kithi_draft *draft, const json_t *keys) {
    const json_t *json = json_object_get(keys, kithi_spelling_of(KITHI_KEY_IS_A));
    return json && !kithi_type_hides_is_a(draft->world) ? json : NULL;
}

bool kithi_read_base(kithi_draft *draft, const kithi_where *where, const json_t *keys,
                     kithi_node *node) {
    const json_t *json = kithi_base_key(draft, keys);
    const kithi_where *at_key = KITHI_AT_KEY(where, kithi_spelling_of(KITHI_KEY_IS_A));
    if (!json) return true;
    if (json_is_true(json)) { /* kithi_inherit_parts() has seen to it */
        return (node->original && keys == node->json) ||
               KITHI_MISTAKE(draft->mistake, FORMAT, at_key,
                             "true goes with \"instance_of\"; without that, give a path");
    }
    if (json_is_null(json) || json_is_false(json)) {
        node->base = KITH_NULL;
        return true;
    }
    node->base = kithi_look_up_json(draft, at_key, json);
    const kithi_node *base = kithi_node_of(draft, node->base);
    if (base && base->object_type)
        return KITHI_MISTAKE(draft->mistake, TYPE, at_key, "a base is an entity, not an object");
    return node->base != KITH_NULL;
}

static bool note_nothing_given(kithi_draft *draft, kithi_draft_value *value) {
    value->is_given = kithi_scene_take(draft->pool, value->type->size);
    return value->is_given != NULL;
}

bool kithi_begin_override(kithi_draft *draft, const kithi_where *where, const kithi_node *node,
                          kithi_part *part) {
    const kith_type_desc *type = part->type;
    kithi_item *item = part->items;
    const bool is_move_only = type->hooks.drop && !type->hooks.copy;
    if (!node->base || !type->inheritable || !type->size || is_move_only || item->value)
        return true;
    item->value = kithi_draft_new_value(draft, where, type, NULL);
    return item->value && note_nothing_given(draft, item->value);
}

bool kithi_copy_override(kithi_draft *draft, kithi_draft_value *copy,
                         const kithi_draft_value *original) {
    if (!copy || !original || !original->is_given) return true;
    if (!note_nothing_given(draft, copy)) return false;
    memcpy(copy->is_given, original->is_given, copy->type->size);
    return true;
}

/* ---- Checking ---- */

/* Walks up from a node, for as far as a chain may go or until it is back. NULL if the chain ends.
 */
static const kithi_node *climb(const kithi_draft *draft, const kithi_node *start) {
    const kithi_node *node = kithi_node_of(draft, start->base);
    for (size_t depth = 1; node && node != start && depth < KITH_SCENE_MAX_DEPTH; depth++)
        node = kithi_node_of(draft, node->base);
    return node;
}

bool kithi_check_bases(kithi_draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        const kithi_node *last = climb(draft, draft->nodes[i]);
        if (!last) continue;
        if (climb(draft, last) == last)
            return KITHI_MISTAKE(draft->mistake, CYCLE, KITHI_AT_KEYWORD(last, KITHI_KEY_IS_A),
                                 "it would be its own base");
        return kithi_check_scene_depth(draft->mistake,
                                       KITHI_AT_KEYWORD(draft->nodes[i], KITHI_KEY_IS_A),
                                       KITH_SCENE_MAX_DEPTH + 1);
    }
    return true;
}

/* ---- Building ---- */

static bool build_override(kith_world *world, kith_entity entity, const kithi_draft_value *value) {
    char *own = kith_ensure(world, entity, value->type->id);
    for (size_t i = 0; own && i < value->type->size; i++) {
        if (value->is_given[i]) own[i] = value->bytes[i];
    }
    return own != NULL;
}

/* Builds those of the node's bases first. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_SCENE_MAX_DEPTH */
static bool build_overrides_of(const kithi_draft *draft, kithi_node *node) {
    if (!node || node->visit == KITHI_DONE) return true;
    node->visit = KITHI_DONE;
    if (!build_overrides_of(draft, kithi_node_of(draft, node->base))) return false;
    for (const kithi_part *part = node->parts; part; part = part->next) {
        const kithi_draft_value *value = part->is_relation ? NULL : part->items->value;
        if (value && value->is_given && !build_override(draft->world, node->entity, value))
            return false;
    }
    return true;
}

bool kithi_build_overrides(const kithi_draft *draft) {
    for (size_t i = 0; i < draft->count; i++) draft->nodes[i]->visit = KITHI_UNSEEN;
    for (size_t i = 0; i < draft->count; i++) {
        if (!build_overrides_of(draft, draft->nodes[i])) return false;
    }
    return true;
}
