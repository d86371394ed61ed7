/* A layout's `run` and `visit` for pairs, built as read_loops.h builds those for components. */
#ifndef BENCH_PAIR_LOOPS_H
#define BENCH_PAIR_LOOPS_H

#include "model/relations.h"

/* Calls `body` for each batch. `terms` repeats the query's count as a constant. The pair's term
 * follows them. */
ALWAYS_INLINE void each_pair(store *world, const query *matches, size_t terms, pair_system_fn *body,
                             void *context);

/* Flattened: the compiler would otherwise leave some systems as a call for each batch. */
__attribute__((flatten)) static void run_pair_loop(store *world, const query *matches,
                                                   pair_system_id system, void *context) {
    switch (system) {
    case SYSTEM_TALLY: each_pair(world, matches, 0, tally_system, context); break;
    case SYSTEM_DRIFT: each_pair(world, matches, 2, drift_system, context); break;
    }
}

static void visit_pair_loop(store *world, const query *matches, pair_system_fn *body,
                            void *context) {
    each_pair(world, matches, matches->terms.count, body, context);
}

#define PAIR_LOOPS .run = run_pair_loop, .visit = visit_pair_loop

#endif
