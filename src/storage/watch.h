/* The collector's lists of what may hold more memory than it needs. */
#ifndef KITHI_STORAGE_WATCH_H
#define KITHI_STORAGE_WATCH_H

#include "base/list.h"

#include <stdint.h>

typedef struct kithi_watchlist {
    kithi_link watched; /* oldest first */
    uint32_t now;       /* counts the collector's slices, and may wrap */
} kithi_watchlist;

#endif
