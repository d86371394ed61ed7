/* Lets the enemies that have reached the base hurt it, which is their end. */
#include "game/effects.h"
#include "game/game.h"
#include "game/systems/systems.h"

/* An enemy walks no farther than the middle of a cell of the base, give or take its lane. */
enum { REACH = TILE * 11 / 10 };

static void hurt_base(kith_world *world, int32_t bite) {
    if (KITH_GET(world, KITH_GLOBAL, Match)->swarm) return;
    Health *health = KITH_GET_MUT(world, base_of(world), Health);
    health->now = health->now > bite ? health->now - bite : 0;
    spawn_effect(world, BOARD_CENTRE, (Render){RING, 3 * TILE, 0xFF4455});
}

static void raid(kith_iter *it) {
    const Transform *transform = KITH_COLUMN(it, Transform, 0);
    const Enemy *enemy = KITH_COLUMN(it, Enemy, 1);
    for (size_t i = 0; i < it->count; i++) {
        if (!is_within(transform[i].at, BOARD_CENTRE, REACH)) continue;
        hurt_base(it->world, enemy[i].bite);
        kith_destroy(it->world, it->entities[i]);
    }
}

void add_raids_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "raids",
        .query.terms = {KITH_IN(Transform), KITH_IN(Enemy)},
        .fn = raid,
    };
    kith_system_new(world, &system);
}
