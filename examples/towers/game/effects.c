#include "game/effects.h"

kith_entity spawn_effect(kith_world *world, Point at, Render look) {
    const int32_t span = 10 + 12 * look.radius / TILE; /* the larger, the longer */
    return KITH_SPAWN(world, KITH_VALUE(Transform, {.at = at}), KITH_VALUE(Effect, {.span = span}),
                      {.id = Render_id, .data = &look});
}
