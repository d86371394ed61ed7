/* Runs a query: an iterator on an open loop, which holds the queue back for as long as it runs. */
#ifndef KITHI_WORLD_API_ITER_H
#define KITHI_WORLD_API_ITER_H

#include "world/view.h"

/* A user's function, and what it finds in its iterator. */
typedef struct kithi_body {
    kith_batch_fn *fn;
    void *ctx;
    float dt;
} kithi_body;

/* kith_query_iter(), for another call. */
void kithi_prepare(kith_iter *it, kith_world *world, kith_query *query, const char *call);

bool kithi_refill_loop(kith_iter *it, const char *call);

/* kith_next(), except that after the last batch the loop is still open. */
static inline bool kithi_advance(kith_iter *it, const char *call) {
    return kith_iter_pop(it) || kithi_refill_loop(it, call);
}

#endif
