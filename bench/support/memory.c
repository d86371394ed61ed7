#include "support/memory.h"

#include "support/fail.h"

#include <stdint.h>
#include <stdlib.h>

static size_t allocations;

/* Never 0, so that NULL always means failure and a tag's value has an address. */
static size_t byte_count(size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) fail("out of memory: %zu x %zu bytes", count, size);
    return count && size ? count * size : 1;
}

static void *counted(void *block, size_t bytes) {
    if (!block) fail("out of memory: %zu bytes", bytes);
    allocations++;
    return block;
}

void *allocate_zeroed(size_t count, size_t size) {
    const size_t bytes = byte_count(count, size);
    return counted(calloc(1, bytes), bytes);
}

void *allocate_aligned(size_t size, size_t align) {
    const size_t whole_units = (size + align - 1) / align * align;
    return counted(aligned_alloc(align, whole_units), size);
}

void *reallocate(void *block, size_t count, size_t size) {
    const size_t bytes = byte_count(count, size);
    return counted(realloc(block, bytes), bytes);
}

void *reallocate_zeroed(void *block, size_t old_count, size_t count, size_t size) {
    char *grown = reallocate(block, count, size);
    memset(grown + old_count * size, 0, (count - old_count) * size);
    return grown;
}

size_t allocation_count(void) {
    return allocations;
}
