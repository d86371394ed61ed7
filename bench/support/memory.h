/* Allocation that is counted and never returns NULL: running out fails the process. Give blocks
 * back with free(). */
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *allocate_zeroed(size_t count, size_t size);
void *allocate_aligned(size_t size, size_t align);
void *reallocate(void *block, size_t count, size_t size);

/* Grows an array whose new items must read as zero. */
void *reallocate_zeroed(void *block, size_t old_count, size_t count, size_t size);

/* How many times this process has called the functions above. */
size_t allocation_count(void);

/* The capacity to grow to: at least double, so that appending takes constant time. */
static inline size_t grown_capacity(size_t capacity, size_t needed) {
    const size_t doubled = capacity ? 2 * capacity : 16;
    return doubled > needed ? doubled : needed;
}

/* The usual sizes are copied inline, as they would be by code that knew its types. */
static inline void copy_value(void *to, const void *from, size_t size) {
    switch (size) {
    case 0: break;
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    case 12: memcpy(to, from, 12); break;
    case 16: memcpy(to, from, 16); break;
    default: memcpy(to, from, size);
    }
}

#endif
