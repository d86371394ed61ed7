#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* mremap, posix_memalign */
#endif

#include "base/pages.h"

#include "base/address.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32

#include <malloc.h>

static void *heap_alloc(size_t size, size_t align, void *ctx) {
    (void)ctx;
    return _aligned_malloc(size, align);
}

static void heap_free(void *block, size_t size, size_t align, void *ctx) {
    (void)size, (void)align, (void)ctx;
    _aligned_free(block);
}

#else

static void *heap_alloc(size_t size, size_t align, void *ctx) {
    (void)ctx;
    if (align <= _Alignof(max_align_t) && align <= size) return malloc(size);
    void *block = NULL;
    return posix_memalign(&block, align, size) == 0 ? block : NULL;
}

static void heap_free(void *block, size_t size, size_t align, void *ctx) {
    (void)size, (void)align, (void)ctx;
    free(block);
}

#endif

#ifdef __linux__

#include <sys/mman.h>

/* LeakSanitizer looks for pointers in mapped pages only if it is told of them. These are NULL
 * unless the program has it, which it may even if kith was built without. */
__attribute__((weak)) void __lsan_register_root_region(const void *block, size_t size);
__attribute__((weak)) void __lsan_unregister_root_region(const void *block, size_t size);

static void *show_to_leak_checker(void *block, size_t size) {
    if (__lsan_register_root_region) __lsan_register_root_region(block, size);
    return block;
}

static void hide_from_leak_checker(const void *block, size_t size) {
    if (__lsan_unregister_root_region) __lsan_unregister_root_region(block, size);
}

static void *pages_alloc(size_t size, size_t align, void *ctx) {
    if (size < KITHI_MAPPED_FROM) return heap_alloc(size, align, ctx);
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return block == MAP_FAILED ? NULL : show_to_leak_checker(block, size);
}

static void pages_free(void *block, size_t size, size_t align, void *ctx) {
    if (size < KITHI_MAPPED_FROM) {
        heap_free(block, size, align, ctx);
    } else {
        hide_from_leak_checker(block, size);
        munmap(block, size);
    }
}

static void *pages_resize(void *block, size_t old_size, size_t new_size, size_t align, void *ctx) {
    (void)align, (void)ctx;
    void *remapped = mremap(block, old_size, new_size, MREMAP_MAYMOVE);
    if (remapped == MAP_FAILED) return NULL;
    hide_from_leak_checker(block, old_size);
    return show_to_leak_checker(remapped, new_size);
}

kith_allocator kithi_default_allocator(void) {
    return (kith_allocator){.alloc = pages_alloc, .free = pages_free, .resize = pages_resize};
}

void kithi_prefault(const void *bytes, size_t size) {
    enum {
        PAGE = 4096,
        FEWEST_PAGES = 4,
        POPULATE_WRITE = 23 /* from Linux 5.14; headers may lack it */
    };
    const size_t skipped = (0 - (uintptr_t)bytes) % PAGE;
    if (size >= (size_t)FEWEST_PAGES * PAGE + skipped)
        madvise((char *)kithi_unconst(bytes) + skipped, (size - skipped) / PAGE * PAGE,
                POPULATE_WRITE);
}

#else

kith_allocator kithi_default_allocator(void) {
    return (kith_allocator){.alloc = heap_alloc, .free = heap_free};
}

void kithi_prefault(const void *bytes, size_t size) {
    (void)bytes, (void)size;
}

#endif
