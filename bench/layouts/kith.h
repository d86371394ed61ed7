/* For a workload about something that only kith has: the way from a store to kith's own calls. */
#ifndef BENCH_LAYOUTS_KITH_H
#define BENCH_LAYOUTS_KITH_H

#include "model/layout.h"

#include <kith/kith.h>

/* A workload::runs_on. */
bool is_kith(const layout *contestant);

kith_world *kith_world_of(store *world);

static inline kith_id kith_id_of(type_id type) {
    return KITH_TYPE_ID(type + 1);
}

#endif
