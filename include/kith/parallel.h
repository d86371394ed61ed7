/** @file
 * Parallel runs. Handles, order and values are the same on any number of threads.
 *
 * The entities to look at are cut into work items that depend only on them: large tables are split,
 * small ones grouped, and all visits of an entity are in one item. Each item finds its own batches,
 * and has a view of the world of its own, `it->world`, through which it can read, spawn, destroy,
 * add and relate. Its changes are queued, kith_set() always, and new handles are real at once. The
 * items' queues and errors are delivered in item order, on the caller's thread.
 *
 * Inside an item, even on one thread, what would race is KITH_ERR_BUSY:
 * - any use of the world but through `it->world`, except kith_quit(), kith_world_name() and
 *   kith_world_ctx();
 * - kith_get_mut(), kith_ensure(), and making or freeing types, queries, observers and systems;
 * - reading a type that the query writes, other than through the batch;
 * - kith_world_stats(), kith_world_validate(), snapshots, hashes, saves, and a nested parallel run;
 * - a nested query that writes (give its terms KITH_READ), or has `changed`.
 *
 * The same holds inside a concurrent system: see system.h.
 *
 * Each item starts in the caller's floating-point mode (rounding, flush-to-zero, traps), on any
 * thread. A mode that it sets, and the exception flags that it raises, end with it.
 *
 * The allocator and the hooks may run on any of the threads. Do not leave an item by longjmp. */
#ifndef KITH_PARALLEL_H
#define KITH_PARALLEL_H

#include <kith/iter.h>

KITH_BEGIN_DECLS

/** kith_query_run(), on kith_world_desc::threads threads. kith_iter_stop() does not end it.
 *
 * A query that writes a single value is KITH_ERR_ARGUMENT, and so is one that reads a type that
 * it writes through `via` or `from`. With `order_by_depth` it runs level by level, and so allows
 * `via` that relation. */
KITH_API kith_status kith_query_run_parallel(kith_world *world, kith_query *query,
                                             kith_batch_fn *fn, void *ctx);

KITH_END_DECLS

#endif
