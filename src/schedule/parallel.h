/* Runs a query on several threads. The entities of its driver are cut into work items by their
 * count alone, never by the threads, and each item resolves its own part on the thread that takes
 * it. */
#ifndef KITHI_SCHEDULE_PARALLEL_H
#define KITHI_SCHEDULE_PARALLEL_H

#include "world/api/iter.h"

/* Runs the body over an iterator that has been prepared, and leaves its loop open. Returns whether
 * there was any batch. If memory runs out it reports that, sets `it->status`, and has run nothing.
 */
bool kithi_run_in_parallel(kith_iter *it, kithi_body body, const char *call);

#endif
