/* The commonest shapes of query have paths of their own, with little or nothing to probe. Their
 * batches are often small, so most ask the cache for what the next ones will need. Each fills in
 * the next batch, and is false if there is none. */
#ifndef KITHI_QUERY_PATHS_H
#define KITHI_QUERY_PATHS_H

#include "query/probe.h"

/* Tables that all have a column for each term that gives one. */
bool kithi_next_plain_table(kith_iter *it);

/* The same, with wildcards among the terms. */
bool kithi_next_pair_table(kith_iter *it);

/* One sparse component, beside such columns. */
bool kithi_next_in_set(kith_iter *it);

/* One wildcard over the pairs of a sparse type that is not shared, and nothing else. */
bool kithi_next_in_pool(kith_iter *it);

/* Tables, and one plain component of each entity's target in a sparse relation: its parent, say. */
bool kithi_next_by_target(kith_iter *it);

/* The general path, in cursor.c. */
bool kithi_next_probed(kith_iter *it);

KITHI_HOT bool kithi_yield(kith_iter *it, const kith_entity *entities, uint32_t count) {
    it->entities = entities;
    it->count = count;
    return true;
}

/* For a segment whose entities lie all over their tables. It asks the cache for the record of one
 * that is well ahead, and returns the row of a nearer one, whose record has come by now. */
KITHI_HOT uint32_t kithi_look_ahead(const kith_cursor *cursor) {
    enum { NEARER = 8, FURTHER = 2 * NEARER };
    if (cursor->end - cursor->row <= FURTHER) return 0;
    const kith_entity *entities = cursor->entities + cursor->row;
    KITHI_PREFETCH(kithi_record_of(&cursor->store->entities, entities[FURTHER]));
    return kithi_record_of(&cursor->store->entities, entities[NEARER])->row;
}

#endif
