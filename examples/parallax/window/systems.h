/* The systems that need a window. */
#ifndef PARALLAX_WINDOW_SYSTEMS_H
#define PARALLAX_WINDOW_SYSTEMS_H

#include "common/window.h"

#include <kith/kith.h>

void add_input_system(kith_world *world);

/* These share a phase, so they run in the order in which they are added. */
void add_sky_system(kith_world *world, SDL_Renderer *renderer);
void add_paint_system(kith_world *world, SDL_Renderer *renderer);
void add_present_system(kith_world *world, SDL_Renderer *renderer);

#endif
