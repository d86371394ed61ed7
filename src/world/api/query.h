/* The calls that make and free queries, and that ask about their matches. */
#ifndef KITHI_WORLD_API_QUERY_H
#define KITHI_WORLD_API_QUERY_H

#include "world/view.h"

/* kith_query_new(), for another call. One that `is_kept` gets its cache at once. NULL, with the
 * fault, on failure. */
kith_query *kithi_make_query(kith_world *world, const kith_query_desc *desc, bool is_kept);

#endif
