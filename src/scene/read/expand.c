#include "scene/read/expand.h"

#include "scene/read/lookup.h"
#include "scene/read/outline.h"

#include <kith/name.h>
#include <kith/relation.h>

#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): no deeper than KITH_SCENE_MAX_DEPTH */

/* How many entities the scene will have, and the end of the list of nodes to fill. */
typedef struct census {
    kithi_draft *draft;
    size_t entities;
    kithi_node **end_of_list;
} census;

static bool find_prefab(kithi_draft *draft, kithi_node *node) {
    if (!node->prefab_path) return true;
    const kithi_where *where = KITHI_AT_KEYWORD(node, KITHI_KEY_INSTANCE_OF);
    node->original = kithi_look_up_json(draft, where, node->prefab_path);
    kithi_release_json(&node->prefab_path);
    const kithi_node *prefab = kithi_node_of(draft, node->original);
    if (node->original == KITH_GLOBAL || (prefab && prefab->object_type))
        return KITHI_MISTAKE(draft->mistake, TYPE, where, "only an entity can have instances");
    return node->original != KITH_NULL;
}

/* The size of a living tree; 0 on failure. */
static size_t measure_living(kithi_draft *draft, const kithi_where *where, kith_entity root,
                             size_t depth) {
    if (!kithi_check_scene_depth(draft->mistake, where, depth)) return 0;
    const kithi_handles children = kithi_scene_list(draft->pool, kith_children, draft->world, root);
    if (!children.items) return 0;
    size_t size = 1;
    for (size_t i = 0; i < children.count; i++) {
        const size_t below = measure_living(draft, where, children.items[i], depth + 1);
        if (!below) return 0;
        size += below;
    }
    return size;
}

/* The size that a node's tree will have; 0 on failure. */
static size_t measure(census *all, kithi_node *node, size_t depth) {
    kithi_draft *draft = all->draft;
    if (node->visit == KITHI_DONE) return node->tree_size;
    if (node->visit == KITHI_OPEN) {
        kithi_note_mistake(draft->mistake, KITH_ERR_CYCLE, node->where,
                           "through \"instance_of\", it would hold a copy of itself");
        return 0;
    }
    if (!kithi_check_scene_depth(draft->mistake, node->where, depth)) return 0;
    node->visit = KITHI_OPEN;

    size_t size = 1;
    if (node->original) {
        kithi_node *prefab = kithi_node_of(draft, node->original);
        size = prefab ? measure(all, prefab, depth + 1)
                      : measure_living(draft, node->where, node->original, depth);
        if (!size) return 0;
        all->entities += size - 1;
        if (!kithi_check_entity_count(draft->mistake, node->where, all->entities)) return 0;
    }
    for (kithi_node *child = node->first_child; child; child = child->next_sibling) {
        const size_t below = measure(all, child, depth + 1);
        if (!below) return 0;
        size += below;
    }
    node->visit = KITHI_DONE;
    node->tree_size = size;
    *all->end_of_list = node;
    all->end_of_list = &node->next_to_fill;
    return size;
}

static bool copy_children(kithi_draft *draft, kithi_node *parent);

static bool copy_tree(kithi_draft *draft, kithi_node *parent, kithi_ref original,
                      const char *name) {
    const kithi_node *namesake =
        name ? kithi_indexed_node(draft, parent->named_children, name) : NULL;
    if (namesake) {
        return KITHI_MISTAKE(draft->mistake, EXISTS, KITHI_AT_KEYWORD(namesake, KITHI_KEY_NAME),
                             "the prefab has a child \"%s\"; change that one in \"overrides\"",
                             KITHI_BRIEF(name));
    }
    /* The index keeps a copy of the name. */
    if (name &&
        !kithi_count_expansion(draft->mistake, parent->where, &draft->expansion, strlen(name)))
        return false;
    kithi_node *copy = kithi_draft_node(draft, parent, parent->where);
    if (!copy) return false;
    copy->original = original;
    copy->name = name;
    return (!name || kithi_index_node(draft, &parent->named_children, name, copy)) &&
           copy_children(draft, copy);
}

static bool copy_children(kithi_draft *draft, kithi_node *parent) {
    const kithi_node *drafted = kithi_node_of(draft, parent->original);
    if (drafted) {
        for (const kithi_node *child = drafted->first_child; child; child = child->next_sibling) {
            if (!copy_tree(draft, parent, child->self, child->name)) return false;
        }
        return true;
    }
    const kithi_handles children =
        kithi_scene_list(draft->pool, kith_children, draft->world, parent->original);
    for (size_t i = 0; i < children.count; i++) {
        const kith_entity child = children.items[i];
        if (!copy_tree(draft, parent, child, kith_name(draft->world, child))) return false;
    }
    return children.items != NULL;
}

/* NOLINTEND(misc-no-recursion) */

/* The children that an instance inherits come before its own. */
static bool expand(kithi_draft *draft, kithi_node *instance) {
    kithi_node *first_own = instance->first_child;
    kithi_node *last_own = instance->last_child;
    instance->first_child = instance->last_child = NULL;
    instance->first_copy = draft->count;
    if (!copy_children(draft, instance)) return false;
    instance->copy_count = draft->count - instance->first_copy;
    if (first_own) kithi_append_children(instance, first_own, last_own);
    return true;
}

bool kithi_expand_instances(kithi_draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        if (!find_prefab(draft, draft->nodes[i])) return false;
    }
    census all = {draft, draft->count, &draft->top.next_to_fill};
    for (kithi_node *node = draft->top.first_child; node; node = node->next_sibling) {
        if (!measure(&all, node, 1)) return false;
    }
    for (kithi_node *node = draft->top.next_to_fill; node; node = node->next_to_fill) {
        if (node->original && !expand(draft, node)) return false;
    }
    return true;
}
