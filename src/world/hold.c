#include "world/hold.h"

#include "world/drain.h"
#include "world/report.h"

#include <kith/queue.h>

static bool is_held(const kith_world *world) {
    return world->is_draining || world->defers || world->loops.count;
}

static kith_status let_go(kith_world *world) {
    if (is_held(world)) return KITH_OK;
    kith_status status = KITH_OK;
    world->is_draining = world->is_queueing = true;
    if (world->queue.first || world->queue.arena.at.next != world->queue.arena.start.next)
        status = kithi_drain(world);
    /* A loop that the error callback left open has had the entities changed under it. */
    world->loops.count = 0;
    world->epoch++;
    world->is_draining = false;
    world->is_queueing = is_held(world);

    kithi_queries *queries = &world->core->queries;
    if (!kithi_list_is_empty(&queries->freed)) kithi_queries_bury(kithi_heap_of(world), queries);
    return status;
}

uint64_t kithi_open_loop(kith_world *world, const kith_query *query) {
    if (!KITHI_ARRAY_RESERVE(kithi_heap_of(world), &world->loops, world->loops.count + 1)) return 0;
    world->loops.items[world->loops.count++] = (kithi_loop){query, ++world->tickets};
    world->is_queueing = true;
    return world->tickets;
}

bool kithi_loop_is_open(const kith_world *world, uint64_t ticket) {
    for (size_t i = world->loops.count; i-- > 0;) {
        if (world->loops.items[i].ticket == ticket) return true;
    }
    return false;
}

kith_status kithi_close_loops(kith_world *world, uint64_t first, uint64_t last) {
    kithi_loop *loops = world->loops.items;
    size_t kept = world->loops.count;
    while (kept > 0 && loops[kept - 1].ticket >= first) kept--;
    for (size_t i = kept; i < world->loops.count; i++) {
        if (loops[i].ticket > last) loops[kept++] = loops[i];
    }
    world->loops.count = kept;
    world->epoch++;
    return let_go(world);
}

void kith_defer_begin(kith_world *world) {
    if (!world) return;
    world->defers++;
    world->is_queueing = true;
}

kith_status kith_defer_end(kith_world *world) {
    if (!world) return KITH_ERR_ARGUMENT;
    if (!world->defers) {
        KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_ARGUMENT, .text = "no kith_defer_begin is open");
        return kithi_report(world, __func__);
    }
    world->defers--;
    return let_go(world);
}

kith_status kith_unwind(kith_world *world) {
    if (!world) return KITH_ERR_ARGUMENT;
    world->defers = 0;
    world->is_draining = false;
    return kithi_close_loops(world, 0, UINT64_MAX);
}
