#include "scene/read/partners.h"

#include "scene/read/outline.h"

#include <kith/relation.h>

#include <stdlib.h>

/* One end of a symmetric pair. */
typedef struct pair_end {
    kithi_ref entity, partner;
    const kithi_node *stated_by;
} pair_end;

typedef struct pair_ends {
    pair_end *items;
    size_t count, capacity;
} pair_ends;

#define AT_RELATION(node, type) KITHI_AT_KEY(KITHI_AT_KEYWORD(node, KITHI_KEY_PAIRS), (type)->name)

static bool refuse_second(kithi_draft *draft, const kithi_node *node, const kith_type_desc *type) {
    return KITHI_MISTAKE(draft->mistake, EXISTS, AT_RELATION(node, type),
                         "the relation is symmetric and exclusive, and this gives an entity a "
                         "second partner");
}

/* Checks a node's pairs against the world, and lists the ends of an exclusive one. */
static bool note_pairs(kithi_draft *draft, kithi_node *node, const kith_type_desc *type,
                       pair_ends *ends) {
    const kithi_part *part = *kithi_part_link(node, type, true);
    const kithi_ref self = node == &draft->global ? KITH_GLOBAL : node->self;
    for (size_t i = 0; part && i < part->count; i++) {
        const kithi_ref target = part->items[i].target;
        if (target == KITH_GLOBAL &&
            !kithi_check_global_relation(draft->mistake, AT_RELATION(node, type), type))
            return false;
        if (!type->exclusive) continue;
        if (!kithi_node_of(draft, target) && kith_target(draft->world, target, type->id))
            return refuse_second(draft, node, type);
        ends->items = kithi_scene_grow(draft->pool, ends->items, &ends->capacity, ends->count + 2,
                                       sizeof *ends->items);
        if (!ends->items) return false;
        ends->items[ends->count++] = (pair_end){self, target, node};
        ends->items[ends->count++] = (pair_end){target, self, node};
    }
    return true;
}

static int compare_ends(const void *a, const void *b) {
    const int order = kithi_compare_handles(a, b);
    return order ? order
                 : kithi_compare_handles(&((const pair_end *)a)->partner,
                                         &((const pair_end *)b)->partner);
}

static bool check_relation(kithi_draft *draft, const kith_type_desc *type, pair_ends *ends) {
    ends->count = 0;
    if (!note_pairs(draft, &draft->global, type, ends)) return false;
    for (size_t i = 0; i < draft->count; i++) {
        if (!note_pairs(draft, draft->nodes[i], type, ends)) return false;
    }
    if (ends->count) qsort(ends->items, ends->count, sizeof *ends->items, compare_ends);
    for (size_t i = 1; i < ends->count; i++) {
        const pair_end *end = &ends->items[i];
        if (end->entity == end[-1].entity && end->partner != end[-1].partner)
            return refuse_second(draft, end->stated_by, type);
    }
    return true;
}

bool kithi_check_partners(kithi_draft *draft) {
    const kithi_handles types =
        kithi_scene_list(draft->pool, kithi_all_types, draft->world, KITH_NULL);
    pair_ends ends = {0};
    for (size_t i = 0; types.items && i < types.count; i++) {
        const kith_type_desc *type = kith_type_info(draft->world, types.items[i]);
        if (type->symmetric && !check_relation(draft, type, &ends)) return false;
    }
    return types.items != NULL;
}
