#include "storage/tables/move.h"

#include "base/arithmetic.h"
#include "storage/tables/table_lists.h"

enum { ROWS_AT_ONCE = 256 };

KITHI_NOINLINE void kithi_note_filling(kithi_store *store, kithi_table *table) {
    if (table->has_pairs) kithi_list_first_under_pairs(store, table);
    table->filled_at = ++store->tables.fill_clock;
    kithi_list_append(&store->tables.dirty, &table->event);
}

/* The journal's bits for the ids that `table` has and `other` lacks, and for its types with
 * shadows. Both may be NULL. */
static uint32_t own_journal_bits(const kithi_table *table, const kithi_table *other) {
    uint32_t bits = 0;
    for (uint32_t i = 1; table && i < table->width; i++) {
        const kithi_column *column = &table->columns[i];
        const uint32_t bit = kithi_journal_bit(column->type);
        if (bit && (column->type->shadows || !(other && kithi_table_column(other, column->id))))
            bits |= bit;
    }
    return bits;
}

void kithi_journal_move(kithi_store *store, const kith_entity *entities, size_t count,
                        const kithi_table *from, const kithi_table *to) {
    kithi_journal_record(&store->journal, entities, count,
                         own_journal_bits(from, to) | own_journal_bits(to, from));
    const uint32_t shadowed = from && count < from->rows.count ? own_journal_bits(from, from) : 0;
    if (shadowed) /* the last rows fill the holes */
        kithi_journal_record(&store->journal,
                             kithi_row_entities(&from->rows) + from->rows.count - count, count,
                             shadowed);
}

void kithi_table_clear(kithi_store *store, kithi_table *table) {
    if (table->rows.count == 0) return;
    kithi_note_move(store, kithi_row_entities(&table->rows), table->rows.count, table, NULL);
    kithi_rows_clear(&table->rows);
    kithi_table_has_lost(store, table);
}

/* Moves the entities and their records, and notes the row that each one left. */
static uint32_t move_records(const kithi_store *store, const kith_entity *entities, uint32_t count,
                             const kithi_table *from, const kithi_table *to, uint32_t *rows) {
    kithi_record *const records = store->entities.records.items;
    kith_entity *const staying = kithi_row_entities(&from->rows);
    kith_entity *const arriving = kithi_row_entities(&to->rows) + to->rows.count;
    const uint32_t from_number = from->number;
    const uint32_t to_number = to->number;
    const uint32_t first = to->rows.count;
    uint32_t last = from->rows.count;
    for (uint32_t i = 0; i < count; i++) {
        kithi_record *record = &records[kith_entity_slot(entities[i])];
        if (kithi_record_table(record) != from_number) return i;
        const uint32_t row = record->row;
        const kith_entity filler = staying[--last];
        rows[i] = row;
        arriving[i] = entities[i];
        staying[row] = filler;
        records[kith_entity_slot(filler)].row = row;
        kithi_record_place(record, to_number, first + i);
    }
    return count;
}

uint32_t kithi_move_entities(kithi_store *store, const kith_entity *entities, uint32_t count,
                             kithi_table *from, kithi_table *to) {
    kithi_table_will_gain(store, to);
    uint32_t moved = 0;
    for (uint32_t now = ROWS_AT_ONCE; now == ROWS_AT_ONCE && moved < count; moved += now) {
        uint32_t rows[ROWS_AT_ONCE];
        now = move_records(store, entities + moved,
                           (uint32_t)kithi_min(count - moved, ROWS_AT_ONCE), from, to, rows);
        kithi_note_move(store, kithi_row_entities(&to->rows) + to->rows.count, now, from, to);
        kithi_rows_move_each(&to->rows, &from->rows, rows, now);
    }
    kithi_table_has_lost(store, from);
    return moved;
}

size_t kithi_end_entities(kithi_store *store, kithi_table *table, const kith_entity *entities,
                          size_t count) {
    kithi_entity_index index = store->entities; /* a copy, which can stay in registers */
    kith_entity *const staying = kithi_row_entities(&table->rows);
    const uint32_t number = table->number;
    const size_t most = kithi_min(count, ROWS_AT_ONCE);
    uint32_t rows[ROWS_AT_ONCE];
    uint32_t last = table->rows.count;
    uint32_t ended = 0;
    for (; ended < most; ended++) {
        const kith_entity entity = entities[ended];
        const kithi_record *record = kithi_record_of(&index, entity);
        if (kithi_record_table(record) != number) break;
        const uint32_t row = rows[ended] = record->row;
        kithi_record_of(&index, staying[row] = staying[--last])->row = row;
        kithi_retire_handle(&index, entity);
    }
    store->entities = index;
    kithi_note_move(store, entities, ended, table, NULL);
    kithi_rows_drop_each(&table->rows, rows, ended);
    kithi_table_has_lost(store, table);
    return ended;
}

void kithi_move_table(kithi_store *store, kithi_table *from, kithi_table *to, bool swap_blocks) {
    kithi_record *const records = store->entities.records.items;
    const kith_entity *entities = kithi_row_entities(&from->rows);
    const uint32_t number = to->number;
    const uint32_t first = to->rows.count;
    const uint32_t count = from->rows.count;
    for (uint32_t i = 0; i < count; i++)
        kithi_record_place(&records[kith_entity_slot(entities[i])], number, first + i);

    kithi_note_move(store, entities, count, from, to);
    kithi_table_will_gain(store, to);
    kithi_rows_move_all(&to->rows, &from->rows, swap_blocks);
    kithi_table_has_lost(store, from);
    /* The blocks that it took over may be far too large. */
    if (swap_blocks) kithi_keep_watching(&store->watched_tables, &to->rows);
}
