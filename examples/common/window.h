/* An SDL2 window, which scales a view of a fixed size to fit. */
#ifndef EXAMPLES_WINDOW_H
#define EXAMPLES_WINDOW_H

#define SDL_MAIN_HANDLED /* main() is the program's own, on every platform */
#include <SDL.h>

/* NULL, with the reason on stderr, if there can be no window. */
SDL_Renderer *open_window(const char *program, int width, int height);

void close_window(SDL_Renderer *renderer);

#endif
