/* Moves each layer at its own speed. */
#include "components.h"
#include "systems/systems.h"

static void scroll(kith_iter *it) {
    Position *position = KITH_COLUMN_MUT(it, Position, 0);
    const Velocity *velocity = KITH_COLUMN(it, Velocity, 1);
    for (size_t i = 0; i < it->count; i++) position[i].x += it->dt * velocity[i].x;
}

void add_scroll_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "scroll",
        .query.terms = {KITH_INOUT(Position), KITH_IN(Velocity)},
        .fn = scroll,
    };
    kith_system_new(world, &system);
}
