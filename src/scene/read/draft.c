#include "scene/read/draft.h"

#include "library/layout.h"

#include <string.h>

#define FIRST_NODE_REF ((kithi_ref)1 << 62)

void kithi_append_children(kithi_node *parent, kithi_node *first, kithi_node *last) {
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = first;
    parent->last_child = last;
}

kithi_node *kithi_draft_node(kithi_draft *draft, kithi_node *parent, const kithi_where *where) {
    const size_t depth = parent ? parent->depth + 1 : 0;
    if (!kithi_check_entity_count(draft->mistake, where, draft->count + 1) ||
        !kithi_check_scene_depth(draft->mistake, where, depth))
        return NULL;
    kithi_node **nodes = kithi_scene_grow(draft->pool, draft->nodes, &draft->capacity,
                                          draft->count + 1, sizeof *nodes);
    if (!nodes) return NULL;
    draft->nodes = nodes;
    kithi_node *node = kithi_scene_take(draft->pool, sizeof *node);
    if (!node) return NULL;

    *node = (kithi_node){
        .self = FIRST_NODE_REF + draft->count, .where = where, .parent = parent, .depth = depth};
    nodes[draft->count++] = node;
    if (parent) kithi_append_children(parent, node, node);
    return node;
}

kithi_node *kithi_node_of(const kithi_draft *draft, kithi_ref ref) {
    return ref - FIRST_NODE_REF < draft->count ? draft->nodes[ref - FIRST_NODE_REF] : NULL;
}

bool kithi_index_node(kithi_draft *draft, json_t **index, const char *key, const kithi_node *node) {
    if (!*index) *index = json_object();
    json_t *ref = json_integer((json_int_t)node->self);
    return kithi_got_memory(draft->mistake, json_object_set_new_nocheck(*index, key, ref) == 0);
}

kithi_node *kithi_indexed_node(const kithi_draft *draft, const json_t *index, const char *key) {
    return kithi_node_of(draft, (kithi_ref)json_integer_value(json_object_get(index, key)));
}

kithi_part **kithi_part_link(kithi_node *node, const kith_type_desc *type, bool is_relation) {
    kithi_part **link = &node->parts;
    while (*link && ((*link)->type != type || (*link)->is_relation != is_relation))
        link = &(*link)->next;
    return link;
}

kithi_part *kithi_draft_part(kithi_draft *draft, kithi_node *node, const kith_type_desc *type,
                             bool is_relation, size_t count) {
    kithi_part *part = kithi_scene_take(draft->pool, sizeof *part + count * sizeof(kithi_item));
    if (!part) return NULL;
    kithi_part **link = kithi_part_link(node, type, is_relation);
    *part = (kithi_part){*link ? (*link)->next : NULL, type, is_relation, count};
    *link = part;
    return part;
}

kithi_draft_value *kithi_draft_new_value(kithi_draft *draft, const kithi_where *where,
                                         const kith_type_desc *type, const void *original) {
    if (!original && type->hooks.no_initial_value) {
        kithi_note_mistake(draft->mistake, KITH_ERR_TYPE, where,
                           "it has no initial value to put its members in");
        return NULL;
    }
    if (!kithi_count_expansion(draft->mistake, where, &draft->expansion, type->size)) return NULL;
    kithi_draft_value *value =
        kithi_scene_take(draft->pool, sizeof *value + type->align + type->size);
    if (!value) return NULL;
    char *room = (char *)(value + 1);
    *value = (kithi_draft_value){draft->values, type,
                                 .bytes = room + (0 - (uintptr_t)room) % type->align};
    draft->values = value;

    const kith_hooks *hooks = &type->hooks;
    if (original && hooks->copy) {
        hooks->copy(value->bytes, original, 1, hooks->ctx);
    } else if (original) {
        memcpy(value->bytes, original, type->size);
    } else if (hooks->init) {
        hooks->init(value->bytes, 1, hooks->ctx);
    }
    return value;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
void kithi_map_refs(const kith_world *world, const kith_type_desc *type, char *value,
                    kithi_ref_map *map, const void *ctx) {
    for (size_t i = 0; i < type->member_count; i++) {
        const kith_member *member = &type->members[i];
        if (member->kind != KITH_ENTITY && member->kind != KITH_STRUCT) continue;
        for (size_t at = 0; at < kithi_element_count(member); at++) {
            char *field = value + kithi_element_offset(world, member, at);
            if (member->kind == KITH_STRUCT) {
                kithi_map_refs(world, kith_type_info(world, member->type), field, map, ctx);
                continue;
            }
            kithi_ref ref = KITH_NULL;
            memcpy(&ref, field, sizeof ref);
            ref = map(ref, ctx);
            memcpy(field, &ref, sizeof ref);
        }
    }
}

static void free_node(const kithi_node *node) {
    json_decref(node->json);
    json_decref(node->prefab_path);
    json_decref(node->named_children);
}

void kithi_draft_free(kithi_draft *draft) {
    for (const kithi_draft_value *value = draft->values; value; value = value->next) {
        const kith_hooks *hooks = &value->type->hooks;
        if (value->bytes && hooks->drop) hooks->drop(value->bytes, 1, hooks->ctx);
    }
    for (size_t i = 0; i < draft->count; i++) free_node(draft->nodes[i]);
    free_node(&draft->top);
    free_node(&draft->global);
    json_decref(draft->ids);
}
