#include "base/array.h"

#include "base/arithmetic.h"

#include <string.h>

enum { FIRST_CAPACITY = 8 };

/* The pointer has its item's type, so it is read and written as bytes. */
static char *block_of(const void *items) {
    char *block = NULL;
    memcpy(&block, items, sizeof block);
    return block;
}

bool kithi_array_resize(kithi_heap *heap, void *items, kithi_extent *extent, size_t item_size,
                        size_t capacity) {
    if (capacity == extent->capacity) return true;
    const size_t old_size = extent->capacity * item_size;
    void *block = NULL;
    if (capacity == 0) {
        kithi_free(heap, block_of(items), old_size, KITHI_ALIGN);
    } else {
        block = kithi_resize(heap, block_of(items), old_size, kithi_bytes_for(capacity, item_size),
                             extent->count * item_size, KITHI_ALIGN);
        if (!block) return false;
    }
    memcpy(items, &block, sizeof block);
    extent->capacity = capacity;
    return true;
}

bool kithi_array_grow(kithi_heap *heap, void *items, kithi_extent *extent, size_t item_size,
                      size_t needed) {
    const size_t doubled = kithi_max(extent->capacity * 2, FIRST_CAPACITY);
    return kithi_array_resize(heap, items, extent, item_size, kithi_max(needed, doubled));
}

bool kithi_array_extend(kithi_heap *heap, void *items, kithi_extent *extent, size_t item_size,
                        size_t needed) {
    if (needed > extent->capacity && !kithi_array_grow(heap, items, extent, item_size, needed)) {
        return false;
    }
    memset(block_of(items) + extent->count * item_size, 0, (needed - extent->count) * item_size);
    extent->count = needed;
    return true;
}

void kithi_array_free(kithi_heap *heap, void *items, kithi_extent *extent, size_t item_size) {
    extent->count = 0;
    kithi_array_resize(heap, items, extent, item_size, 0);
}
