/* The observers of a world, chained by the type that they observe. */
#ifndef KITHI_WORLD_OBSERVER_H
#define KITHI_WORLD_OBSERVER_H

#include "world/callback.h"

#include <kith/observer.h>

struct kith_observer {
    kithi_callback callback;
    kith_observer_desc desc; /* without its name */
    kith_observer *next_of_type;
};

static inline kith_observer *kithi_observer_at(const kithi_link *link) {
    return KITHI_OWNER(link, kith_observer, callback.link);
}

#endif
