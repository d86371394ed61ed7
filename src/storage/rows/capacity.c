#include "storage/rows/capacity.h"

#include "base/arithmetic.h"
#include "base/pages.h"
#include "base/pieces.h"

enum { LARGEST_PACKED = 8 * 1024 };

typedef struct block_shape {
    size_t size, align;
} block_shape;

static block_shape packed_shape(const kithi_rows *rows, size_t capacity) {
    block_shape shape = {.align = KITHI_ALIGN};
    for (uint32_t i = 0; i < rows->column_count; i++) {
        const kith_type_desc *desc = &rows->columns[i].type->desc;
        shape.size = kithi_align_up(shape.size, desc->align) + capacity * desc->size;
        shape.align = kithi_max(shape.align, desc->align);
    }
    return shape;
}

static block_shape own_shape(const kithi_column *column, size_t capacity) {
    return (block_shape){kithi_bytes_for(capacity, column->size),
                         kithi_max(column->type->desc.align, KITHI_CACHE_LINE)};
}

static inline void free_own_block(kithi_heap *heap, kithi_column *column) {
    if (!column->own_capacity) return;
    const block_shape shape = own_shape(column, column->own_capacity);
    kithi_free(heap, column->data, shape.size, shape.align);
    column->own_capacity = 0;
}

/* The shared block, or NULL. It is noted before the columns leave it, and freed after. */
static char *packed_block(const kithi_rows *rows) {
    return kithi_rows_are_packed(rows) ? rows->columns[0].data : NULL;
}

static void free_packed_block(kithi_heap *heap, const kithi_rows *rows, const char *block) {
    if (!block) return;
    const block_shape shape = packed_shape(rows, rows->capacity);
    kithi_free_piece(heap, block, shape.size, shape.align);
}

/* The old address is a number, because its block may be gone. */
static void follow(kithi_pins pins, uintptr_t old_data, size_t size, const char *new_data) {
    for (size_t i = 0; i < pins.count; i++) {
        const size_t offset = (uintptr_t)pins.values[i].data - old_data;
        if (offset < size) pins.values[i].data = new_data + offset;
    }
}

KITHI_HOT void relocate(kithi_heap *heap, kithi_column *column, uint32_t count, char *data,
                        kithi_pins pins) {
    if (count) {
        kithi_move_values(column->type, data, column->data, count);
        follow(pins, (uintptr_t)column->data, (size_t)count * column->size, data);
    }
    free_own_block(heap, column);
    column->data = data;
}

static bool pack(kithi_heap *heap, kithi_rows *rows, uint32_t capacity, kithi_pins pins) {
    const block_shape shape = packed_shape(rows, capacity);
    char *block = kithi_alloc_piece(heap, shape.size, shape.align);
    if (!block) return false;
    const char *old_block = packed_block(rows);
    size_t offset = 0;
    for (uint32_t i = 0; i < rows->column_count; i++) {
        kithi_column *column = &rows->columns[i];
        offset = kithi_align_up(offset, column->type->desc.align);
        relocate(heap, column, rows->count, block + offset, pins);
        offset += (size_t)capacity * column->size;
    }
    free_packed_block(heap, rows, old_block);
    rows->capacity = capacity;
    return true;
}

static bool give_own_block(kithi_heap *heap, kithi_column *column, uint32_t count,
                           uint32_t capacity, kithi_pins pins) {
    const block_shape shape = own_shape(column, capacity);
    const bool must_move_by_hook = count && column->type->desc.hooks.move;
    if (column->own_capacity && !must_move_by_hook) {
        const uintptr_t old_data = (uintptr_t)column->data;
        const size_t used = (size_t)count * column->size;
        char *data = kithi_resize(heap, column->data, own_shape(column, column->own_capacity).size,
                                  shape.size, used, shape.align);
        if (!data) return false;
        follow(pins, old_data, used, data);
        column->data = data;
    } else {
        char *data = kithi_alloc(heap, shape.size, shape.align);
        if (!data) return false;
        relocate(heap, column, count, data, pins);
    }
    column->own_capacity = capacity;
    return true;
}

