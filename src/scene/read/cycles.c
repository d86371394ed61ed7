/* A depth-first search, on a stack of its own because a chain may be as long as the scene. It stops
 * at living entities, which have no pairs that lead back into the draft. */
#include "scene/read/cycles.h"

#include "scene/read/base.h"
#include "scene/read/outline.h"

typedef struct frame {
    kithi_node *node;
    const kithi_part *pairs; /* NULL if it has none */
    size_t followed;
} frame;

static frame enter(kithi_node *node, const kith_type_desc *type) {
    node->visit = KITHI_OPEN;
    return (frame){node, *kithi_part_link(node, type, true), 0};
}

static bool search(kithi_draft *draft, kithi_node *start, const kith_type_desc *type,
                   frame *stack) {
    size_t height = 0;
    stack[height++] = enter(start, type);
    while (height > 0) {
        frame *top = &stack[height - 1];
        if (!top->pairs || top->followed == top->pairs->count) {
            top->node->visit = KITHI_DONE;
            height--;
            continue;
        }
        kithi_node *target = kithi_node_of(draft, top->pairs->items[top->followed++].target);
        if (!target || target->visit == KITHI_DONE) continue;
        if (target->visit == KITHI_OPEN) {
            const kithi_where *at_pairs = KITHI_AT_KEYWORD(top->node, KITHI_KEY_PAIRS);
            return KITHI_MISTAKE(draft->mistake, CYCLE, KITHI_AT_KEY(at_pairs, type->name),
                                 "the relation is acyclic, and this closes a cycle");
        }
        stack[height++] = enter(target, type);
    }
    return true;
}

static bool check_relation(kithi_draft *draft, const kith_type_desc *type, frame *stack) {
    for (size_t i = 0; i < draft->count; i++) draft->nodes[i]->visit = KITHI_UNSEEN;
    for (size_t i = 0; i < draft->count; i++) {
        if (draft->nodes[i]->visit == KITHI_UNSEEN && !search(draft, draft->nodes[i], type, stack))
            return false;
    }
    return true;
}

bool kithi_check_draft_cycles(kithi_draft *draft) {
    const kithi_handles types =
        kithi_scene_list(draft->pool, kithi_all_types, draft->world, KITH_NULL);
    frame *stack = kithi_scene_take(draft->pool, draft->count * sizeof *stack);
    if (!types.items || !stack) return false;
    for (size_t i = 0; i < types.count; i++) {
        const kith_type_desc *type = kith_type_info(draft->world, types.items[i]);
        if (type->acyclic && !check_relation(draft, type, stack)) return false;
    }
    return kithi_check_bases(draft);
}
