/* For a workload about something that only kith has: the way from a store to kith's own calls. */
#ifndef BENCH_LAYOUTS_KITH_H
#define BENCH_LAYOUTS_KITH_H

#include "model/layout.h"

#include <kith/kith.h>

/* A workload::runs_on. */
bool is_kith(const layout *contestant);

/* The same, for a workload that the choice of storage does not bear on. */
static inline bool is_kith_in_tables(const layout *contestant) {
    return is_kith(contestant) && has_tables(contestant);
}

kith_world *kith_world_of(store *world);
/* store_options::gathered. */
bool is_gathered(const store *world);

/* The bytes that a world with store_options::counted and one thread has from its allocator. */
typedef struct memory_meter {
    size_t held, peak;
} memory_meter;

memory_meter *meter_of(store *world);

static inline kith_id kith_id_of(type_id type) {
    return KITH_TYPE_ID(type + 1);
}

#endif
