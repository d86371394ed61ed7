/* Stands in for window/ in a build without SDL2. */
#include "common/options.h"
#include "run.h"

#include <stdio.h>

int run_in_window(kith_world *world, const Settings *settings) {
    (void)world, (void)settings;
    fputs("towers: built without SDL2, so only --headless --frames N works\n", stderr);
    return EXIT_USAGE;
}
