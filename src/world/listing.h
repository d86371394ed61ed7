/* The caller's array in a listing: filled while there is room, and counted regardless. */
#ifndef KITHI_WORLD_LISTING_H
#define KITHI_WORLD_LISTING_H

#include "world/report.h"

typedef struct kithi_listing {
    uint64_t *out;
    size_t capacity, count;
} kithi_listing;

/* False, after any report, if the world or the array is missing. */
bool kithi_begin_listing(kithi_listing *listing, const kith_world *world, const char *call,
                         uint64_t *out, size_t capacity);

static inline void kithi_list_item(kithi_listing *listing, uint64_t item) {
    if (listing->count < listing->capacity) listing->out[listing->count] = item;
    listing->count++;
}

#endif
