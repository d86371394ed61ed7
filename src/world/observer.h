/* The observers of a world, chained by the type that they observe. */
#ifndef KITHI_WORLD_OBSERVER_H
#define KITHI_WORLD_OBSERVER_H

#include "world/view.h"

#include <kith/observer.h>

struct kith_observer {
    kith_observer_desc desc; /* it owns the name */
    uint64_t serial;         /* its place in the order of making, from 1 */
    kith_observer *next_of_type;
    kithi_link link;
    kithi_core *core;
};

void kithi_free_observers(kithi_core *core);

#endif
