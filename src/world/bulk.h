/* The calls that work on every match of a query. */
#ifndef KITHI_WORLD_BULK_H
#define KITHI_WORLD_BULK_H

#include "world/view.h"

/* Applies a vetted call now: for a direct call and for the queue alike. */
bool kithi_apply_bulk(kith_world *world, kithi_call call, kith_query *query, kithi_value *value);

#endif
