/* The calls that make, free and count queries. */
#ifndef KITHI_WORLD_API_QUERY_H
#define KITHI_WORLD_API_QUERY_H

#include "world/view.h"

/* kith_query_new(), for another call: NULL, with the fault, on failure. */
kith_query *kithi_make_query(kith_world *world, const kith_query_desc *desc);

#endif
