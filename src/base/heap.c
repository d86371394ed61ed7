#include "base/heap.h"

#include "base/address.h"
#include "base/arithmetic.h"
#include "base/compiler.h"
#include "base/pages.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

static const size_t largest_block = SIZE_MAX / 2;

/* Unmapping takes about a tenth of a millisecond for each MiB. */
enum { LARGEST_FREED_WHOLE = 2 * 1024 * 1024 };

/* It lies at the start of its block, and shrinks from the end. */
typedef struct kithi_remnant {
    struct kithi_remnant *next;
    size_t size, align;
} remnant;

kithi_heap kithi_heap_on(const kith_allocator *allocator) {
    if (allocator->alloc) return (kithi_heap){.allocator = *allocator};
    const kith_allocator pages = kithi_default_allocator();
    return (kithi_heap){
        .allocator = pages, .is_default = true, .shrinks_in_place = pages.resize != NULL};
}

void *kithi_alloc(kithi_heap *heap, size_t size, size_t align) {
    if (size > largest_block) return NULL;
    void *block = heap->allocator.alloc(size, align, heap->allocator.ctx);
    if (block) heap->bytes += size;
    return block;
}

void *kithi_alloc_zeroed(kithi_heap *heap, size_t size) {
    void *block = kithi_alloc(heap, size, KITHI_ALIGN);
    return block ? memset(block, 0, size) : NULL;
}

void kithi_free(kithi_heap *heap, const void *block, size_t size, size_t align) {
    if (!block) return;
    if (KITHI_UNLIKELY(size > LARGEST_FREED_WHOLE) && heap->leaves_remnants) {
        remnant *left = kithi_unconst(block);
        *left = (remnant){heap->remnants, size, align};
        heap->remnants = left;
        return;
    }
    heap->bytes -= size;
    heap->allocator.free(kithi_unconst(block), size, align, heap->allocator.ctx);
}

KITHI_COLD void kithi_free_remnants(kithi_heap *heap, size_t budget) {
    assert(!heap->leaves_remnants);
    while (heap->remnants && budget) {
        const remnant left = *heap->remnants;
        const size_t kept = left.size - kithi_min(left.size, budget);
        remnant *shrunk = kept >= KITHI_MAPPED_FROM ? kithi_resize(heap, heap->remnants, left.size,
                                                                   kept, sizeof left, left.align)
                                                    : NULL;
        if (shrunk) {
            shrunk->size = kept;
            heap->remnants = shrunk;
            return;
        }
        kithi_free(heap, heap->remnants, left.size, left.align);
        heap->remnants = left.next;
        kithi_spend(&budget, left.size);
    }
}

void *kithi_resize(kithi_heap *heap, void *block, size_t old_size, size_t new_size, size_t kept,
                   size_t align) {
    const bool can_resize =
        heap->allocator.resize &&
        (!heap->is_default || kithi_min(old_size, new_size) >= KITHI_MAPPED_FROM);
    if (block && can_resize && new_size <= largest_block) {
        void *resized =
            heap->allocator.resize(block, old_size, new_size, align, heap->allocator.ctx);
        if (resized) heap->bytes = heap->bytes - old_size + new_size;
        return resized;
    }
    void *moved = kithi_alloc(heap, new_size, align);
    if (!moved) return NULL;
    if (block) memcpy(moved, block, kept);
    kithi_free(heap, block, old_size, align);
    return moved;
}

char *kithi_string_copy(kithi_heap *heap, const char *string) {
    const size_t size = strlen(string) + 1;
    char *copy = kithi_alloc(heap, size, KITHI_ALIGN);
    return copy ? memcpy(copy, string, size) : NULL;
}

void kithi_string_free(kithi_heap *heap, const char *string) {
    if (string) kithi_free(heap, string, strlen(string) + 1, KITHI_ALIGN);
}
