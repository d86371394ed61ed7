/* Runs a query: a cursor, with a hold on the queue for as long as it runs. */
#ifndef KITHI_WORLD_API_ITER_H
#define KITHI_WORLD_API_ITER_H

#include "world/view.h"

/* An iterator that is all zero has ended. */
typedef enum kithi_stage {
    KITHI_ENDED,
    KITHI_READY,
    KITHI_RUNNING,
    KITHI_IN_WORK_ITEM /* it has one batch, and no cursor */
} kithi_stage;

/* A user's function, and what it finds in its iterator. */
typedef struct kithi_body {
    kith_batch_fn *fn;
    void *ctx;
    float dt;
} kithi_body;

/* kith_query_iter(), for another call. */
void kithi_prepare(kith_iter *it, kith_world *world, kith_query *query, const char *call);

/* kith_next(), except that after the last batch the loop is still open. */
bool kithi_advance(kith_iter *it, const char *call);

/* Closes the loop, with all that were opened after `last_ticket`. Returns how the whole went. */
kith_status kithi_finish_run(kith_iter *it, uint64_t last_ticket);

#endif
