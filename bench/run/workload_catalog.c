#include "run/catalog.h"
#include "support/memory.h"

#define X(stem) extern const workload stem##_workloads[];
WORKLOAD_FILES
#undef X

#define X(stem) stem##_workloads,
static const workload *const files[] = {WORKLOAD_FILES};
#undef X

const workload *workload_at(size_t index) {
    for (size_t file = 0; file < COUNT_OF(files); file++)
        for (const workload *entry = files[file]; entry->name; entry++)
            if (index-- == 0) return entry;
    return NULL;
}
