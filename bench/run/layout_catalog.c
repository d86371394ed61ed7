#include "run/catalog.h"
#include "support/memory.h"

#define X(stem) extern const layout stem##_layouts[];
LAYOUT_FILES
#undef X

#define X(stem) stem##_layouts,
static const layout *const files[] = {LAYOUT_FILES};
#undef X

const layout *layout_at(size_t index) {
    for (size_t file = 0; file < COUNT_OF(files); file++)
        for (const layout *entry = files[file]; entry->name; entry++)
            if (index-- == 0) return entry;
    return NULL;
}
