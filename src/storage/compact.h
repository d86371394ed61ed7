/* Decides what storage can give back, and shrinks it.
 *
 * Rows are watched from when they run low. A grace period later they are judged by their peak
 * since, so rows that empty and refill every frame keep their memory. */
#ifndef KITHI_STORAGE_COMPACT_H
#define KITHI_STORAGE_COMPACT_H

#include "storage/store.h"
#include "storage/tables/table.h"

enum { KITHI_GRACE_SLICES = 32 };

/* One turn of the collector. Freeing a table costs it KITHI_UNIT_BYTES of its budget. */
typedef struct kithi_sweep {
    size_t budget; /* in bytes */
    bool is_full;  /* no grace period, and no room to spare */
    bool ran_out_of_memory;
} kithi_sweep;

enum { KITHI_UNIT_BYTES = 16 * 1024 };

/* Shrinks the watched tables that are due, until it meets one that has stayed empty. It returns
 * that one for the caller to discard; NULL if the budget is spent, or nothing more is due. */
kithi_table *kithi_compact_tables(kithi_store *store, kithi_sweep *sweep);

/* Shrinks the sparse sets, pair pools and slot maps that are due. */
void kithi_compact_the_rest(kithi_store *store, kithi_sweep *sweep);

/* Moves the collector's clock on by one slice. */
void kithi_tick(kithi_store *store);

bool kithi_is_watching_anything(const kithi_store *store);

/* Puts everything under watch, for a full sweep. */
void kithi_watch_everything(kithi_store *store);

#endif
