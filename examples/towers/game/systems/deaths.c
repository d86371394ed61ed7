/* Pays for each enemy that has no health left, and destroys it. Its health bar and the projectiles
 * that chase it go with it. */
#include "game/effects.h"
#include "game/systems/systems.h"

static void reap(kith_iter *it) {
    const Health *health = KITH_COLUMN(it, Health, 0);
    const Enemy *enemy = KITH_COLUMN(it, Enemy, 1);
    const Transform *transform = KITH_COLUMN(it, Transform, 2);
    const Render *look = KITH_COLUMN(it, Render, 3);
    Match *match = KITH_GET_MUT(it->world, KITH_GLOBAL, Match);
    for (size_t i = 0; i < it->count; i++) {
        if (health[i].now > 0) continue;
        match->gold += enemy[i].bounty;
        match->kills++;
        spawn_effect(it->world, transform[i].at, (Render){BURST, 4 * look[i].radius, look[i].rgb});
        kith_destroy(it->world, it->entities[i]);
    }
}

void add_deaths_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "deaths",
        .query.terms = {KITH_IN(Health), KITH_IN(Enemy), KITH_IN(Transform), KITH_IN(Render)},
        .fn = reap,
    };
    kith_system_new(world, &system);
}
