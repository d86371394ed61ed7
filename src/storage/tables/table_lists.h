/* For each id, and for the pairs of each type together, the list of the tables that have it. So a
 * new query, or a dying target, finds its tables without looking at any other.
 *
 * The links lie in the tables, one for each id. Invariant: an indexed table is in the list of each
 * of its ids exactly once. */
#ifndef KITHI_STORAGE_TABLES_TABLE_LISTS_H
#define KITHI_STORAGE_TABLES_TABLE_LISTS_H

#include "storage/store.h"
#include "storage/tables/table.h"

/* Makes room to list a table of this signature. False if memory runs out. */
bool kithi_reserve_table_lists(kithi_store *store, kithi_signature signature);

void kithi_list_table(kithi_store *store, const kithi_table *table);
void kithi_unlist_table(kithi_store *store, const kithi_table *table);

/* Moves a table that is being filled to the front of its pairs' lists, which are latest first. */
void kithi_list_first_under_pairs(kithi_store *store, const kithi_table *table);

/* Walks the tables that have a key: an id of a table type, or such a type with KITH_ANY_TARGET.
 * NULL ends them. */
kithi_table *kithi_first_table_with(const kithi_store *store, kith_id key);
kithi_table *kithi_next_table_with(const kithi_store *store, const kithi_table *table, kith_id key);

/* How many tables have a key. It may stop counting at `enough`. */
size_t kithi_count_tables_with(const kithi_store *store, kith_id key, size_t enough);

#endif
