#include "world/hold.h"

#include "world/crew.h"
#include "world/drain.h"
#include "world/vet.h"

#include <kith/queue.h>

static bool is_held(const kith_world *world) {
    return world->is_held_firmly || world->defers || world->loops.count;
}

static kith_status let_go(kith_world *world, uint32_t depth) {
    if (is_held(world)) return KITH_OK;
    kithi_core *core = world->core;
    const kithi_queue *queue = &world->queue;
    kith_status status = KITH_OK;
    if (queue->first || queue->due || queue->in_hand.is_owned ||
        queue->arena.at.next != queue->arena.start.next) {
        world->is_held_firmly = world->is_queueing = true;
        status = kithi_drain(world, depth);
        /* A loop that the error callback left open has had the entities changed under it. */
        world->loops.count = 0;
        world->epoch++;
        world->is_held_firmly = false;
    }
    world->is_queueing = is_held(world);
    if (core->crew.queue_uses_their_memory) kithi_crew_rewind(&core->crew);
    if (!kithi_list_is_empty(&core->queries.freed))
        kithi_queries_bury(&core->store, &core->queries);
    return status;
}

void kithi_apply_reactions(kith_world *world) {
    world->is_held_firmly = false;
    let_go(world, 1);
}

uint64_t kithi_open_loop(kith_world *world, const kith_query *query) {
    if (!KITHI_ARRAY_RESERVE(world->heap, &world->loops, world->loops.count + 1)) return 0;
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
    return let_go(world, 0);
}

kith_status kithi_restore_holds(kith_world *world, kithi_holds holds) {
    world->defers = kithi_min(world->defers, holds.defers);
    return kithi_close_loops(world, holds.tickets + 1, UINT64_MAX);
}

kith_status kithi_release_firm_hold(kith_world *world, kithi_holds holds) {
    world->is_held_firmly = false;
    return kithi_restore_holds(world, holds);
}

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
    world->defers--;
    return let_go(world, 0);
}

kith_status kith_unwind(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_vet_not_worker(world)) return kithi_report(world, __func__);
    /* A jump out of an observer leaves its call unfinished. */
    kithi_clear_marks(&kithi_store_of(world)->marks);
    kithi_arena_rewind(&world->scratch, world->scratch.start);
    world->core->schedule.is_stepping = world->is_held_firmly = false;
    world->defers = 0;
    return kithi_close_loops(world, 0, UINT64_MAX);
}
