/* The tables of a world, found by signature and by number.
 *
 * The key is the signature's XXH3. Equal hashes prove nothing: a hit is compared in full.
 * Invariant: every table is here exactly once.
 *
 * A number is what a record has room for. A table keeps its number, so the array of tables can only
 * shrink from its end. The free numbers are in a list with the low ones in front, from which any
 * can be taken out as the end passes it. */
#ifndef KITHI_STORAGE_TABLES_TABLE_INDEX_H
#define KITHI_STORAGE_TABLES_TABLE_INDEX_H

#include "base/array.h"
#include "base/hash.h"
#include "storage/fault.h"
#include "storage/store.h"
#include "storage/tables/table.h"

/* Readies numbers that are all zero. False if memory runs out. */
bool kithi_table_numbers_init(kithi_heap *heap, kithi_table_numbers *numbers);
void kithi_table_numbers_free(kithi_heap *heap, kithi_table_numbers *numbers);

/* Makes sure that `count` more tables can be given numbers. */
bool kithi_reserve_numbers(kithi_heap *heap, kithi_table_numbers *numbers, size_t count,
                           kithi_fault *fault);

static inline uint64_t kithi_hash_signature(kithi_signature signature) {
    return kithi_hash_key(signature.ids, signature.count * sizeof(kith_id));
}

/* The table of a signature; NULL if there is none. */
kithi_table *kithi_find_table(const kithi_store *store, kithi_signature signature, uint64_t hash);

/* The steps of making tables, for a caller that must have them all before any is seen. Preparing
 * gives NULL if memory runs out. By the time of indexing, a number has been reserved, and no table
 * names another entity in a target's slot. */

kithi_table *kithi_prepare_table(kithi_store *store, kithi_signature signature, uint64_t hash);
void kithi_abandon_table(kithi_store *store, kithi_table *table);
void kithi_index_table(kithi_store *store, kithi_table *table);

kithi_table *kithi_obtain_hashed_table(kithi_store *store, kithi_signature signature, uint64_t hash,
                                       kithi_fault *fault);

/* The table of a signature. A new one is empty, watched, and listed as created. NULL on failure. */
static inline kithi_table *kithi_obtain_table(kithi_store *store, kithi_signature signature,
                                              kithi_fault *fault) {
    return kithi_obtain_hashed_table(store, signature, kithi_hash_signature(signature), fault);
}

/* Discarding a table touches a dozen far-flung places. This asks the cache for them all at once. */
void kithi_prefetch_discard(const kithi_store *store, const kithi_table *table);

/* The two halves of discarding. In between, entities can still leave the table. */
void kithi_unindex_table(kithi_store *store, kithi_table *table);
void kithi_free_unindexed_table(kithi_store *store, kithi_table *table);

/* Frees a table that is empty and that no query knows, with its edges. */
static inline void kithi_discard_table(kithi_store *store, kithi_table *table) {
    kithi_unindex_table(store, table);
    kithi_free_unindexed_table(store, table);
}

/* Walks all tables; `*number` starts at 0. NULL ends them. They may be discarded on the way. */
kithi_table *kithi_table_after(const kithi_store *store, size_t *number);

bool kithi_table_index_is_loose(const kithi_tables *tables);

/* Trims the next few shards as kithi_map_trim() does, and then the numbers, as far as the budget,
 * in bytes, goes. False if memory runs out. */
bool kithi_trim_table_index(kithi_heap *heap, kithi_tables *tables, uint32_t shards, bool now,
                            size_t *budget);

#endif
