#include "scene/read/inherit.h"

#include "scene/read/base.h"

#include <kith/entity.h>
#include <kith/object.h>
#include <kith/relation.h>

#include <stdlib.h>

typedef struct twin {
    kithi_ref original;
    kithi_node *copy;
} twin;

/* An instance and its copies, each with what it is made from. */
typedef struct family {
    kithi_draft *draft;
    twin *twins; /* sorted by their originals */
    size_t count;
    bool are_instances; /* each has its original as its base */
} family;

static bool is_inherited(const family *all, const kith_type_desc *type, bool is_relation) {
    return all->are_instances && type->inheritable && !is_relation;
}

/* What pointed into the prefab points into the instance. */
static kithi_ref redirect(kithi_ref ref, const void *ctx) {
    const family *all = ctx;
    const twin *found = bsearch(&ref, all->twins, all->count, sizeof(twin), kithi_compare_handles);
    return found ? found->copy->self : ref;
}

/* Counts what the draft needs to keep track of something that an instance copies. */
static bool count_copy(kithi_draft *draft, const kithi_node *copy, size_t size) {
    return kithi_count_expansion(draft->mistake, copy->where, &draft->expansion, size);
}

static kithi_part *add_part(kithi_draft *draft, kithi_node *copy, const kith_type_desc *type,
                            bool is_relation, size_t count) {
    return count_copy(draft, copy, sizeof(kithi_part) + count * sizeof(kithi_item))
               ? kithi_draft_part(draft, copy, type, is_relation, count)
               : NULL;
}

static bool copy_item(const family *all, const kithi_node *copy, const kith_type_desc *type,
                      kithi_item *item, kithi_ref target, const void *value) {
    kithi_draft *draft = all->draft;
    item->target = redirect(target, all);
    if (!value || type->shared) return true;
    if (type->hooks.drop && !type->hooks.copy) {
        return KITHI_MISTAKE(draft->mistake, TYPE, copy->where,
                             "its prefab has %s, which has a drop hook and no copy hook",
                             KITHI_BRIEF(type->name));
    }
    if (!count_copy(draft, copy, sizeof *item->value)) return false;
    item->value = kithi_draft_new_value(draft, copy->where, type, value);
    if (item->value) kithi_map_refs(draft->world, type, item->value->bytes, redirect, all);
    return item->value != NULL;
}

static bool copy_drafted(const family *all, kithi_node *copy, const kithi_node *original) {
    copy->disabled = original->disabled;
    copy->base = redirect(original->base, all);
    for (const kithi_part *from = original->parts; from; from = from->next) {
        if (is_inherited(all, from->type, from->is_relation)) continue;
        kithi_part *part = add_part(all->draft, copy, from->type, from->is_relation, from->count);
        if (!part) return false;
        for (size_t i = 0; i < part->count; i++) {
            const kithi_item *item = &from->items[i];
            if (!copy_item(all, copy, part->type, &part->items[i], item->target,
                           item->value ? item->value->bytes : NULL) ||
                !kithi_copy_override(all->draft, part->items[i].value, item->value))
                return false;
        }
    }
    return true;
}

/* `ids` is one plain component, or all the pairs of one type. */
static bool copy_living_part(const family *all, kithi_node *copy, kithi_handles ids) {
    const kith_world *world = all->draft->world;
    const kith_type_desc *type = kith_type_info(world, ids.items[0]);
    const bool is_relation = kith_id_target(ids.items[0]) != KITH_NULL;
    if (is_inherited(all, type, is_relation)) return true;
    kithi_part *part = add_part(all->draft, copy, type, is_relation, ids.count);
    if (!part) return false;
    for (size_t i = 0; i < ids.count; i++) {
        const kith_entity target = type->shared && !is_relation
                                       ? kith_shared_object(world, copy->original, type->id)
                                       : kith_id_target(ids.items[i]);
        if (!copy_item(all, copy, type, &part->items[i], target,
                       kith_get(world, copy->original, ids.items[i])))
            return false;
    }
    return true;
}

static bool copy_living(const family *all, kithi_node *copy) {
    const kith_world *world = all->draft->world;
    if (kithi_departs_from_parent(world, copy->original, KITH_DISABLED))
        copy->disabled = kithi_setting_of(kith_has(world, copy->original, KITH_DISABLED));
    copy->base = redirect(kith_target(world, copy->original, KITH_IS_A), all);
    kithi_handles ids = kithi_scene_list(all->draft->pool, kith_ids, world, copy->original);
    if (!ids.items) return false;
    while (ids.count) {
        const kithi_handles group = kithi_take_like_ids(&ids);
        if (group.items[0] < KITH_CHILD_OF && !copy_living_part(all, copy, group)) return false;
    }
    return true;
}

bool kithi_inherit_parts(kithi_draft *draft, kithi_node *instance) {
    family all = {.draft = draft,
                  .count = instance->copy_count + 1,
                  .are_instances = json_is_true(kithi_base_key(draft, instance->json))};
    all.twins = kithi_scene_take(draft->pool, all.count * sizeof(twin));
    if (!all.twins) return false;
    for (size_t i = 0; i < all.count; i++) {
        kithi_node *copy = i ? draft->nodes[instance->first_copy + i - 1] : instance;
        all.twins[i] = (twin){copy->original, copy};
    }
    qsort(all.twins, all.count, sizeof(twin), kithi_compare_handles);

    for (size_t i = 0; i < all.count; i++) {
        kithi_node *copy = all.twins[i].copy;
        const kithi_node *drafted = kithi_node_of(draft, copy->original);
        if (!(drafted ? copy_drafted(&all, copy, drafted) : copy_living(&all, copy))) return false;
        if (all.are_instances) copy->base = copy->original;
    }
    return true;
}
