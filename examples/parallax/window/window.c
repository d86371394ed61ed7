#include "components.h"
#include "run.h"
#include "window/systems.h"

#include <stdlib.h>

int run_in_window(kith_world *world) {
    SDL_Renderer *renderer = open_window("parallax", VIEW_WIDTH, VIEW_HEIGHT);
    if (!renderer) return EXIT_FAILURE;

    add_input_system(world);
    add_sky_system(world, renderer);
    add_paint_system(world, renderer);
    add_present_system(world, renderer);
    const kith_status status = kith_play(world, FRAMES_A_SECOND);
    close_window(renderer);
    return status == KITH_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
