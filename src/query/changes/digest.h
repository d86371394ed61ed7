/* Digests: 64 bits that stand for what an exact query finds of an entity. They go by a value's
 * bytes, or for one with hooks by its owner and its watcher's count of writes. `watchers` are the
 * query's, by term. */
#ifndef KITHI_QUERY_CHANGES_DIGEST_H
#define KITHI_QUERY_CHANGES_DIGEST_H

#include "query/run/cursor.h"

/* Of all that an entity has itself of some terms' ids. */
uint64_t kithi_digest_own_values(const kithi_store *store, const kithi_watcher *watchers,
                                 kith_entity entity, uint32_t terms);

/* An entity's digest is the sum of two parts. */
typedef struct kithi_digest {
    uint64_t read;    /* stays as it was before the visit; 0 if the entity does not match */
    uint64_t written; /* of its own bytes that the query writes, which are read again after it */
} kithi_digest;

/* Runs a cursor that was started on `entities`, to compare. Each visit, with its variables and
 * these terms' answers, is added to its entity's `read`, so the order of the visits leaves no
 * trace. */
void kithi_digest_visits(kithi_cursor *cursor, const kithi_watcher *watchers, uint32_t terms,
                         const kith_entity *entities, kithi_digest *digests);

#endif
