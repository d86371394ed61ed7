/* Starts a run from the rarest term of a join or a traversal.
 *
 * From that term it walks the relations backwards, a whole set of entities at a time, to those that
 * could match. They then drive the run like any others, so all the visits of one stay together. It
 * gives up when that would take longer than looking at all that the ordinary driver has. */
#ifndef KITHI_QUERY_RUN_CANDIDATES_H
#define KITHI_QUERY_RUN_CANDIDATES_H

#include "query/graph/traverse.h"
#include "query/run/driver.h"

typedef struct kithi_candidates {
    kithi_found entities;
    bool are_tables;  /* they are the numbers of tables */
    uint32_t vouched; /* a term that holds for all of them, as a set of one; or empty */
} kithi_candidates;

/* False if `rival` is the better driver, or memory
 * runs out. */
bool kithi_find_candidates(kithi_walker *walker, const kithi_plan *plan, const kithi_driver *rival,
                           const struct kith_narrowing *narrowing, kithi_candidates *out);

#endif
