/** @file
 * Where a world gets its memory. */
#ifndef KITH_ALLOCATOR_H
#define KITH_ALLOCATOR_H

#include <stddef.h>

/** An engine's allocator. Give both `alloc` and `free`, or leave it all zero for the default.
 * A size is never 0, and an alignment is a power of two up to 4,096. */
typedef struct kith_allocator {
    /** Returns a block, or NULL, which fails the call with KITH_ERR_MEMORY. */
    void *(*alloc)(size_t size, size_t align, void *ctx);
    /** Takes a block back, with the size and alignment that it was asked for. */
    void (*free)(void *ptr, size_t size, size_t align, void *ctx);
    /** Optional. Grows or shrinks a block, keeping its bytes, and may move it. On failure it
     * returns NULL and leaves the block as it was. */
    void *(*resize)(void *ptr, size_t old_size, size_t new_size, size_t align, void *ctx);
    void *ctx; /**< Passed to all three. */
} kith_allocator;

#endif
