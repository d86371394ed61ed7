#include "base/paged.h"

#include <string.h>

static const size_t page_size = KITHI_PAGED_ITEMS * sizeof(uint64_t);

void *kithi_paged_add(kithi_heap *heap, kithi_paged *array, size_t index) {
    const size_t page = index / KITHI_PAGED_ITEMS;
    if (!KITHI_ARRAY_EXTEND(heap, &array->pages, page + 1)) return NULL;
    array->pages.items[page] = kithi_alloc_zeroed(heap, page_size);
    return kithi_paged_find(array, index);
}

void kithi_paged_clear(kithi_paged *array) {
    for (size_t i = 0; i < array->pages.count; i++) {
        if (array->pages.items[i]) memset(array->pages.items[i], 0, page_size);
    }
}

void kithi_paged_free(kithi_heap *heap, kithi_paged *array) {
    for (size_t i = 0; i < array->pages.count; i++)
        kithi_free(heap, array->pages.items[i], page_size, KITHI_ALIGN);
    KITHI_ARRAY_FREE(heap, &array->pages);
}
