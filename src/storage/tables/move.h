/* Entities entering, leaving and moving between tables, with their records kept true.
 *
 * Room has been reserved, so nothing here fails. A move drops the values that the new table has
 * no column for, and leaves its other columns for the caller to fill. */
#ifndef KITHI_STORAGE_TABLES_MOVE_H
#define KITHI_STORAGE_TABLES_MOVE_H

#include "storage/store.h"
#include "storage/tables/table.h"

/* kithi_table_of(), for a living entity that is about to leave its table. Entities tend to leave
 * one table in runs. The processor predicts that, and gets on with the table while the record is
 * still on its way. */
KITHI_HOT kithi_table *kithi_table_to_leave(kithi_store *store, const kithi_record *record) {
    if (KITHI_UNLIKELY(store->last_left->number != kithi_record_table(record)))
        store->last_left = kithi_table_of(store, record);
    return store->last_left;
}

/* For an empty table that is about to gain a row. */
void kithi_note_filling(kithi_store *store, kithi_table *table);

KITHI_HOT void kithi_table_will_gain(kithi_store *store, kithi_table *table) {
    table->gained_at = store->clock;
    if (KITHI_UNLIKELY(table->rows.count == 0)) kithi_note_filling(store, table);
}

KITHI_HOT void kithi_table_has_lost(kithi_store *store, kithi_table *table) {
    if (KITHI_UNLIKELY(table->rows.count == 0))
        kithi_list_append(&store->tables.dirty, &table->event);
    kithi_watch_if_low(&store->watched_tables, &table->rows);
}

void kithi_journal_move(kithi_store *store, const kith_entity *entities, size_t count,
                        const kithi_table *from, const kithi_table *to);

/* Tells the journal of entities that change tables, while `from` still counts their rows. `from` is
 * NULL for a spawn, `to` for a death. */
KITHI_HOT void kithi_note_move(kithi_store *store, const kith_entity *entities, size_t count,
                               const kithi_table *from, const kithi_table *to) {
    if (KITHI_UNLIKELY(store->journal.type_mask) &&
        (store->journal.type_mask & ((from ? from->type_mask : 0) | (to ? to->type_mask : 0))))
        kithi_journal_move(store, entities, count, from, to);
}

/* Counts in rows that the caller fills, and returns the first. */
KITHI_HOT uint32_t kithi_table_append(kithi_store *store, kithi_table *table, uint32_t count) {
    kithi_table_will_gain(store, table);
    return kithi_rows_append(&table->rows, count);
}

/* Gives a row to the last entity, and counts that out. The one before it is likely to be next, and
 * its record is far away. */
KITHI_HOT void kithi_fill_hole(const kithi_store *store, kithi_rows *rows, uint32_t row) {
    kith_entity *entities = kithi_row_entities(rows);
    const uint32_t last = --rows->count;
    KITHI_PREFETCH(kithi_record_of(&store->entities, entities[last - (last > 0)]));
    kithi_record_of(&store->entities, entities[row] = entities[last])->row = row;
}

/* Drops an entity's row. Its record is the caller's to change. */
KITHI_HOT void kithi_table_remove(kithi_store *store, kithi_table *table, uint32_t row) {
    kithi_note_move(store, kithi_row_entities(&table->rows) + row, 1, table, NULL);
    kithi_fill_hole(store, &table->rows, row);
    kithi_table_has_lost(store, table);
    const kithi_column *const end = table->columns + table->rows.column_count;
    for (const kithi_column *column = table->columns + 1; column != end; column++)
        kithi_vacate(column, false, NULL, row, table->rows.count);
}

/* Drops the rows of entities in turn, but a column at a time, and retires their handles. It stops
 * at one that is not in the table, and returns how many it ended. */
size_t kithi_end_entities(kithi_store *store, kithi_table *table, const kith_entity *entities,
                          size_t count);

/* Drops every row. The records are the caller's to change. */
void kithi_table_clear(kithi_store *store, kithi_table *table);

/* Along an edge: `odd` is the column that only one of the tables has. The values come last. They
 * are far away, and with little work behind them the processor can go on to the next call. */
KITHI_HOT void kithi_move_entity(kithi_store *store, kithi_record *record, kith_entity entity,
                                 kithi_table *from, kithi_table *to, const kithi_column *odd) {
    const uint32_t row = record->row;
    const uint32_t new_row = kithi_table_append(store, to, 1);
    kithi_row_entities(&to->rows)[new_row] = entity;
    kithi_note_move(store, kithi_row_entities(&to->rows) + new_row, 1, from, to);
    kithi_fill_hole(store, &from->rows, row);
    kithi_record_place(record, to->number, new_row);
    kithi_table_has_lost(store, from);
    kithi_rows_move_values(&to->rows, &from->rows, row, odd);
}

/* Between any tables, in turn, but a column at a time. It stops at an entity that is
 * not in `from` by then, and returns how many it moved. */
uint32_t kithi_move_entities(kithi_store *store, const kith_entity *entities, uint32_t count,
                             kithi_table *from, kithi_table *to);

/* Moves every entity, in order. See kithi_rows_move_all(). */
void kithi_move_table(kithi_store *store, kithi_table *from, kithi_table *to, bool swap_blocks);

#endif
