/* The calls that hold the queue back, and let go of it. */
#include "storage/relations/sources.h"
#include "world/errors/check_args.h"
#include "world/queue/defer.h"

#include <kith/queue.h>

bool kith_is_queueing(const kith_world *world) {
    return kithi_admits(world, __func__) && world->is_queueing;
}

void kith_defer_begin(kith_world *world) {
    if (!kithi_admits(world, __func__)) return;
    world->defers++;
    world->is_queueing = true;
}

kith_status kith_defer_end(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!world->defers) {
        KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT, .text = "no kith_defer_begin is open");
        return kithi_report(world, __func__);
    }
    return kithi_end_defer(world);
}

kith_status kith_unwind(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_not_worker(world)) return kithi_report(world, __func__);
    /* A jump out of an observer leaves its call unfinished. If there was no jump after all, that
     * call sees the count change when the observer returns, and stops. */
    world->unwinds++;
    kithi_clear_marks(&kithi_store_of(world)->marks);
    kithi_arena_rewind(&world->scratch, world->scratch.start);
    world->core->schedule.is_stepping = world->is_force_deferred = false;
    world->defers = 0;
    world->core->observers.are_muted = false;
    return kithi_close_loops(world, 0, UINT64_MAX);
}
