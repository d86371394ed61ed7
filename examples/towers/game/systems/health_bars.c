/* Lets each health bar sink to its parent's health. */
#include "game/systems/systems.h"

static void trail(kith_iter *it) {
    HealthBar *bar = KITH_COLUMN_MUT(it, HealthBar, 0);
    const Health *health = KITH_SINGLE(it, Health, 1);
    for (size_t i = 0; i < it->count; i++) {
        const int32_t sunk = bar[i].shown - 1 - health->most / SECOND;
        bar[i].shown = sunk > health->now ? sunk : health->now;
    }
}

void add_health_bars_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "health bars",
        .query.terms = {KITH_INOUT(HealthBar), KITH_VIA(Health, KITH_CHILD_OF)},
        .fn = trail,
    };
    kith_system_new(world, &system);
}
