#include "common/window.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* With no display, SDL falls back on a window that nobody can see or close. */
static bool has_display(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    const bool is_unseen = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    if (!is_unseen || SDL_getenv("SDL_VIDEODRIVER")) return true;
    SDL_SetError("there is no display; try --help");
    return false;
}

SDL_Renderer *open_window(const char *program, int width, int height) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || !has_display() ||
        SDL_CreateWindowAndRenderer(width, height, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0) {
        fprintf(stderr, "%s: cannot open a window: %s\n", program, SDL_GetError());
        SDL_Quit();
        return NULL;
    }
    SDL_SetWindowTitle(window, program);
    SDL_RenderSetLogicalSize(renderer, width, height);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    return renderer;
}

void close_window(SDL_Renderer *renderer) {
    SDL_DestroyRenderer(renderer);
    SDL_Quit(); /* it destroys the window */
}
