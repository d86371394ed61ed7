#include "storage/tables/table.h"

#include "base/arithmetic.h"
#include "base/pieces.h"
#include "storage/rows/capacity.h"

static size_t block_size(size_t width) {
    return sizeof(kithi_table) + width * sizeof(kithi_column) +
           (width - 1) * sizeof(kithi_table_links);
}

static void append_columns(kithi_table *table, const kithi_types *types, kithi_signature signature,
                           bool tags) {
    for (size_t i = 0; i < signature.count; i++) {
        const kith_id id = signature.ids[i];
        const kithi_type *type = kithi_type_of(types, id);
        if (kithi_is_tag(type) != tags) continue;
        uint8_t *hint = &table->hints[kithi_type_number(id) % KITHI_HINTS];
        if (!*hint) *hint = (uint8_t)kithi_min(table->width, UINT8_MAX);
        table->hidden |= kithi_hiding_of(id);
        table->type_mask |= kithi_type_bit(id);
        table->has_pairs |= kithi_is_pair(id);
        table->columns[table->width++] = kithi_column_for(id, type);
    }
}

kithi_table *kithi_table_new(kithi_heap *heap, const kithi_types *types,
                             kithi_signature signature) {
    kithi_table *table = kithi_alloc_piece(heap, block_size(signature.count + 1), KITHI_ALIGN);
    if (!table) return NULL;
    memset(table, 0, block_size(signature.count + 1));
    table->type_mask = 1;
    table->columns[table->width++] = kithi_entity_column();
    append_columns(table, types, signature, false);
    table->rows.columns = table->columns;
    table->rows.column_count = table->width;
    append_columns(table, types, signature, true);
    return table;
}

void kithi_table_free(kithi_heap *heap, kithi_table *table) {
    kithi_rows_clear(&table->rows);
    kithi_rows_release(heap, &table->rows);
    kithi_map_free(heap, &table->add_edges);
    kithi_free_piece(heap, table, block_size(table->width), KITHI_ALIGN);
}

/* Reads the two sorted parts of a table as one. */
typedef struct merger {
    const kithi_table *table;
    uint32_t valued, tag;
} merger;

static merger merge_parts(const kithi_table *table) {
    return (merger){table, 1, table->rows.column_count};
}

static kith_id next_id(merger *merge) {
    const kithi_table *table = merge->table;
    const bool valued_is_next = merge->valued < table->rows.column_count &&
                                (merge->tag == table->width ||
                                 table->columns[merge->valued].id < table->columns[merge->tag].id);
    return table->columns[valued_is_next ? merge->valued++ : merge->tag++].id;
}

bool kithi_table_has_signature(const kithi_table *table, kithi_signature signature) {
    if (table->width - 1 != signature.count) return false;
    merger merge = merge_parts(table);
    for (size_t i = 0; i < signature.count; i++) {
        if (next_id(&merge) != signature.ids[i]) return false;
    }
    return true;
}

void kithi_table_write_signature(const kithi_table *table, kith_id *out) {
    merger merge = merge_parts(table);
    for (uint32_t i = 1; i < table->width; i++) *out++ = next_id(&merge);
}

static const kithi_column *search(const kithi_column *columns, uint32_t low, uint32_t end,
                                  kith_id id) {
    for (uint32_t high = end; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (columns[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < end ? &columns[low] : NULL;
}

const kithi_column *kithi_table_column_from(const kithi_table *table, kith_id id) {
    const kithi_column *valued = search(table->columns, 1, table->rows.column_count, id);
    if (valued && valued->id == id) return valued;
    const kithi_column *tag = search(table->columns, table->rows.column_count, table->width, id);
    return valued && (!tag || valued->id < tag->id) ? valued : tag;
}

const kithi_column *kithi_table_column(const kithi_table *table, kith_id id) {
    return kithi_table_column_inline(table, id);
}

const kithi_column *kithi_table_search(const kithi_table *table, kith_id pattern) {
    if (!kithi_is_wildcard(pattern)) return kithi_table_column_inline(table, pattern);
    if (kithi_spans_types(pattern)) {
        for (const kithi_column *column = table->columns + 1;
             column != table->columns + table->width; column++) {
            if (kithi_matches(pattern, column->id, column->type)) return column;
        }
        return NULL;
    }
    const kithi_column *column = kithi_table_hint(table, pattern);
    if (column == table->columns) return NULL;
    /* A hint that is at its limit may point into the middle of a type. */
    if (kith_id_type(column->id) != kith_id_type(pattern) || column[-1].type == column->type)
        column = kithi_table_column_from(table, kith_id_type(pattern));
    if (column && !kithi_is_pair(column->id) && kith_id_target(pattern) != KITH_ANY)
        column = kithi_table_next_of_type(table, column);
    return column && kithi_matches(pattern, column->id, column->type) ? column : NULL;
}

void kithi_record_sparse_change(kithi_store *store, const kithi_type *type, kith_entity entity) {
    kithi_journal_record(&store->journal, &entity, 1, kithi_journal_bit(type));
    if (!type->arrival_trackers) return;
    kithi_table *table = kithi_table_of(store, kithi_record_of(&store->entities, entity));
    if (table) table->gained_at = store->clock; /* a clear frees tables before their entities */
}
