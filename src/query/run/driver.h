/* Drivers: where the entities that a run looks at come from. A driver yields every match at least
 * once, in segments that lie side by side in memory. It holds no memory, so a copy is a second
 * driver at the same place: that is how a run is cut into work items. */
#ifndef KITHI_QUERY_RUN_DRIVER_H
#define KITHI_QUERY_RUN_DRIVER_H

#include "query/changes/by_table.h"

typedef enum kithi_driver_kind {
    KITHI_DRIVE_NOTHING,
    KITHI_DRIVE_TABLES,      /* a list of the query's tables */
    KITHI_DRIVE_PAIR_TABLES, /* the tables with the pair that a term was narrowed to */
    KITHI_DRIVE_PLAIN,       /* a sparse type's plain values, and then its pairs for KITH_ANY */
    KITHI_DRIVE_PAIRS,       /* a sparse type's pairs */
    KITHI_DRIVE_SOURCES,     /* the sources of one sparse pair */
    KITHI_DRIVE_ARRAY        /* given entities, a depth at a time if they have depths */
} kithi_driver_kind;

typedef struct kithi_driver {
    /* What is left of the current segment: the entities from `row` to `end`. */
    const kith_entity *entities;
    uint32_t row, end;
    const kithi_table *table;   /* if they are a table's */
    const kithi_column *values; /* if they are a sparse set's or a pair pool's */
    const kith_entity *targets; /* if they are in order of depth: each one's in that relation */

    kithi_driver_kind kind; /* of the segments that are to come */
    size_t left;            /* how many entities those may have */
    uint32_t term; /* as a set of one: the term that all its entities have, if there is one */
    uint32_t position;
    const kithi_store *store;
    const kithi_changed_run *changes; /* to pass by the tables that are not due; or NULL */
    union {
        struct {
            const kithi_link *next, *list;
            const kithi_link *ahead; /* the first whose table the cache has not been asked for */
        } tables;
        struct {
            const kithi_type *type;
            kith_entity target;
        } ids;
        struct {
            const uint32_t *depths;
            uint32_t count;
        } array;
    };
} kithi_driver;

/* The required sparse term with the fewest entities to look at, as a set of one; empty if the
 * query's tables have fewer still. The choice depends only on the entities, so the order does too.
 * `patterns` has each term's id, as narrowed. */
uint32_t kithi_cheapest_term(const kithi_store *store, const kith_query *query,
                             const kith_id *patterns);

/* Each of these readies a driver whose `store` and `changes` are set, and that has not begun. */

void kithi_drive_by_tables(kithi_driver *driver, const kithi_link *list);

/* For a term of a sparse type, or a pair in tables. */
void kithi_drive_by_term(kithi_driver *driver, uint32_t term, const kithi_type *type,
                         kith_id pattern);

/* `depths` ascend. They and `targets` are NULL unless the entities are in order of depth. */
void kithi_drive_by_array(kithi_driver *driver, const kith_entity *entities, size_t count,
                          const uint32_t *depths, const kith_entity *targets);

static inline bool kithi_drives_by_tables(const kithi_driver *driver) {
    return driver->kind == KITHI_DRIVE_TABLES || driver->kind == KITHI_DRIVE_PAIR_TABLES;
}

/* Moves on to the next segment that has entities. False at the end. */
bool kithi_next_segment(kithi_driver *driver);

/* Makes some entities the current segment, as far as any are left. */
KITHI_HOT void kithi_enter_segment(kithi_driver *driver, const kith_entity *entities,
                                   uint32_t first, uint32_t end) {
    const size_t count = kithi_min(end - first, driver->left);
    driver->entities = entities;
    driver->row = first;
    driver->end = first + (uint32_t)count;
    driver->left -= count;
}

KITHI_HOT void kithi_enter_table(kithi_driver *driver, const kithi_table *table) {
    const bool is_wanted = !KITHI_UNLIKELY(driver->changes) || kithi_is_due(driver->changes, table);
    driver->table = table;
    kithi_enter_segment(driver, kithi_row_entities(&table->rows), 0,
                        is_wanted ? table->rows.count : 0);
}

/* kithi_next_segment() for a list of tables. It is inline, since each may have one entity. */
KITHI_HOT bool kithi_next_table(kithi_driver *driver) {
    while (driver->left && driver->tables.next != driver->tables.list) {
        if (driver->tables.ahead != driver->tables.list) {
            kithi_prefetch_table(kithi_table_at(driver->tables.ahead));
            driver->tables.ahead = driver->tables.ahead->next;
        }
        kithi_enter_table(driver, kithi_table_at(driver->tables.next));
        driver->tables.next = driver->tables.next->next;
        if (driver->row != driver->end) return true;
    }
    return false;
}

/* Moves on only if the current segment is used up. False at the end. */
KITHI_HOT bool kithi_driver_has_more(kithi_driver *driver) {
    return driver->row != driver->end || kithi_next_segment(driver);
}

/* How many entities are left that may be visited at once: all, or those of the current depth. */
size_t kithi_count_level(kithi_driver *driver);

/* Splits off a driver for the next `count` entities, which there are. */
kithi_driver kithi_split_driver(kithi_driver *driver, size_t count);

/* Whether a query can be seen to match nothing, at much less cost than starting a run. */
bool kithi_has_nothing_to_drive(const kith_query *query);

#endif
