#include "world/change/clone.h"

#include "storage/access.h"
#include "storage/change/copy.h"
#include "storage/types/members.h"
#include "world/change/symmetric.h"
#include "world/errors/check_args.h"
#include "world/events/observer.h"
#include "world/table_events.h"

/* Gives back the handles, and frees the tables whose pairs named them. */
static KITHI_COLD void abandon(const kithi_tree_copy *tree, kith_entity root_copy,
                               size_t slots_before) {
    kithi_store *store = tree->to;
    for (size_t i = tree->count; i-- > 0;) {
        const kith_entity copy = tree->copies[i];
        kithi_retire_tables_naming(store, copy);
        if (copy != root_copy) kithi_take_back_handle(&store->entities, copy, slots_before);
    }
}

static bool repeats_a_sparse_type(const kithi_store *store, kith_entity entity) {
    const kithi_type *last = NULL;
    KITHI_EACH_PLACE (place, store, entity, KITHI_EVERY_ID) {
        if (last && last->set && place.column->type == last) return true;
        last = place.column->type;
    }
    return false;
}

/* Observers hear of a copy as of a spawn that lists the original's ids: in the order of the new
 * ids, or for a clone in that of the list if a sparse type comes twice. */
static bool raise_for_node(kith_world *world, kithi_tree_copy *tree, uint32_t node) {
    const kithi_store *store = tree->to;
    const kith_entity copy = tree->copies[node];
    if (tree->makes_instances || tree->types ||
        !kithi_table_of(store, kithi_record_of(&store->entities, copy))->has_pairs ||
        !repeats_a_sparse_type(store, copy))
        return kithi_raise_for_matches(world, KITH_ON_ADD, copy, KITHI_EVERY_ID);
    KITHI_EACH_PLACE (place, tree->from, tree->nodes[node].original, KITHI_EVERY_ID) {
        const kith_id id = kithi_copied_id(tree, kithi_id_at(place));
        if (id != KITH_PREFAB && !kithi_raise(world, KITH_ON_ADD, copy, id)) return false;
    }
    return true;
}

void kithi_announce_copy(kith_world *world, kithi_tree_copy *tree, const kithi_edits *mirrors) {
    if (!kithi_wants(world, KITH_ON_ADD) || !(kithi_events_of_copy(tree) & KITH_ON_ADD)) return;
    for (uint32_t node = tree->object_count; node < tree->count; node++) {
        if (!raise_for_node(world, tree, node) ||
            !kithi_raise_for_life(world, KITH_ON_ENTER, tree->copies[node]))
            return;
    }
    if (mirrors) kithi_raise_for_mirrors(world, mirrors);
}

bool kithi_make_copy(kith_world *world, kithi_tree_copy *tree, kith_entity root_copy,
                     const kithi_edits **mirrors) {
    const size_t slots_before = tree->to->entities.records.count;
    if (!kithi_claim_copies(tree, root_copy, &world->fault)) return false;
    bool has_room = kithi_reserve_copy(tree, &world->fault);
    if (KITHI_UNLIKELY(tree->to->types.has_symmetric) && has_room) {
        *mirrors = kithi_reserve_mirrors_of_copy(world, tree);
        has_room = *mirrors != NULL;
    }
    if (!kithi_finish_reserving(world, has_room)) {
        abandon(tree, root_copy, slots_before);
        return false;
    }
    kithi_commit_copy(tree);
    if (*mirrors) kithi_commit_edits(*mirrors);
    return true;
}

bool kithi_apply_clone(kith_world *world, kithi_clone_order *order) {
    kithi_store *store = kithi_store_of(world);
    kithi_tree_copy tree = {.from = store,
                            .to = store,
                            .arena = &world->scratch,
                            .parent = order->is_instance ? order->parent
                                                         : kithi_parent_of(store, order->original),
                            .makes_instances = order->is_instance};
    const kithi_edits *mirrors = NULL;
    if (!kithi_check_ordinary(world, order->original, "be cloned") ||
        (order->parent && !kithi_check_ordinary(world, order->parent, "be a parent")) ||
        !kithi_list_copy(&tree, &order->original, 1, &world->fault) ||
        !kithi_make_copy(world, &tree, order->copy, &mirrors))
        return false;
    for (const kithi_clone_override *given = order->overrides; given; given = given->next)
        kithi_remap_value(&store->types, given->type, given->value, kithi_copy_of, &tree);
    order->copy = tree.copies[0];
    kithi_announce_copy(world, &tree, mirrors);
    return true;
}
