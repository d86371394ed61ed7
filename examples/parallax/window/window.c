#include "components.h"
#include "run.h"
#include "window/systems.h"

#include <stdio.h>
#include <stdlib.h>

static int play(kith_world *world, SDL_Renderer *renderer) {
    add_input_system(world);
    add_sky_system(world, renderer);
    add_paint_system(world, renderer);
    add_present_system(world, renderer);
    return kith_play(world, FRAMES_A_SECOND) == KITH_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_in_window(kith_world *world) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    int status = EXIT_FAILURE;

    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) == 0 &&
        SDL_CreateWindowAndRenderer(VIEW_WIDTH, VIEW_HEIGHT, 0, &window, &renderer) == 0) {
        SDL_SetWindowTitle(window, "parallax");
        status = play(world, renderer);
    } else {
        fprintf(stderr, "parallax: cannot open a window: %s\n", SDL_GetError());
    }

    if (renderer) SDL_DestroyRenderer(renderer);
    if (window) SDL_DestroyWindow(window);
    SDL_Quit();
    return status;
}
