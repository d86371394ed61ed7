/* The layers that the program shows. */
#ifndef PARALLAX_LANDSCAPE_H
#define PARALLAX_LANDSCAPE_H

#include <kith/kith.h>

void spawn_landscape(kith_world *world);

#endif
