/* The scripted player. It remembers nothing, so it plays on alike after a rewind or a load. */
#ifndef TOWERS_AUTOPLAYER_H
#define TOWERS_AUTOPLAYER_H

#include <kith/kith.h>

/* Gives its orders, and plays a tick, so many times. It stops at the first failure. */
kith_status autoplay(kith_world *world, uint64_t ticks);

#endif
