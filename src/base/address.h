/* Sums on addresses and sizes, which C has no words for. */
#ifndef KITHI_BASE_ADDRESS_H
#define KITHI_BASE_ADDRESS_H

#include "base/compiler.h"

#include <stddef.h>
#include <stdint.h>

enum { KITHI_CACHE_LINE = 64 };

/* A sum that need not lie in any object, and whose base may be NULL. */
KITHI_HOT void *kithi_address_at(const void *base, size_t offset) {
    return (void *)((uintptr_t)base + offset); /* NOLINT(performance-no-int-to-ptr) */
}

/* Asks the cache for `count` lines. The addresses need not be valid. */
KITHI_HOT void kithi_prefetch_lines(const void *first, size_t count) {
    for (size_t line = 0; line < count; line++)
        KITHI_PREFETCH(kithi_address_at(first, line * KITHI_CACHE_LINE));
}

#define KITHI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The struct of type `T` whose `member` is at `pointer`. */
#define KITHI_OWNER(pointer, T, member) ((T *)kithi_step_back(pointer, offsetof(T, member)))

/* Casts const away, for an object that was not defined const, but is reached through a const
 * pointer. */
static inline void *kithi_unconst(const void *pointer) {
    return kithi_address_at(pointer, 0);
}

static inline void *kithi_step_back(const void *member, size_t offset) {
    return (char *)kithi_unconst(member) - offset;
}

#endif
