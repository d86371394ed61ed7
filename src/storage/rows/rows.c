#include "storage/rows/rows.h"

kithi_column kithi_entity_column(void) {
    static const kithi_type entity = {
        .desc = {.size = sizeof(kith_entity), .align = sizeof(kith_entity)}};
    return kithi_column_for(KITH_NULL, &entity);
}

void kithi_watch(kithi_watchlist *list, kithi_rows *rows) {
    rows->peak = rows->count;
    rows->watched_at = list->now;
    kithi_list_append(&list->watched, &rows->watch);
}

void kithi_rows_recount_capacity(kithi_rows *rows) {
    rows->capacity = UINT32_MAX;
    for (uint32_t i = 0; i < rows->column_count; i++) {
        if (rows->columns[i].own_capacity < rows->capacity)
            rows->capacity = rows->columns[i].own_capacity;
    }
}

void kithi_rows_clear(kithi_rows *rows) {
    for (uint32_t i = 1; i < rows->column_count && rows->count; i++) {
        kithi_drop_values(rows->columns[i].type, rows->columns[i].data, rows->count);
    }
    rows->count = 0;
}

KITHI_HOT void vacate_bytes(size_t size, char *out, char *hole, const char *last) {
    if (out) kithi_copy_bytes(out, hole, size);
    kithi_copy_bytes(hole, last, size);
}

void kithi_vacate_any(const kithi_type *type, char *out, char *hole, char *last) {
    if (!type->has_hooks) {
        vacate_bytes(type->desc.size, out, hole, last);
        return;
    }
    if (out) {
        kithi_move_values(type, out, hole, 1);
    } else {
        kithi_drop_values(type, hole, 1);
    }
    if (hole != last) kithi_move_values(type, hole, last, 1);
}

/* The rows that leave one column, in turn. */
typedef struct exodus {
    const uint32_t *rows;
    uint32_t count;
    uint32_t last; /* of the column, at the start */
} exodus;

KITHI_HOT void vacate_each_of_size(size_t size, char *out, char *values, exodus leaving) {
    for (size_t i = 0; i < leaving.count; i++) {
        vacate_bytes(size, out ? out + i * size : NULL, values + leaving.rows[i] * size,
                     values + (leaving.last - i) * size);
    }
}

/* With the size a constant, the loop for each of the commonest is a few instructions. */
static void vacate_each(const kithi_column *column, char *out, exodus leaving) {
    switch (column->type->has_hooks ? 0 : column->size) {
    case 4: vacate_each_of_size(4, out, column->data, leaving); return;
    case 8: vacate_each_of_size(8, out, column->data, leaving); return;
    case 12: vacate_each_of_size(12, out, column->data, leaving); return;
    case 16: vacate_each_of_size(16, out, column->data, leaving); return;
    default: break;
    }
    for (uint32_t i = 0; i < leaving.count; i++)
        kithi_vacate(column, out != NULL, out ? out + (size_t)i * column->size : NULL,
                     leaving.rows[i], leaving.last - i);
}

void kithi_rows_move_each(kithi_rows *to, kithi_rows *from, const uint32_t *rows, uint32_t count) {
    const uint32_t first = kithi_rows_append(to, count);
    kithi_seeker twins = kithi_seek_in(to);
    for (uint32_t i = 1; i < from->column_count; i++) {
        const kithi_column *twin = kithi_seek(&twins, from->columns[i].id);
        vacate_each(&from->columns[i], twin ? kithi_cell(twin, first) : NULL,
                    (exodus){rows, count, from->count - 1});
    }
    from->count -= count;
}

void kithi_rows_drop_each(kithi_rows *from, const uint32_t *rows, uint32_t count) {
    for (uint32_t i = 1; i < from->column_count; i++)
        vacate_each(&from->columns[i], NULL, (exodus){rows, count, from->count - 1});
    from->count -= count;
}

void kithi_rows_move_all(kithi_rows *to, kithi_rows *from, bool swap_blocks) {
    const uint32_t count = from->count;
    const uint32_t first = kithi_rows_append(to, count);
    kithi_seeker twins = kithi_seek_in(to);
    for (uint32_t i = 0; i < from->column_count; i++) {
        kithi_column *column = &from->columns[i];
        kithi_column *twin = kithi_seek(&twins, column->id);
        if (!twin) {
            kithi_drop_values(column->type, column->data, count);
        } else if (swap_blocks) {
            const kithi_column empty = *twin;
            *twin = *column;
            *column = empty;
        } else {
            kithi_move_values(column->type, kithi_cell(twin, first), column->data, count);
        }
    }
    from->count = 0;
    if (!swap_blocks) return;
    kithi_rows_recount_capacity(to);
    kithi_rows_recount_capacity(from);
}
