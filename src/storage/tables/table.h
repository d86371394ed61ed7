/* A table: the entities of one signature.
 *
 * One block holds the header, a column for each id, and as many links. The columns are the
 * entities, then the ids that have values, then the tags, each part sorted. Only the first two
 * parts are rows, so a tag costs a move nothing. */
#ifndef KITHI_STORAGE_TABLES_TABLE_H
#define KITHI_STORAGE_TABLES_TABLE_H

#include "base/map.h"
#include "storage/rows/rows.h"
#include "storage/store.h"
#include "storage/types/type.h"

/* Sorted, with no id twice. */
typedef struct kithi_signature {
    const kith_id *ids;
    size_t count;
} kithi_signature;

/* The lists that a table is in for one of its ids: that of the id, and for the first pair of a type
 * also that of all the type's pairs. */
typedef enum kithi_table_list { KITHI_WITH_ID, KITHI_WITH_ANY_PAIR } kithi_table_list;

typedef struct kithi_neighbours {
    uint32_t prev, next;
} kithi_neighbours;

/* Table numbers, or 0, for one id of a signature. */
typedef struct kithi_table_links {
    uint32_t without;          /* the edge that removes the id */
    kithi_neighbours lists[2]; /* by kithi_table_list */
} kithi_table_links;

/* Why queries may pass a table by, as bits. */
enum { KITHI_HIDE_DISABLED = 1, KITHI_HIDE_PREFAB = 2, KITHI_HIDE_ALWAYS = 4 };

enum { KITHI_HINTS = 32 };

struct kithi_table {
    uint64_t hash;
    uint64_t filled_at;  /* when it last stopped being empty: the order of iteration */
    uint64_t gained_at;  /* the store's clock when an entity last arrived in it */
    kithi_map add_edges; /* id to the table that has it too */
    struct kithi_query_table *queries; /* those that have cached it; storage never looks */
    kithi_link event;                  /* in the list of created tables, or of dirty ones */
    uint64_t type_mask; /* the kithi_type_bit() of each of its ids, and the lowest bit */
    kithi_rows rows;
    uint32_t number;
    uint32_t width; /* all its columns, with the tags */
    uint8_t shard;  /* of the index by hash */
    uint8_t hidden;
    bool has_pairs;
    bool is_pinned; /* the collector never frees it */
    /* By the low bits of a type's number: the first column that may have it, or 0 if none does. */
    uint8_t hints[KITHI_HINTS];
    kithi_column columns[];
};

/* Empty, and in no index. NULL if memory runs out. */
kithi_table *kithi_table_new(kithi_heap *heap, const kithi_types *types, kithi_signature signature);

/* Drops its values too. */
void kithi_table_free(kithi_heap *heap, kithi_table *table);

bool kithi_table_has_signature(const kithi_table *table, kithi_signature signature);

/* Writes its `width - 1` ids, sorted. */
void kithi_table_write_signature(const kithi_table *table, kith_id *out);

/* The column with the lowest id from `id` up, which is not 0; NULL if there is none. */
const kithi_column *kithi_table_column_from(const kithi_table *table, kith_id id);

/* Asks the cache for its rows, its hints and its first few columns. */
KITHI_HOT void kithi_prefetch_table(const kithi_table *table) {
    kithi_prefetch_lines(&table->rows, 4);
}

KITHI_HOT const kithi_column *kithi_table_hint(const kithi_table *table, kith_id id) {
    const size_t index = table->hints[(id >> KITHI_TYPE_SHIFT) % KITHI_HINTS];
    return table->columns + index;
}

/* The column of an id, which is not 0; NULL if the table lacks it. */
const kithi_column *kithi_table_column(const kithi_table *table, kith_id id);

KITHI_HOT const kithi_column *kithi_table_column_inline(const kithi_table *table, kith_id id) {
    const kithi_column *column = kithi_table_hint(table, id);
    if (column->id == id) return column;
    if (column == table->columns) return NULL;
    column = kithi_table_column_from(table, id);
    return column && column->id == id ? column : NULL;
}

const kithi_column *kithi_table_search(const kithi_table *table, kith_id pattern);

/* The first column that a pattern matches; NULL if none does. */
KITHI_HOT const kithi_column *kithi_table_match(const kithi_table *table, kith_id pattern) {
    const kithi_column *column = kithi_table_hint(table, pattern);
    if (column->id == pattern) return column;
    /* The commonest wildcard, where the hint leads to the first pair of its type. */
    const bool is_first_pair = column->id >> KITHI_TYPE_SHIFT == pattern >> KITHI_TYPE_SHIFT &&
                               kith_id_target(pattern) == KITH_ANY_TARGET &&
                               kithi_is_pair(column->id) && column[-1].type != column->type;
    return is_first_pair ? column : kithi_table_search(table, pattern);
}

/* The next column of the same type, which is a pair's; NULL if there is none. */
static inline const kithi_column *kithi_table_next_of_type(const kithi_table *table,
                                                           const kithi_column *column) {
    return column + 1 != table->columns + table->width && column[1].type == column->type
               ? column + 1
               : NULL;
}

/* The target of the KITH_IS_A pair of a table's entities, or KITH_NULL. Only a hidden tag can sort
 * after that pair. */
KITHI_HOT kith_entity kithi_table_base(const kithi_table *table) {
    const kithi_column *last = &table->columns[table->width - 1];
    if (KITHI_UNLIKELY(kithi_is_hidden(last->id))) last--;
    return kith_id_type(last->id) == KITH_IS_A ? kith_id_target(last->id) : KITH_NULL;
}

KITHI_HOT kithi_table_links *kithi_table_links_of(const kithi_table *table,
                                                  const kithi_column *column) {
    kithi_table_links *links = kithi_unconst(table->columns + table->width);
    return &links[column - table->columns - 1];
}

/* For an id that the table has. */
static inline kithi_table_links *kithi_table_links_for(const kithi_table *table, kith_id id) {
    return kithi_table_links_of(table, kithi_table_column_inline(table, id));
}

static inline uint8_t kithi_hiding_of(kith_id id) {
    if (id == KITH_DISABLED) return KITHI_HIDE_DISABLED;
    if (id == KITH_PREFAB) return KITHI_HIDE_PREFAB;
    return kithi_is_hidden(id) ? KITHI_HIDE_ALWAYS : 0;
}

/* Whether kithi_note_sparse_change() has anything to do. */
KITHI_HOT bool kithi_notes_sparse_changes(const kithi_store *store, const kithi_type *type) {
    return store->journal.readers_of_everything | type->journal_readers | type->arrival_trackers;
}

void kithi_record_sparse_change(kithi_store *store, const kithi_type *type, kith_entity entity);

/* An entity has gained or lost a sparse id of this type, and so may have come to match a query. */
KITHI_HOT void kithi_note_sparse_change(kithi_store *store, const kithi_type *type,
                                        kith_entity entity) {
    if (KITHI_UNLIKELY(kithi_notes_sparse_changes(store, type)))
        kithi_record_sparse_change(store, type, entity);
}

#endif
