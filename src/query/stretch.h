/* Stretches a batch from its first entity over those that follow it in the driver's segment. */
#ifndef KITHI_QUERY_STRETCH_H
#define KITHI_QUERY_STRETCH_H

#include "query/probe.h"

/* The terms are bound for the entity at the cursor's row, which is at `table_row` in its table.
 * Returns how many entities have the same answers, and values that lie side by side. */
uint32_t kithi_stretch(const kith_cursor *cursor, const kithi_store *store, uint32_t table_row);

#endif
