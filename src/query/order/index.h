/* The ordered index: a query's matches by depth, then by key, then by slot, in parallel arrays.
 * Beside its depth each has its target, which spares every run a look-up.
 *
 * It changes by edits, which are gathered in `edits`, sorted, and then applied in one pass. So the
 * work for each entity is for the edits alone, and the rest at most moves along in memory. An edit
 * is a key, with a depth and a slot as its value. */
#ifndef KITHI_QUERY_ORDER_INDEX_H
#define KITHI_QUERY_ORDER_INDEX_H

#include "query/query.h"

static inline kithi_keyed kithi_edit(uint32_t depth, uint64_t key, uint32_t slot) {
    return (kithi_keyed){key, (uint64_t)depth << KITHI_SLOT_BITS | slot};
}

/* In an edit's value: it takes that entry out, where others put one in. Only an index without keys
 * can be searched for an old entry, since the cells of depth.h do not keep keys. */
#define KITHI_REMOVAL ((uint64_t)1 << 63)

/* Makes room for `extra` more edits, and for sorting them all. False if memory runs out. */
static inline bool kithi_reserve_edits(kithi_heap *heap, kithi_index *index, size_t extra) {
    return KITHI_ARRAY_RESERVE(heap, &index->edits, 2 * (index->edits.count + extra));
}

/* Applies the edits, and clears them. A removal is listed before an insertion at the same place,
 * and insertions are of living entities. False if memory runs out. */
bool kithi_apply_edits(kithi_store *store, kithi_index *index, const kithi_plan *plan);

/* For an index with keys: keeps only the entries for which `stays` is true. */
void kithi_filter_index(kithi_index *index, bool (*stays)(const void *ctx, kith_entity entity),
                        const void *ctx);

/* After its keys have been read again: turns the entries that are out of order into edits. False if
 * memory runs out. */
bool kithi_extract_unsorted(kithi_heap *heap, kithi_index *index, const kithi_sort_key *sort);

/* Empties it of entries and edits, and keeps its memory. */
void kithi_clear_index(kithi_index *index);

void kithi_free_index(kithi_heap *heap, kithi_index *index);

#endif
