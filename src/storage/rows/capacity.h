/* The memory behind rows.
 *
 * Small rows are packed: all their columns share one block. Large ones give each column a block
 * of its own, which can grow in place and change hands. A growth that fails may leave some
 * columns grown; the rows are whole, with their old capacity. */
#ifndef KITHI_STORAGE_ROWS_CAPACITY_H
#define KITHI_STORAGE_ROWS_CAPACITY_H

#include "base/heap.h"
#include "storage/rows/rows.h"

/* A caller's values, which may lie in the rows that grow. They are made to follow. */
typedef struct kithi_pins {
    kithi_value *values;
    size_t count;
} kithi_pins;

#define KITHI_NO_PINS ((kithi_pins){0})

bool kithi_rows_grow(kithi_heap *heap, kithi_rows *rows, uint32_t extra, kithi_pins pins);

/* Whether there is room for one more row. */
KITHI_HOT bool kithi_rows_have_room(const kithi_rows *rows) {
    return rows->count < rows->capacity;
}

/* Makes room for `extra` more rows. False if memory runs out. */
KITHI_HOT bool kithi_rows_reserve(kithi_heap *heap, kithi_rows *rows, uint32_t extra,
                                  kithi_pins pins) {
    return !KITHI_UNLIKELY(extra > rows->capacity - rows->count) ||
           kithi_rows_grow(heap, rows, extra, pins);
}

/* Readies the memory of the next `count` rows, or as many as there is room for: see
 * kithi_prefault(). */
void kithi_rows_prefault(const kithi_heap *heap, const kithi_rows *rows, size_t count);

/* Whether the entity column, and so the shared block, is still there. */
static inline bool kithi_rows_are_packed(const kithi_rows *rows) {
    return rows->capacity && !rows->columns[0].own_capacity;
}

/* Readies empty rows to take over the blocks of `from`, which are not packed: only the columns
 * that `from` lacks need room. False if memory runs out. */
bool kithi_rows_prepare_swap(kithi_heap *heap, kithi_rows *to, const kithi_rows *from);

/* The capacity of the roomiest column. */
uint32_t kithi_rows_largest_capacity(const kithi_rows *rows);

/* The bytes of one row. */
size_t kithi_row_size(const kithi_rows *rows);

/* The bytes that all the columns have room for. */
size_t kithi_rows_bytes(const kithi_rows *rows);

/* Leaves no column more room than `capacity`, which is at least the count. False if memory runs
 * out. */
bool kithi_rows_shrink(kithi_heap *heap, kithi_rows *rows, uint32_t capacity);

/* Frees the memory of rows that are empty. */
void kithi_rows_release(kithi_heap *heap, kithi_rows *rows);

#endif
