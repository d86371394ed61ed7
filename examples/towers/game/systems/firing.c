/* Turns each tower to its target, and fires or reloads. */
#include "game/systems/systems.h"

static void launch(kith_world *world, const Transform *tower, const Projectile *shot, uint32_t rgb,
                   kith_entity enemy) {
    const Point muzzle = plus(tower->at, shortened(tower->facing, TILE / 2));
    KITH_SPAWN(world, KITH_VALUE(Transform, {muzzle, tower->facing}),
               KITH_VALUE(Render, {SHOT, TILE / 10 + shot->blast.radius / 16, rgb}),
               {.id = Projectile_id, .data = shot}, KITH_INITIAL(kith_pair(Chases_id, enemy)));
}

static void fire(kith_iter *it) {
    Transform *transform = KITH_COLUMN_MUT(it, Transform, 0);
    Weapon *weapon = KITH_COLUMN_MUT(it, Weapon, 1);
    const Render *look = KITH_COLUMN(it, Render, 2);
    const Transform *target = KITH_SINGLE(it, Transform, 3);
    for (size_t i = 0; i < it->count; i++) {
        if (target) transform[i].facing = minus(target->at, transform[i].at);
        if (weapon[i].wait > 0) {
            weapon[i].wait--;
        } else if (target) {
            launch(it->world, &transform[i], &weapon[i].shot, look[i].rgb, kith_owner(it, 3));
            weapon[i].wait = weapon[i].reload;
        }
    }
}

void add_firing_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "firing",
        .query.terms = {KITH_INOUT(Transform),
                        KITH_INOUT(Weapon),
                        KITH_IN(Render),
                        {.id = Transform_id, .via = Targets_id, .match = KITH_OPTIONAL}},
        .fn = fire,
    };
    kith_system_new(world, &system);
}
