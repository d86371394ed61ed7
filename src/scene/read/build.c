/* Handles come first, since values hold them, then the tree, and then the parts. The observers are
 * muted meanwhile, and hear of it all at the end, so that none sees half an entity. */
#include "scene/read/build.h"

#include "scene/read/base.h"

#include <kith/kith.h>

/* Parents before their children, and siblings in order. NULL after the last. */
static kithi_node *next_in_tree(const kithi_node *node) {
    if (node->first_child) return node->first_child;
    while (node && !node->next_sibling) node = node->parent;
    return node ? node->next_sibling : NULL;
}

static kith_entity entity_of(kithi_ref ref, const void *draft) {
    const kithi_node *node = kithi_node_of(draft, ref);
    return node ? node->entity : ref;
}

static size_t count_items(const kithi_node *node) {
    size_t count = 0;
    for (const kithi_part *part = node->parts; part; part = part->next)
        count += part->type->symmetric ? 2 * part->count : part->count;
    return count;
}

/* Makes room to list every id that the draft adds. */
static bool reserve_additions(kithi_draft *draft) {
    enum { MOST_BUILT_IN_IDS = 4 }; /* a parent, a base and two tags */
    size_t most = count_items(&draft->global);
    for (size_t i = 0; i < draft->count; i++)
        most += MOST_BUILT_IN_IDS + count_items(draft->nodes[i]);
    draft->additions = kithi_scene_take(draft->pool, most * sizeof *draft->additions);
    return draft->additions != NULL;
}

/* Passes on whether the call that adds an id succeeded, and lists the id for the observers. */
static bool added(kithi_draft *draft, kith_entity entity, kith_id id, kith_status status) {
    draft->additions[draft->addition_count++] = (kith_addition){entity, id};
    return status == KITH_OK;
}

static bool add_bare(kithi_draft *draft, kith_entity entity, kith_id id) {
    return added(draft, entity, id, kith_set(draft->world, entity, id, NULL));
}

/* A scene may state a symmetric pair at either end, or at both. It frees no exclusive partner. */
static bool add_with_mirror(kithi_draft *draft, kith_entity entity, kith_id pair) {
    const kith_entity target = kith_id_target(pair);
    return kith_has(draft->world, entity, pair) ||
           (added(draft, entity, pair, kith_add(draft->world, entity, pair, NULL)) &&
            (target == entity ||
             added(draft, target, KITH_PAIR(kith_id_type(pair), entity), KITH_OK)));
}

static bool make_handles(kithi_draft *draft) {
    kith_world *world = draft->world;
    for (kithi_node *node = draft->top.first_child; node; node = next_in_tree(node)) {
        node->entity = kith_create(world);
        if (!node->entity) return false;
    }
    for (size_t i = 0; i < draft->count; i++) {
        kithi_node *node = draft->nodes[i];
        if (node->object_type) node->entity = kith_object_new(world, node->object_type->id, NULL);
        if (!node->entity) return false;
    }
    return true;
}

static bool set_tag(kithi_draft *draft, kith_entity entity, kith_id tag, kithi_setting *setting,
                    kithi_setting parents) {
    if (*setting == KITHI_AS_PARENT) *setting = parents;
    return *setting != KITHI_WITH_TAG || add_bare(draft, entity, tag);
}

/* The name comes after the parent: it is unique only there. */
static bool place_in_tree(kithi_draft *draft, kithi_node *node) {
    const kithi_node *parent = node->parent;
    const kith_entity entity = node->entity;
    return (!parent->entity || add_bare(draft, entity, KITH_PAIR(KITH_CHILD_OF, parent->entity))) &&
           (!node->name || kith_set_name(draft->world, entity, node->name) == KITH_OK) &&
           set_tag(draft, entity, KITH_PREFAB, &node->prefab, parent->prefab) &&
           set_tag(draft, entity, KITH_DISABLED, &node->disabled, parent->disabled) &&
           (!node->base ||
            add_bare(draft, entity, KITH_PAIR(KITH_IS_A, entity_of(node->base, draft))));
}

