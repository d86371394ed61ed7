/* An array whose items start as all zero, in pages that are made when they are first needed. One
 * that is all zero is empty. An item is a word of 8 bytes, and never moves. */
#ifndef KITHI_BASE_PAGED_H
#define KITHI_BASE_PAGED_H

#include "base/array.h"
#include "base/compiler.h"

#include <stdint.h>

enum { KITHI_PAGED_ITEMS = 256 }; /* in a page */

typedef struct kithi_paged {
    KITHI_ARRAY(uint64_t *) pages;
} kithi_paged;

/* For an item whose page has been made. */
KITHI_HOT void *kithi_paged_at(const kithi_paged *array, size_t index) {
    return &array->pages.items[index / KITHI_PAGED_ITEMS][index % KITHI_PAGED_ITEMS];
}

KITHI_HOT bool kithi_paged_has(const kithi_paged *array, size_t index) {
    const size_t page = index / KITHI_PAGED_ITEMS;
    return page < array->pages.count && array->pages.items[page];
}

/* NULL if the item's page has not been made. */
KITHI_HOT void *kithi_paged_find(const kithi_paged *array, size_t index) {
    return kithi_paged_has(array, index) ? kithi_paged_at(array, index) : NULL;
}

/* Makes the page of an item that has none, and returns the item. NULL if memory runs out. */
void *kithi_paged_add(kithi_heap *heap, kithi_paged *array, size_t index);

/* NULL if memory runs out. */
KITHI_HOT void *kithi_paged_obtain(kithi_heap *heap, kithi_paged *array, size_t index) {
    return kithi_paged_has(array, index) ? kithi_paged_at(array, index)
                                         : kithi_paged_add(heap, array, index);
}

/* Makes every item zero, and keeps the memory. */
void kithi_paged_clear(kithi_paged *array);

void kithi_paged_free(kithi_heap *heap, kithi_paged *array);

#endif
