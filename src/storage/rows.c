#include "storage/rows.h"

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

kith_entity kithi_rows_move(kithi_rows *to, kithi_rows *from, uint32_t row) {
    const uint32_t last = --from->count;
    const uint32_t new_row = kithi_rows_append(to, 1);
    const kithi_column *const end = from->columns + from->column_count;
    uint32_t next = 1;
    for (const kithi_column *column = from->columns + 1; column != end; column++) {
        const kithi_column *twin = kithi_rows_seek(to, column->id, &next);
        char *hole = kithi_cell(column, row);
        if (twin) {
            kithi_move_values(column->type, kithi_cell(twin, new_row), hole, 1);
        } else {
            kithi_drop_values(column->type, hole, 1);
        }
        if (row != last) kithi_move_values(column->type, hole, kithi_cell(column, last), 1);
    }
    kith_entity *entities = kithi_row_entities(from);
    kithi_row_entities(to)[new_row] = entities[row];
    return entities[row] = entities[last];
}

/* One column's part of kithi_rows_move_each(). `out` is NULL to drop the values. */
static void move_each_value(char *out, const kithi_column *column, uint32_t last,
                            const uint32_t *rows, uint32_t count) {
    const kithi_type *type = column->type;
    const size_t size = column->size;
    char *const values = column->data;
    for (uint32_t i = 0; i < count; i++, last--) {
        char *hole = values + rows[i] * size;
        if (out) {
            kithi_move_values(type, out + i * size, hole, 1);
        } else {
            kithi_drop_values(type, hole, 1);
        }
        if (rows[i] != last) kithi_move_values(type, hole, values + last * size, 1);
    }
}

void kithi_rows_move_each(kithi_rows *to, kithi_rows *from, const uint32_t *rows, uint32_t count) {
    const uint32_t first = kithi_rows_append(to, count);
    uint32_t next = 1;
    for (uint32_t i = 1; i < from->column_count; i++) {
        const kithi_column *twin = kithi_rows_seek(to, from->columns[i].id, &next);
        move_each_value(twin ? kithi_cell(twin, first) : NULL, &from->columns[i], from->count - 1,
                        rows, count);
    }
    from->count -= count;
}

void kithi_rows_move_all(kithi_rows *to, kithi_rows *from, bool swap_blocks) {
    const uint32_t count = from->count;
    const uint32_t first = kithi_rows_append(to, count);
    uint32_t next = 0;
    for (uint32_t i = 0; i < from->column_count; i++) {
        kithi_column *column = &from->columns[i];
        kithi_column *twin = kithi_rows_seek(to, column->id, &next);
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
