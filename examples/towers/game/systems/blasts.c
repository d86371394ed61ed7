/* Lets each new blast hurt and slow the enemies within it. */
#include "game/systems/systems.h"

static void strike(kith_iter *enemies, Point centre, Blast blast) {
    const Transform *transform = KITH_COLUMN(enemies, Transform, 0);
    Health *health = KITH_COLUMN_MUT(enemies, Health, 1);
    for (size_t i = 0; i < enemies->count; i++) {
        if (!is_within(transform[i].at, centre, blast.radius)) continue;
        health[i].now -= blast.damage;
        if (blast.chill) KITH_SET(enemies->world, enemies->entities[i], Slowed, {blast.chill});
    }
}

/* The enemies are the outer loop, so that each thread writes only to its own. */
static void suffer_blasts(kith_iter *enemies) {
    for (kith_iter it = kith_query_iter(enemies->world, enemies->ctx); kith_next(&it);) {
        const Transform *transform = KITH_COLUMN(&it, Transform, 0);
        const Blast *blast = KITH_COLUMN(&it, Blast, 1);
        const Effect *effect = KITH_COLUMN(&it, Effect, 2);
        for (size_t i = 0; i < it.count; i++)
            if (effect[i].age == 0) strike(enemies, transform[i].at, blast[i]);
    }
}

void add_blasts_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "blasts",
        .query.terms = {KITH_IN(Transform), KITH_INOUT(Health), KITH_HAS(Enemy)},
        .fn = suffer_blasts,
        .ctx = KITH_QUERY(world, KITH_IN(Transform), KITH_IN(Blast), KITH_IN(Effect)),
        .parallel = true,
    };
    kith_system_new(world, &system);
}
