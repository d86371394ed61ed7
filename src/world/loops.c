#include "world/loops.h"

#include "base/arithmetic.h"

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

void kithi_drop_loops(kith_world *world, uint64_t first, uint64_t last) {
    kithi_loop *loops = world->loops.items;
    size_t kept = world->loops.count;
    while (kept > 0 && loops[kept - 1].ticket >= first) kept--;
    for (size_t i = kept; i < world->loops.count; i++) {
        if (loops[i].ticket > last) loops[kept++] = loops[i];
    }
    world->loops.count = kept;
    world->epoch++;
}

void kithi_rewind_defers(kith_world *world, kithi_defer_mark mark) {
    world->defers = kithi_min(world->defers, mark.defers);
    kithi_drop_loops(world, mark.tickets + 1, UINT64_MAX);
}
