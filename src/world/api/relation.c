/* The look-ups that follow relations, in either direction, and the calls that work on an entity
 * with its descendants. */
#include "storage/access.h"
#include "storage/relations/sources.h"
#include "world/change/clone.h"
#include "world/errors/check_args.h"
#include "world/queue/defer.h"
#include "world/queue/queue.h"

#include <kith/relation.h>

kith_entity kith_target(const kith_world *world, kith_entity source, kith_id relation) {
    if (!kithi_can_read_id(world, source, relation, KITHI_TYPE_PATTERNS, __func__))
        return KITH_NULL;
    return kith_id_target(kithi_id_at(
        kithi_find(kithi_store_of(world), source, KITH_PAIR(relation, KITH_ANY_TARGET))));
}

kith_entity kith_parent(const kith_world *world, kith_entity child) {
    return kithi_can_read(world, child, __func__) ? kithi_parent_of(kithi_store_of(world), child)
                                                  : KITH_NULL;
}

size_t kith_targets(const kith_world *world, kith_entity source, kith_id relation, kith_entity *out,
                    size_t capacity) {
    kithi_listing listing;
    if (!kithi_begin_listing(&listing, world, __func__, out, capacity) ||
        !kithi_can_read_id(world, source, relation, KITHI_TYPE_PATTERNS, __func__))
        return 0;
    const kithi_store *store = kithi_store_of(world);
    const kith_id pairs = KITH_PAIR(relation, KITH_ANY_TARGET);
    KITHI_EACH_PLACE (place, store, source, pairs) {
        kithi_list_item(&listing, kith_id_target(kithi_id_at(place)));
    }
    return listing.count;
}

static size_t list_sources(const kith_world *world, kith_entity target, kith_id relation,
                           kith_entity *out, size_t capacity, const char *call) {
    kithi_listing listing;
    if (!kithi_begin_listing(&listing, world, call, out, capacity) ||
        !kithi_can_read_id(world, target, relation, KITHI_TYPE_PATTERNS, call))
        return 0;
    const kithi_store *store = kithi_store_of(world);
    for (const kithi_type *type = kithi_next_relation_to(store, target, KITH_NULL); type;
         type = kithi_next_relation_to(store, target, type->desc.id)) {
        if (!kithi_covers_type(relation, type->desc.id)) continue;
        const kithi_slot_map *map = kithi_targets_map(type);
        for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
            const kithi_span span = kithi_take_sources(store, map, target, &position, SIZE_MAX);
            for (uint32_t i = 0; i < span.count; i++)
                kithi_list_item(&listing, kithi_span_entities(span)[i]);
        }
    }
    return listing.count;
}

size_t kith_sources(const kith_world *world, kith_entity target, kith_id relation, kith_entity *out,
                    size_t capacity) {
    return list_sources(world, target, relation, out, capacity, __func__);
}

size_t kith_children(const kith_world *world, kith_entity parent, kith_entity *out,
                     size_t capacity) {
    return list_sources(world, parent, KITH_CHILD_OF, out, capacity, __func__);
}

/* Leaves the root at the start of the list, which lasts until the view's next run. */
static bool walk_down(kith_world *world, kith_entity root, kith_id relation, kithi_found *found) {
    kithi_cursor *cursor = kithi_spare_cursor(world);
    if (!cursor) return false;
    kithi_walker *walker = &cursor->walker;
    kithi_reset_walker(walker, kithi_store_of(world));
    const bool is_whole =
        kithi_start_list(walker, found, &root, 1) &&
        kithi_walk_relation(walker, found, relation, KITHI_TO_SOURCES, KITHI_ANY_HOPS);
    return kithi_allocated(&world->fault, is_whole);
}

size_t kith_descendants(const kith_world *world, kith_entity root, kith_id relation,
                        kith_entity *out, size_t capacity) {
    kithi_listing listing;
    kithi_found found = {0};
    if (!kithi_begin_listing(&listing, world, __func__, out, capacity) ||
        !kithi_can_read_id(world, root, relation, KITHI_TYPE_PATTERNS, __func__) ||
        !kithi_passes(world, __func__, walk_down(kithi_unconst(world), root, relation, &found)))
        return 0;
    for (size_t i = 1; i < found.count; i++) kithi_list_item(&listing, found.items[i]);
    return listing.count;
}

/* ---- Whole trees ---- */

static KITHI_NOINLINE kith_status submit_tagging(kith_world *world, kithi_call call,
                                                 kith_entity root, kith_id tag) {
    if (!kithi_admits(world, kithi_call_name(call))) return kithi_refusal(world);
    if (!kithi_check_entity(world, root)) return kithi_report(world, kithi_call_name(call));
    return kithi_submit(world, &(kithi_command){.call = call, .entity = root, .id = tag}, NULL);
}

kith_status kith_enable(kith_world *world, kith_entity root, bool enabled) {
    return submit_tagging(world, enabled ? KITHI_ENABLE : KITHI_DISABLE, root, KITH_DISABLED);
}

kith_status kith_make_prefab(kith_world *world, kith_entity root) {
    return submit_tagging(world, KITHI_MAKE_PREFAB, root, KITH_PREFAB);
}

static bool clone(kith_world *world, kithi_clone_order *order) {
    if (order->original == KITH_GLOBAL)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_GLOBAL, .text = "cloned");
    if (!kithi_check_entity_inline(world, order->original) ||
        (order->parent && !kithi_check_entity(world, order->parent)))
        return false;
    order->apply = kithi_apply_clone;
    if (world->is_queueing) return kithi_queue_clone(world, order);
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    const bool succeeded = kithi_apply_clone(world, order);
    kithi_arena_rewind(&world->scratch, mark);
    return succeeded;
}

static kith_entity clone_call(kith_world *world, kithi_clone_order *order, const char *call) {
    if (!kithi_admits(world, call)) return KITH_NULL;
    const bool is_queued = world->is_queueing;
    kithi_conclude_change(world, call, is_queued, clone(world, order));
    return order->copy;
}

kith_entity kith_clone(kith_world *world, kith_entity original) {
    return clone_call(world, &(kithi_clone_order){.original = original}, __func__);
}

kith_entity kith_instantiate(kith_world *world, kith_entity prefab, kith_entity parent) {
    return clone_call(
        world, &(kithi_clone_order){.original = prefab, .is_instance = true, .parent = parent},
        __func__);
}
