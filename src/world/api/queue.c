/* The calls that hold the queue back, let go of it, and put a function on it. */
#include "base/arithmetic.h"
#include "storage/relations/sources.h"
#include "world/errors/check_args.h"
#include "world/events/observer.h"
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

/* A type's size is a multiple of its alignment, so the lowest bit of the size is enough. */
static const kithi_deferred_call *copy_call(kith_world *world, kithi_arena *arena,
                                            void (*fn)(kith_world *, void *), const void *data,
                                            size_t size) {
    kithi_deferred_call *call = kithi_take(world, arena, sizeof *call, KITHI_ALIGN);
    if (!call) return NULL;
    *call = (kithi_deferred_call){fn, NULL};
    if (size == 0) return call;
    call->data = kithi_take(world, arena, size, kithi_min(size & (0 - size), KITH_MAX_ALIGN));
    if (!call->data) return NULL;
    memcpy(call->data, data, size);
    return call;
}

kith_status kith_defer_call(kith_world *world, void (*fn)(kith_world *world, void *data),
                            const void *data, size_t size) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!(fn || kithi_fail_null(world, "fn")) || !kithi_check_array(world, data, size, "data"))
        return kithi_report(world, __func__);
    const bool is_queued = world->is_queueing;
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    const kithi_deferred_call *call =
        copy_call(world, is_queued ? &world->queue.arena : &world->scratch, fn, data, size);
    if (call && is_queued)
        return kithi_submit(world, &(kithi_command){.call = KITHI_DEFER_CALL, .deferred = call},
                            NULL);
    if (call) kithi_run_deferred(world, call);
    kithi_arena_rewind(&world->scratch, mark);
    return kithi_conclude_change(world, __func__, is_queued, call != NULL);
}

kith_status kith_unwind(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_not_worker(world)) return kithi_report(world, __func__);
    /* A jump out of an observer leaves its call unfinished. If there was no jump after all, that
     * call sees the count change when the observer returns, and stops. */
    world->unwinds++;
    world->core->observers.value = NULL;
    world->core->observers.value_is_old = false;
    kithi_drop_old_values(&world->queue);
    kithi_clear_marks(&kithi_store_of(world)->marks);
    kithi_arena_rewind(&world->scratch, world->scratch.start);
    world->core->schedule.is_stepping = world->is_force_deferred = false;
    world->defers = 0;
    world->core->observers.are_muted = world->core->is_trying = false;
    return kithi_close_loops(world, 0, UINT64_MAX);
}
