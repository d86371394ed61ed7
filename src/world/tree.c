/* The calls that work on an entity with its descendants. */
#include "world/clone.h"
#include "world/execute.h"
#include "world/hold.h"
#include "world/queue.h"
#include "world/vet.h"

#include <kith/relation.h>

static kith_status submit_tagging(kith_world *world, kithi_call call, kith_entity root,
                                  kith_id tag) {
    if (!kithi_admits(world, kithi_call_name(call))) return kithi_refusal(world);
    if (!kithi_vet_entity(world, root)) return kithi_report(world, kithi_call_name(call));
    return kithi_submit(world, (kithi_command){.call = call, .entity = root, .id = tag}, NULL);
}

kith_status kith_enable(kith_world *world, kith_entity root, bool enabled) {
    return submit_tagging(world, enabled ? KITHI_ENABLE : KITHI_DISABLE, root, KITH_DISABLED);
}

kith_status kith_make_prefab(kith_world *world, kith_entity root) {
    return submit_tagging(world, KITHI_MAKE_PREFAB, root, KITH_PREFAB);
}

static bool clone(kith_world *world, kith_entity original, kith_entity *copy) {
    if (original == KITH_GLOBAL)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_GLOBAL, .text = "cloned");
    if (!kithi_vet_entity(world, original)) return false;
    if (world->is_queueing) return kithi_queue_clone(world, original, copy);
    const kithi_arena_mark mark = world->scratch.at;
    kithi_clone_order order = {.original = original};
    const bool succeeded = kithi_apply_clone(world, &order);
    *copy = order.copy;
    kithi_arena_rewind(&world->scratch, mark);
    return succeeded;
}

kith_entity kith_clone(kith_world *world, kith_entity original) {
    kith_entity copy = KITH_NULL;
    if (!kithi_admits(world, __func__)) return copy;
    const bool is_queued = world->is_queueing;
    kithi_conclude_change(world, __func__, is_queued, clone(world, original, &copy));
    return copy;
}
