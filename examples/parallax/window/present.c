/* Shows the finished frame. */
#include "window/systems.h"

static void present(kith_iter *it) {
    SDL_RenderPresent(it->ctx);
}

void add_present_system(kith_world *world, SDL_Renderer *renderer) {
    const kith_system_desc system = {
        .name = "present",
        .fn = present,
        .ctx = renderer,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(world, &system);
}
