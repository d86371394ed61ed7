#include "support/heap.h"

#include "support/expect.h"

#include <kith/type.h>

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#define posix_memalign(out, align, size) !(*(out) = _aligned_malloc(size, align))
#define free _aligned_free
#endif

enum { GARBAGE = 0xA5, HEADER_ROOM = 32 };

/* It lies just before its block, so that a sanitizer still sees an overrun. */
typedef struct Header {
    void *base;
    size_t size, align;
} Header;

Heap heap;

static bool refuses(void) {
    heap.requests++;
    if (heap.refusals_left == 0) return false;
    if (heap.grants_left > 0) {
        heap.grants_left--;
        return false;
    }
    heap.refusals_left--;
    heap.refusals++;
    return true;
}

static void *heap_alloc(size_t size, size_t align, void *ctx) {
    expect(ctx == &heap);
    expect(size > 0);
    expect(align > 0 && align <= KITH_MAX_ALIGN && (align & (align - 1)) == 0);
    if (refuses()) return NULL;

    const size_t base_align = align < HEADER_ROOM ? HEADER_ROOM : 2 * align;
    const size_t offset = align < HEADER_ROOM ? HEADER_ROOM + align : align;
    Header header = {.size = size, .align = align};
    expect_eq(posix_memalign(&header.base, base_align, offset + size), 0);
    char *block = (char *)header.base + offset;
    memcpy(block - sizeof header, &header, sizeof header);
    heap.live_bytes += size;
    if (heap.live_bytes > heap.peak_bytes) heap.peak_bytes = heap.live_bytes;
    return memset(block, GARBAGE, size);
}

static void heap_free(void *block, size_t size, size_t align, void *ctx) {
    expect(ctx == &heap);
    expect(block != NULL);
    Header header;
    memcpy(&header, (char *)block - sizeof header, sizeof header);
    expect_eq(size, header.size);
    expect_eq(align, header.align);
    heap.live_bytes -= size;
    free(header.base);
}

static void *heap_resize(void *block, size_t old_size, size_t new_size, size_t align, void *ctx) {
    expect(block != NULL);
    void *moved = heap_alloc(new_size, align, ctx);
    if (!moved) return NULL;
    memcpy(moved, block, old_size < new_size ? old_size : new_size);
    heap_free(block, old_size, align, ctx);
    return moved;
}

kith_allocator heap_allocator(bool with_resize) {
    return (kith_allocator){heap_alloc, heap_free, with_resize ? heap_resize : NULL, &heap};
}

void heap_fail_after(size_t grants, Outage outage) {
    heap.refusals = 0;
    heap.grants_left = grants;
    heap.refusals_left = outage == FAIL_ONCE ? 1 : SIZE_MAX;
}

bool heap_recover(void) {
    heap.refusals_left = 0;
    return heap.refusals > 0;
}
