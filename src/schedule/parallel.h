/* Runs a query's work items on several threads. */
#ifndef KITHI_SCHEDULE_PARALLEL_H
#define KITHI_SCHEDULE_PARALLEL_H

#include "world/api/iter.h"

/* Whether the items of a query could run side by side without a race. */
bool kithi_check_parallel(const kith_query *query, kithi_fault *fault);

/* Runs the body over the rest of an iteration that stands at its first batch, and leaves the loop
 * open. If memory runs out it reports that, sets `it->status`, and has run nothing. */
void kithi_run_in_parallel(kith_iter *it, kithi_body body, const char *call);

#endif
