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
    void *const *transforms = KITH_GATHERED_MUT(it, Transform, 0);
    const void *const *projectiles = KITH_GATHERED(it, Projectile, 1);
    const void *const *looks = KITH_GATHERED(it, Render, 2);
    const void *const *goals = KITH_GATHERED(it, Transform, 3);
    void *const *healths = KITH_GATHERED_MUT(it, Health, 4);
    for (size_t i = 0; i < it->count; i++) {
        Transform *transform = transforms[i];
        const Projectile *projectile = projectiles[i];
        const Render *look = looks[i];
        const Transform *goal = goals[i];
        const Point step = shortened(minus(goal->at, transform->at), projectile->speed);
        *transform = (Transform){.at = plus(transform->at, step), .facing = step};
        if (!is_within(transform->at, goal->at, TILE / 8)) continue;
        hit(it->world, goal->at, healths[i], &projectile->blast, look->rgb);
        kith_destroy(it->world, it->entities[i]);
    }
}

void add_projectiles_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "projectiles",
        .query.terms = {KITH_INOUT(Transform), KITH_IN(Projectile), KITH_IN(Render),
                        KITH_VIA(Transform, Chases_id), KITH_VIA_MUT(Health, Chases_id)},
        .query.gather = true,
        .fn = fly,
    };
    kith_system_new(world, &system);
}
