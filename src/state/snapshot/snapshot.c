/* The calls that make, take, restore and free a snapshot. */
#include "state/snapshot/snapshot.h"

#include "state/hash.h"
#include "state/install.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/queue/defer.h"

static void free_snapshot(kithi_heap *heap, kith_snapshot *snapshot) {
    kithi_capture_free(heap, &snapshot->capture);
    kithi_unlink(&snapshot->link);
    kithi_free(heap, snapshot, sizeof *snapshot, KITHI_ALIGN);
}

static void free_snapshots(kithi_core *core) {
    while (!kithi_list_is_empty(&core->snapshots))
        free_snapshot(&core->store.heap, KITHI_OWNER(core->snapshots.next, kith_snapshot, link));
}

kith_snapshot *kith_snapshot_new(kith_world *world) {
    if (!kithi_admits(world, __func__) ||
        kithi_conclude(world, __func__, kithi_check_not_worker(world)) != KITH_OK)
        return NULL;
    kith_snapshot *snapshot = kithi_alloc_zeroed(world->heap, sizeof *snapshot);
    if (snapshot) {
        snapshot->core = world->core;
        kithi_list_append(&world->core->snapshots, &snapshot->link);
        world->core->free_snapshots = free_snapshots;
    }
    kithi_conclude(world, __func__, kithi_allocated(&world->fault, snapshot != NULL));
    return snapshot;
}

void kith_snapshot_free(kith_snapshot *snapshot) {
    if (snapshot && kithi_admits(&snapshot->core->view, __func__))
        free_snapshot(&snapshot->core->store.heap, snapshot);
}

kith_status kith_snapshot_take(kith_snapshot *snapshot) {
    kith_world *world = snapshot ? &snapshot->core->view : NULL;
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude(
        world, __func__,
        kithi_check_idle(world) &&
            kithi_capture_take(&snapshot->capture, snapshot->core, &world->fault));
}

kith_status kith_snapshot_restore(const kith_snapshot *snapshot) {
    kith_world *world = snapshot ? &snapshot->core->view : NULL;
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    return kithi_conclude_reset(world, __func__,
                                kithi_check_idle(world) &&
                                    kithi_check_taken(snapshot, &world->fault) &&
                                    kithi_check_capture(&snapshot->capture, &world->fault) &&
                                    kithi_install(world, &snapshot->capture.image, KITHI_RESTORE));
}

uint64_t kith_snapshot_hash(const kith_snapshot *snapshot) {
    kith_world *world = snapshot ? &snapshot->core->view : NULL;
    if (!kithi_admits(world, __func__) ||
        kithi_conclude(world, __func__, kithi_check_taken(snapshot, &world->fault)) != KITH_OK)
        return 0;
    return kithi_hash_image(world, &snapshot->capture.image, __func__);
}
