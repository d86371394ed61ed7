/* Halves the pace of slowed enemies, until they thaw. It visits only those, and leaves pathing to
 * run over whole tables, which a sparse term there would cut into short batches. */
#include "game/systems/systems.h"

static void slow(kith_iter *it) {
    void *const *sloweds = KITH_GATHERED_MUT(it, Slowed, 0);
    void *const *enemies = KITH_GATHERED_MUT(it, Enemy, 1);
    for (size_t i = 0; i < it->count; i++) {
        Slowed *slowed = sloweds[i];
        Enemy *enemy = enemies[i];
        const bool thaws = --slowed->ticks <= 0;
        enemy->pace = thaws ? enemy->speed : enemy->speed / 2;
        if (thaws) kith_remove(it->world, it->entities[i], Slowed_id);
    }
}

void add_slowing_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "slowing",
        .query.terms = {KITH_INOUT(Slowed), KITH_INOUT(Enemy)},
        .query.gather = true,
        .fn = slow,
        .concurrent = true,
    };
    kith_system_new(world, &system);
}
