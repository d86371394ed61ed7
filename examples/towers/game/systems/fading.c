/* Ages effects, and ends those whose time is up. */
#include "game/systems/systems.h"

static void fade(kith_iter *it) {
    Effect *effect = KITH_COLUMN_MUT(it, Effect, 0);
    for (size_t i = 0; i < it->count; i++)
        if (++effect[i].age >= effect[i].span) kith_destroy(it->world, it->entities[i]);
}

void add_fading_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "fading",
        .query.terms = {KITH_INOUT(Effect)},
        .fn = fade,
        .concurrent = true,
    };
    kith_system_new(world, &system);
}
