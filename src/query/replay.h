/* The batches of a query with order_by_depth, written down. Siblings are few, so finding each batch
 * would cost more than the loop's body; reading it back costs little. They hold pointers, so they
 * are good until the structure changes or a column moves. */
#ifndef KITHI_QUERY_REPLAY_H
#define KITHI_QUERY_REPLAY_H

#include "base/array.h"
#include "storage/store.h"

#include <kith/iter.h>

typedef union kithi_word {
    uint64_t number;
    void *pointer;
    const kith_entity *entities;
    struct {
        uint32_t count, position;
    } batch;
} kithi_word;

/* Each batch is its entities, its count and level, each term's data, and then the id and the owner
 * of each term in `identified`. */
typedef struct kithi_replay {
    KITHI_ARRAY(kithi_word) words;
    uint32_t identified; /* the terms whose id or owner can differ between batches */
    uint64_t version;    /* the store's, with its heap's relocations; 0: not written */
    bool is_whole;
} kithi_replay;

static inline uint64_t kithi_replay_version(const kithi_store *store) {
    return store->version + store->heap.relocations;
}

static inline bool kithi_can_replay(const kithi_replay *replay, const kithi_store *store) {
    return replay->is_whole && replay->version == kithi_replay_version(store);
}

/* The query's order is fresh. Without memory, or with too many batches, it is not whole, which is
 * only slower. */
void kithi_write_replay(kithi_store *store, kith_query *query);

bool kithi_next_replayed(kith_iter *it);

#endif
