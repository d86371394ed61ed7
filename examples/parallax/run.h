/* The two ways to run a world. Each returns the program's exit status. */
#ifndef PARALLAX_RUN_H
#define PARALLAX_RUN_H

#include <kith/kith.h>

enum { FRAMES_A_SECOND = 60 };

/* Plays in real time, until the window is closed. */
int run_in_window(kith_world *world);

/* Steps without waiting, then prints where each layer is. */
int run_headless(kith_world *world, long frames);

#endif
