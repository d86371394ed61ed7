/* Keeps the view's left edge within the first half of each layer, so the picture never ends. */
#include "components.h"
#include "systems/systems.h"

#include <math.h>

static void wrap(kith_iter *it) {
    Position *position = KITH_COLUMN_MUT(it, Position, 0);
    const Width *width = KITH_COLUMN(it, Width, 1);
    for (size_t i = 0; i < it->count; i++) {
        const float half = width[i].pixels / 2;
        /* In either direction, and however far a long frame took it. */
        position[i].x -= half * ceilf(position[i].x / half);
    }
}

void add_wrap_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "wrap",
        .query.terms = {KITH_INOUT(Position), KITH_IN(Width)},
        .fn = wrap,
        .phase = KITH_PHASE_LATE,
    };
    kith_system_new(world, &system);
}
