/* Lets each health bar sink to its parent's health. No two bars have one parent, so a batch of
 * columns would be one bar: the query gathers instead. */
#include "game/systems/systems.h"

static void trail(kith_iter *it) {
    void *const *bars = KITH_GATHERED_MUT(it, HealthBar, 0);
    const void *const *healths = KITH_GATHERED(it, Health, 1);
    for (size_t i = 0; i < it->count; i++) {
        HealthBar *bar = bars[i];
        const Health *health = healths[i];
        const int32_t sunk = bar->shown - 1 - health->most / SECOND;
        bar->shown = sunk > health->now ? sunk : health->now;
    }
}

void add_health_bars_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "health bars",
        .query.terms = {KITH_INOUT(HealthBar), KITH_VIA(Health, KITH_CHILD_OF)},
        .query.gather = true,
        .fn = trail,
    };
    kith_system_new(world, &system);
}
