/* Rows: columns that grow, lose a row and move together. Tables and sparse sets are made of them.
 *
 * Columns are sorted by id, and the first, with id 0, holds the entities. A removal moves the
 * last row into the hole. Everything here works in room that was reserved before, through
 * capacity.h, so nothing here can fail. */
#ifndef KITHI_STORAGE_ROWS_ROWS_H
#define KITHI_STORAGE_ROWS_ROWS_H

#include "base/list.h"
#include "storage/types/value.h"

#include <stdint.h>

/* One of the collector's lists of what may have more memory than it needs. */
typedef struct kithi_watchlist {
    kithi_link watched; /* oldest first */
    uint32_t now;       /* counts the collector's slices, and may wrap */
} kithi_watchlist;

typedef struct kithi_column {
    kith_id id;
    char *data;
    const kithi_type *type;
    uint32_t size;         /* of one value */
    uint32_t own_capacity; /* of a block of its own; 0 if it has none, or shares one */
} kithi_column;

typedef struct kithi_rows {
    kithi_column *columns;
    uint32_t column_count;
    uint32_t count;
    uint32_t capacity; /* every column has room for this many */

    /* For the collector, which watches rows that may hold more memory than they need. */
    uint32_t peak; /* the highest count since `watched_at` */
    uint32_t watched_at;
    uint32_t incoming; /* zero, except while a bulk call adds up the room that it needs */
    kithi_link watch;
} kithi_rows;

kithi_column kithi_entity_column(void);

static inline kithi_column kithi_column_for(kith_id id, const kithi_type *type) {
    return (kithi_column){.id = id, .type = type, .size = (uint32_t)type->desc.size};
}

/* The value in a row. The column is not a tag's. */
static inline char *kithi_cell(const kithi_column *column, size_t row) {
    return column->data + row * column->size;
}

/* A tag's column has no data and no size, so this is NULL for it. */
static inline void *kithi_cell_or_null(const kithi_column *column, size_t row) {
    return kithi_address_at(column->data, row * column->size);
}

static inline kith_entity *kithi_row_entities(const kithi_rows *rows) {
    return (kith_entity *)(void *)rows->columns[0].data;
}

KITHI_HOT void kithi_prefetch_row(const kithi_rows *rows, uint32_t row) {
    for (uint32_t i = 0; i < rows->column_count; i++)
        KITHI_PREFETCH(kithi_cell(&rows->columns[i], row));
}

/* Starts to watch the rows, or starts again. */
void kithi_watch(kithi_watchlist *list, kithi_rows *rows);

static inline void kithi_keep_watching(kithi_watchlist *list, kithi_rows *rows) {
    if (!kithi_is_linked(&rows->watch)) kithi_watch(list, rows);
}

/* Whether rows with this count would be mostly empty, and the collector would not know. */
KITHI_HOT bool kithi_rows_need_watching(const kithi_rows *rows, uint32_t count) {
    return count <= rows->capacity / 4 && !kithi_is_linked(&rows->watch);
}

/* For rows whose count has fallen. */
KITHI_HOT void kithi_watch_if_low(kithi_watchlist *list, kithi_rows *rows) {
    if (kithi_rows_need_watching(rows, rows->count)) kithi_watch(list, rows);
}

/* Counts in rows that the caller fills, and returns the first. */
KITHI_HOT uint32_t kithi_rows_append(kithi_rows *rows, uint32_t count) {
    const uint32_t first = rows->count;
    rows->count = first + count;
    if (rows->peak < rows->count) rows->peak = rows->count;
    return first;
}

/* Takes the value out of `hole`, to `out` or, if that is NULL, to its end. Then `last` fills the
 * hole, unless it is the hole. */
void kithi_vacate_any(const kithi_type *type, char *out, char *hole, char *last);

/* Most components are one or two words, and the loops over columns keep only those inline. `keeps`
 * is whether there is an `out`, for the compiler to see. */
KITHI_HOT void kithi_vacate(const kithi_column *column, bool keeps, char *out, size_t row,
                            size_t last) {
    const size_t size = column->size;
    char *const hole = column->data + row * size;
    char *const filler = column->data + last * size;
    if (KITHI_UNLIKELY(size < 8 || size > 16 || column->type->has_hooks)) {
        kithi_vacate_any(column->type, out, hole, filler);
        return;
    }
    if (keeps) kithi_copy_ends(out, hole, size, 8);
    kithi_copy_ends(hole, filler, size, 8);
}

/* Drops every row. */
void kithi_rows_clear(kithi_rows *rows);

/* The moves below append to `to`. They drop the values that it has no column for, and leave its
 * other columns for the caller to fill. */

/* Moves the values of one row, where only one of the two has the column `odd`, which may be a
 * tag's. The caller has moved the entity, and changed the counts. */
KITHI_HOT void kithi_rows_move_values(const kithi_rows *to, const kithi_rows *from, uint32_t row,
                                      const kithi_column *odd) {
    const size_t last = from->count;
    const size_t new_row = to->count - 1;
    const kithi_column *twin = to->columns + 1;
    const kithi_column *const end = from->columns + from->column_count;
    for (const kithi_column *column = from->columns + 1; column != end; column++) {
        if (twin == odd) twin++;
        if (column == odd) {
            kithi_vacate(column, false, NULL, row, last);
        } else {
            kithi_vacate(column, true, twin++->data + new_row * column->size, row, last);
        }
    }
}

/* Moves rows in turn: `rows[i]` is a row number as it stands after the moves before it. The
 * caller has moved the entities already. */
void kithi_rows_move_each(kithi_rows *to, kithi_rows *from, const uint32_t *rows, uint32_t count);

/* Drops rows in turn, which are numbered likewise. */
void kithi_rows_drop_each(kithi_rows *from, const uint32_t *rows, uint32_t count);

/* Moves every row, in order. With `swap_blocks` (see kithi_rows_prepare_swap) nothing is copied. */
void kithi_rows_move_all(kithi_rows *to, kithi_rows *from, bool swap_blocks);

/* Finds the columns of some rows by id, when they are asked for in ascending order. */
typedef struct kithi_seeker {
    kithi_column *next, *end;
} kithi_seeker;

static inline kithi_seeker kithi_seek_in(const kithi_rows *rows) {
    return (kithi_seeker){rows->columns, rows->columns + rows->column_count};
}

/* The column of an id; NULL if there is none. */
KITHI_HOT kithi_column *kithi_seek(kithi_seeker *seeker, kith_id id) {
    for (; seeker->next != seeker->end; seeker->next++) {
        if (seeker->next->id == id) return seeker->next++;
        if (seeker->next->id > id) break;
    }
    return NULL;
}

/* Sets `capacity` to the least that a column has of its own. */
void kithi_rows_recount_capacity(kithi_rows *rows);

#endif
