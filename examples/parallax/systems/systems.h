/* The systems that move the layers. They know nothing of a window. */
#ifndef PARALLAX_SYSTEMS_H
#define PARALLAX_SYSTEMS_H

#include <kith/kith.h>

void add_scroll_system(kith_world *world);
void add_wrap_system(kith_world *world);

#endif
