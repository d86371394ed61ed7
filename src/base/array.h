/* Growable arrays of plain items. One that is all zero is empty. */
#ifndef KITHI_BASE_ARRAY_H
#define KITHI_BASE_ARRAY_H

#include "base/heap.h"

typedef struct kithi_extent {
    size_t count, capacity;
} kithi_extent;

/* `extent` is the same two numbers, for the functions behind the macros. */
#define KITHI_ARRAY(T) \
    struct { \
        T *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        union { \
            kithi_extent extent; \
            struct { \
                size_t count, capacity; \
            }; \
        }; \
    }

#define KITHI_ARRAY_PARTS(array) &(array)->items, &(array)->extent, sizeof *(array)->items

/* Makes room for `needed` items in all. False if memory runs out. */
#define KITHI_ARRAY_RESERVE(heap, array, needed) \
    ((needed) <= (array)->capacity || kithi_array_grow(heap, KITHI_ARRAY_PARTS(array), needed))

/* Appends zeroed items until there are `needed`. False if memory runs out. */
#define KITHI_ARRAY_EXTEND(heap, array, needed) \
    ((needed) <= (array)->count || kithi_array_extend(heap, KITHI_ARRAY_PARTS(array), needed))

/* `capacity` is at least the count. False if memory runs out. */
#define KITHI_ARRAY_RESIZE(heap, array, capacity) \
    kithi_array_resize(heap, KITHI_ARRAY_PARTS(array), capacity)

#define KITHI_ARRAY_FREE(heap, array) kithi_array_free(heap, KITHI_ARRAY_PARTS(array))

/* `items` is the address of the array's pointer. */
bool kithi_array_resize(kithi_heap *heap, void *items, kithi_extent *extent, size_t item_size,
                        size_t capacity);
bool kithi_array_grow(kithi_heap *heap, void *items, kithi_extent *extent, size_t item_size,
                      size_t needed);
bool kithi_array_extend(kithi_heap *heap, void *items, kithi_extent *extent, size_t item_size,
                        size_t needed);
void kithi_array_free(kithi_heap *heap, void *items, kithi_extent *extent, size_t item_size);

#endif