/* Gives each column a block of its own, with room for `least` to `most` rows. */
static bool spread(kithi_heap *heap, kithi_rows *rows, uint32_t least, uint32_t most,
                   kithi_pins pins) {
    const char *old_block = packed_block(rows);
    /* The entities go last: until they do, they keep track of the shared block. */
    for (uint32_t i = rows->column_count; i-- > 0;) {
        kithi_column *column = &rows->columns[i];
        if (column->own_capacity >= least && column->own_capacity <= most) continue;
        const uint32_t capacity = column->own_capacity < least ? least : most;
        if (give_own_block(heap, column, rows->count, capacity, pins)) continue;
        if (!old_block) kithi_rows_recount_capacity(rows);
        return false;
    }
    free_packed_block(heap, rows, old_block);
    kithi_rows_recount_capacity(rows);
    return true;
}

static bool fits_one_block(const kithi_rows *rows, uint32_t capacity) {
    return kithi_bytes_for(capacity, kithi_row_size(rows)) <= LARGEST_PACKED;
}

void kithi_rows_prefault(const kithi_heap *heap, const kithi_rows *rows, size_t count) {
    count = kithi_min(count, rows->capacity - rows->count);
    for (uint32_t i = 0; i < rows->column_count && heap->is_default; i++)
        kithi_prefault(kithi_cell(&rows->columns[i], rows->count), count * rows->columns[i].size);
}

bool kithi_rows_grow(kithi_heap *heap, kithi_rows *rows, uint32_t extra, kithi_pins pins) {
    const uint32_t most_rows = UINT32_MAX / 2;
    if (extra > most_rows - rows->count) return false;
    const uint32_t capacity =
        (uint32_t)kithi_max(rows->count + extra, kithi_min((size_t)rows->capacity * 2, most_rows));
    if (fits_one_block(rows, capacity)) return pack(heap, rows, capacity, pins);
    if (!spread(heap, rows, capacity, UINT32_MAX, pins)) return false;
    kithi_rows_prefault(heap, rows, extra);
    return true;
}

bool kithi_rows_prepare_swap(kithi_heap *heap, kithi_rows *to, const kithi_rows *from) {
    if (kithi_rows_are_packed(to)) kithi_rows_release(heap, to);
    kithi_seeker twins = kithi_seek_in(from);
    bool has_room = true;
    for (uint32_t i = 0; i < to->column_count && has_room; i++) {
        kithi_column *column = &to->columns[i];
        if (kithi_seek(&twins, column->id) || column->own_capacity >= from->count) continue;
        has_room = give_own_block(heap, column, 0, from->capacity, KITHI_NO_PINS);
    }
    kithi_rows_recount_capacity(to);
    return has_room;
}

uint32_t kithi_rows_largest_capacity(const kithi_rows *rows) {
    uint32_t largest = rows->capacity;
    for (uint32_t i = 0; i < rows->column_count; i++) {
        if (rows->columns[i].own_capacity > largest) largest = rows->columns[i].own_capacity;
    }
    return largest;
}

size_t kithi_row_size(const kithi_rows *rows) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < rows->column_count; i++) size += rows->columns[i].size;
    return size < SIZE_MAX ? (size_t)size : SIZE_MAX;
}

size_t kithi_rows_bytes(const kithi_rows *rows) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < rows->column_count; i++) {
        const kithi_column *column = &rows->columns[i];
        bytes +=
            (size_t)(column->own_capacity ? column->own_capacity : rows->capacity) * column->size;
    }
    return bytes;
}

bool kithi_rows_shrink(kithi_heap *heap, kithi_rows *rows, uint32_t capacity) {
    if (capacity >= kithi_rows_largest_capacity(rows)) return true;
    if (capacity == 0) {
        kithi_rows_release(heap, rows);
        return true;
    }
    if (fits_one_block(rows, capacity)) return pack(heap, rows, capacity, KITHI_NO_PINS);
    return spread(heap, rows, rows->capacity < capacity ? rows->capacity : capacity, capacity,
                  KITHI_NO_PINS);
}

void kithi_rows_release(kithi_heap *heap, kithi_rows *rows) {
    free_packed_block(heap, rows, packed_block(rows));
    for (uint32_t i = 0; i < rows->column_count; i++) {
        free_own_block(heap, &rows->columns[i]);
        rows->columns[i].data = NULL;
    }
    rows->capacity = 0;
}