static bool give_item(kithi_draft *draft, kith_entity entity, const kithi_part *part,
                      const kithi_item *item) {
    kith_world *world = draft->world;
    const kith_entity target = entity_of(item->target, draft);
    const kith_id id = KITH_PAIR(part->type->id, part->is_relation ? target : KITH_NULL);
    if (target && part->type->shared) {
        kithi_node *object = kithi_node_of(draft, item->target);
        if (object) object->is_held = true;
        return added(draft, entity, id,
                     (part->is_relation ? kith_link : kith_share)(world, entity, target));
    }
    if (target && part->type->symmetric) return add_with_mirror(draft, entity, id);
    if (!item->value) return add_bare(draft, entity, id);
    kithi_map_refs(world, part->type, item->value->bytes, entity_of, draft);
    if (item->value->is_given)
        return added(draft, entity, id, KITH_OK); /* its base's comes first */
    if (!added(draft, entity, id, kith_set_move(world, entity, id, item->value->bytes)))
        return false;
    item->value->bytes = NULL;
    return true;
}

static bool give_parts(kithi_draft *draft, const kithi_node *node) {
    for (const kithi_part *part = node->parts; part; part = part->next) {
        for (size_t i = 0; i < part->count; i++) {
            if (!give_item(draft, node->entity, part, &part->items[i])) return false;
        }
    }
    return true;
}

/* Objects have their values before anything holds them. */
static bool give_all_parts(kithi_draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->nodes[i]->object_type && !give_parts(draft, draft->nodes[i])) return false;
    }
    if (!give_parts(draft, &draft->global)) return false;
    for (const kithi_node *node = draft->top.first_child; node; node = next_in_tree(node)) {
        if (!give_parts(draft, node)) return false;
    }
    return true;
}

/* An object that nothing holds keeps its maker's reference, or it would be lost at once. */
static bool release_objects(const kithi_draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        const kithi_node *node = draft->nodes[i];
        if (node->is_held && kith_object_release(draft->world, node->entity) != KITH_OK)
            return false;
    }
    return true;
}

static bool build(kithi_draft *draft) {
    if (!make_handles(draft)) return false;
    for (kithi_node *node = draft->top.first_child; node; node = next_in_tree(node)) {
        if (!place_in_tree(draft, node)) return false;
    }
    return give_all_parts(draft) && kithi_build_overrides(draft) && release_objects(draft);
}

/* Takes back the symmetric pairs by which an entity that was there before would die with the
 * draft's. */
static bool undo_fatal_mirrors(const kithi_draft *draft) {
    for (size_t i = draft->addition_count; i-- > 0;) {
        const kith_addition *pair = &draft->additions[i];
        const kith_type_desc *type = kith_type_info(draft->world, kith_id_type(pair->id));
        if (type->symmetric && type->on_target_destroyed == KITH_CLEANUP_DESTROY &&
            kith_has(draft->world, pair->entity, pair->id) &&
            kith_remove(draft->world, pair->entity, pair->id) != KITH_OK)
            return false;
    }
    return true;
}

/* Children go before their parents, because an entity that is no target dies without memory. */
static void undo(const kithi_draft *draft) {
    kith_world *world = draft->world;
    if (!undo_fatal_mirrors(draft)) return;
    for (const kithi_part *part = draft->global.parts; part; part = part->next) {
        const kith_id given = kithi_pattern_of(part);
        if (kith_owns(world, KITH_GLOBAL, given) &&
            kith_remove(world, KITH_GLOBAL, given) != KITH_OK)
            return;
    }
    for (size_t i = draft->count; i-- > 0;) {
        const kith_entity entity = draft->nodes[i]->entity;
        if (kith_alive(world, entity) && kith_destroy(world, entity) != KITH_OK) return;
    }
}

void kithi_build_draft(kithi_draft *draft) {
    if (!reserve_additions(draft)) return;
    const kith_status status = kith_mute_begin(draft->world);
    if (status != KITH_OK) {
        kithi_note_reported(draft->mistake, status);
        return;
    }
    if (!build(draft)) {
        kithi_note_reported(draft->mistake, kith_last_error(draft->world));
        undo(draft);
    }
    /* After a failure, this announces only what could not be undone. */
    kith_mute_end(draft->world, draft->additions, draft->addition_count);
}
