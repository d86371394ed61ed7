/* Every layout and workload of this build, in the order of meson.build.
 *
 * That defines LAYOUT_FILES and WORKLOAD_FILES as `X(stem)` for each file that it lists. Such a
 * file defines `<stem>_layouts` or `<stem>_workloads`, an array that ends with {0}. */
#ifndef BENCH_CATALOG_H
#define BENCH_CATALOG_H

#include "model/workload.h"

/* NULL past the last. */
const layout *layout_at(size_t index);
const workload *workload_at(size_t index);

#endif
