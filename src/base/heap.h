/* A world's allocator, with a count of the bytes that are in use. */
#ifndef KITHI_BASE_HEAP_H
#define KITHI_BASE_HEAP_H

#include <kith/allocator.h>

#include <stdbool.h>
#include <stdint.h>

/* The alignment of all the library's own structs. */
enum { KITHI_ALIGN = 8 };

typedef struct kithi_heap {
    kith_allocator allocator;
    size_t bytes;
    struct kithi_slabs *slabs; /* see pieces.h */
    size_t loose_pieces;
    struct kithi_remnant *remnants; /* what is left of large blocks that have been freed */
    bool leaves_remnants;           /* rather than pause to give such a block back whole */
    bool is_default;
    bool shrinks_in_place; /* so a large block can be given back a piece at a time */
} kithi_heap;

/* An allocator that is all zero means the default. */
kithi_heap kithi_heap_on(const kith_allocator *allocator);

/* NULL if there is no memory, or if `size` is more than half the address space. */
void *kithi_alloc(kithi_heap *heap, size_t size, size_t align);

/* A block that is zeroed, and aligned to KITHI_ALIGN. */
void *kithi_alloc_zeroed(kithi_heap *heap, size_t size);

/* Ignores NULL. */
void kithi_free(kithi_heap *heap, const void *block, size_t size, size_t align);

/* Gives back about `budget` bytes of the remnants, which count as in use until then. */
void kithi_free_remnants(kithi_heap *heap, size_t budget);

/* Keeps at least the first `kept` bytes of `block`, which may be NULL. On failure it returns NULL
 * and leaves the block alone. */
void *kithi_resize(kithi_heap *heap, void *block, size_t old_size, size_t new_size, size_t kept,
                   size_t align);

char *kithi_string_copy(kithi_heap *heap, const char *string);
void kithi_string_free(kithi_heap *heap, const char *string);

#endif
