/* What a layout offers that can copy its whole world, and go back to the copy. */
#ifndef BENCH_SNAPSHOTS_H
#define BENCH_SNAPSHOTS_H

#include "model/layout.h"

typedef struct snapshot_ops {
    /* A snapshot that holds nothing yet, of a type that is the layout's own. */
    void *(*open)(store *world);
    void (*close)(void *snapshot);
    /* In place of what it held, and in the same memory. */
    void (*take)(store *world, void *snapshot);
    /* Handles mean again what they did when it was taken. */
    void (*restore)(store *world, const void *snapshot);
} snapshot_ops;

static inline bool has_snapshots(const layout *contestant) {
    return contestant->snapshots != NULL;
}

#endif
