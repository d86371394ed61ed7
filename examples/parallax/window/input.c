/* Quits on Escape, or when the window is closed. A system with no terms runs once a step. */
#include "window/systems.h"

static void read_input(kith_iter *it) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const bool escape = event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE;
        if (escape || event.type == SDL_QUIT) kith_quit(it->world);
    }
}

void add_input_system(kith_world *world) {
    const kith_system_desc system = {
        .name = "input",
        .fn = read_input,
        .phase = KITH_PHASE_INPUT,
    };
    kith_system_new(world, &system);
}
