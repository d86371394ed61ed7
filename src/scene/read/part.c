#include "scene/read/part.h"

#include "scene/read/base.h"
#include "scene/read/lookup.h"
#include "scene/read/value.h"

#include <stdlib.h>

/* Takes the part away if `json` says so, and tells whether it does. */
static bool leave_out(const json_t *json, kithi_node *node, const kith_type_desc *type,
                      bool is_relation) {
    if (!json_is_null(json) && !json_is_false(json)) return false;
    kithi_part **link = kithi_part_link(node, type, is_relation);
    if (*link) *link = (*link)->next;
    return true;
}

/* A shared type leads to its own objects, and any other to entities. */
static bool aim(kithi_draft *draft, const kithi_where *where, const kith_type_desc *type,
                kithi_item *item, kithi_ref target) {
    if (!target) return false;
    item->target = target;
    const kithi_node *node = kithi_node_of(draft, target);
    if ((node ? node->object_type : NULL) == (type->shared ? type : NULL)) return true;
    return KITHI_MISTAKE(draft->mistake, TYPE, where, "the target of %s must be %s",
                         KITHI_BRIEF(type->name),
                         type->shared ? "one of its objects" : "an entity, not an object");
}

bool kithi_scene_read_component(kithi_draft *draft, const kithi_where *where, json_t *json,
                                const kith_type_desc *type, kithi_node *node) {
    if (leave_out(json, node, type, false)) return true;
    kithi_part *part = *kithi_part_link(node, type, false);
    if (!part) part = kithi_draft_part(draft, node, type, false, 1);
    if (!part || !kithi_begin_override(draft, where, node, part)) return false;
    if (!type->shared) return kithi_scene_read_value(draft, where, json, type, part->items);
    return kithi_expect(draft->mistake, where, json_is_string(json),
                        "the \"#id\" of one of the \"objects\", for a shared type", json) &&
           aim(draft, where, type, part->items, kithi_look_up_json(draft, where, json));
}

/* `"eve"` or `["eve", "bob"]`: each pair has the initial value. */
static bool read_bare_targets(kithi_draft *draft, const kithi_where *where, json_t *json,
                              kithi_part *part) {
    const bool is_list = json_is_array(json);
    for (size_t i = 0; i < part->count; i++) {
        const kithi_where *at_path = is_list ? KITHI_AT_INDEX(where, i) : where;
        const json_t *path = is_list ? json_array_get(json, i) : json;
        kithi_item *item = &part->items[i];
        if (!aim(draft, at_path, part->type, item, kithi_look_up_json(draft, at_path, path)))
            return false;
    }
    return true;
}

/* `{"eve": {"amount": 23}}` */
static bool read_targets_with_values(kithi_draft *draft, const kithi_where *where, json_t *json,
                                     kithi_part *part) {
    if (part->type->shared)
        return kithi_expect(draft->mistake, where, false, "an \"#id\" or an array of them", json);
    kithi_item *item = part->items;
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach(json, path, value) {
        const kithi_where *at_path = KITHI_AT_KEY(where, path);
        if (!aim(draft, at_path, part->type, item, kithi_look_up_path(draft, at_path, path)) ||
            !kithi_scene_read_value(draft, at_path, value, part->type, item++))
            return false;
    }
    return true;
}

static bool check_targets(kithi_draft *draft, const kithi_where *where, const kithi_part *part) {
    if (part->count < 2) return true;
    if (part->type->exclusive) {
        return KITHI_MISTAKE(draft->mistake, EXISTS, where,
                             "the relation is exclusive, and is given %zu targets", part->count);
    }
    kithi_ref *targets = kithi_scene_take(draft->pool, part->count * sizeof *targets);
    if (!targets) return false;
    for (size_t i = 0; i < part->count; i++) targets[i] = part->items[i].target;
    qsort(targets, part->count, sizeof *targets, kithi_compare_handles);
    for (size_t i = 1; i < part->count; i++) {
        if (targets[i] == targets[i - 1])
            return KITHI_MISTAKE(draft->mistake, EXISTS, where, "a target is given twice");
    }
    return true;
}

bool kithi_scene_read_relation(kithi_draft *draft, const kithi_where *where, json_t *json,
                               const kith_type_desc *type, kithi_node *node) {
    if (leave_out(json, node, type, true)) return true;
    kithi_drop_comments_among_paths(json);
    size_t count = 1;
    if (json_is_array(json)) count = json_array_size(json);
    if (json_is_object(json)) count = json_object_size(json);
    kithi_part *part = kithi_draft_part(draft, node, type, true, count);
    return part &&
           (json_is_object(json) ? read_targets_with_values(draft, where, json, part)
                                 : read_bare_targets(draft, where, json, part)) &&
           check_targets(draft, where, part);
}
