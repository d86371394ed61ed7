/* Covers the last frame with an evening sky. */
#include "components.h"
#include "window/systems.h"

static Uint8 blend(int top, int bottom, int y) {
    return (Uint8)(top + (bottom - top) * y / VIEW_HEIGHT);
}

static void paint_sky(kith_iter *it) {
    SDL_Renderer *renderer = it->ctx;
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer); /* the margins of a window of another shape */
    for (int y = 0; y < VIEW_HEIGHT; y++) {
        SDL_SetRenderDrawColor(renderer, blend(150, 255, y), blend(160, 200, y), blend(215, 130, y),
                               SDL_ALPHA_OPAQUE);
        SDL_RenderFillRect(renderer, &(SDL_Rect){.y = y, .w = VIEW_WIDTH, .h = 1});
    }
}

void add_sky_system(kith_world *world, SDL_Renderer *renderer) {
    const kith_system_desc system = {
        .name = "sky",
        .fn = paint_sky,
        .ctx = renderer,
        .phase = KITH_PHASE_RENDER,
    };
    kith_system_new(world, &system);
}
