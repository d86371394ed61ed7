/* Flies each projectile at its enemy, and lets it hit. None outlives its enemy: see Chases. */
#include "game/effects.h"
#include "game/systems/systems.h"

static void hit(kith_world *world, Point at, Health *health, const Blast *blast, uint32_t rgb) {
    if (blast->radius) {
        const kith_entity ring = spawn_effect(world, at, (Render){RING, blast->radius, rgb});
        kith_add(world, ring, Blast_id, blast);
    } else {
        health->now -= blast->damage;
        spawn_effect(world, at, (Render){BURST, TILE / 2, rgb});
    }
}

static void fly(kith_iter *it) {
    Transform *transform = KITH_COLUMN_MUT(it, Transform, 0);
    const Projectile *projectile = KITH_COLUMN(it, Projectile, 1);
    const Render *look = KITH_COLUMN(it, Render, 2);
    const Point goal = KITH_SINGLE(it, Transform, 3)->at;
    Health *health = KITH_SINGLE_MUT(it, Health, 4);
    for (size_t i = 0; i < it->count; i++) {
        const Point step = shortened(minus(goal, transform[i].at), projectile[i].speed);
        transform[i] = (Transform){.at = plus(transform[i].at, step), .facing = step};
        if (!is_within(transform[i].at, goal, TILE / 8)) continue;
        hit(it->world, goal, health, &projectile[i].blast, look[i].rgb);
        kith_destroy(it->world, it->entities[i]);
    }
}

void add_projectiles_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "projectiles",
        .query.terms = {KITH_INOUT(Transform), KITH_IN(Projectile), KITH_IN(Render),
                        KITH_VIA(Transform, Chases_id), KITH_VIA_MUT(Health, Chases_id)},
        .fn = fly,
    };
    kith_system_new(world, &system);
}
