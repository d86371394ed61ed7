/* Halves the pace of slowed enemies, until they thaw. It visits only those, and leaves pathing to
 * run over whole tables, which a sparse term there would cut into short batches. */
#include "game/systems/systems.h"

static void slow(kith_iter *it) {
    Slowed *slowed = KITH_COLUMN_MUT(it, Slowed, 0);
    Enemy *enemy = KITH_COLUMN_MUT(it, Enemy, 1);
    for (size_t i = 0; i < it->count; i++) {
        const bool thaws = --slowed[i].ticks <= 0;
        enemy[i].pace = thaws ? enemy[i].speed : enemy[i].speed / 2;
        if (thaws) kith_remove(it->world, it->entities[i], Slowed_id);
    }
}

void add_slowing_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "slowing",
        .query.terms = {KITH_INOUT(Slowed), KITH_INOUT(Enemy)},
        .fn = slow,
    };
    kith_system_new(world, &system);
}
