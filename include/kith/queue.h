/** @file
 * The queue. While a query is iterated, a system or an observer runs, or kith_defer_begin() is
 * open, calls that change entities are queued, and reads do not see them. When the outermost of
 * these ends, the calls take effect as if they were made one by one, in order.
 *
 * - Writes through pointers are immediate. So is kith_set() of a value that is present, except in a
 *   work item. It also keeps its turn: earlier calls, and their observers of that entity, find the
 *   value that was there before.
 * - A new entity's handle is real at once, and later queued calls may use it. It is alive once
 *   the queue is applied, or dead for good if its call fails then. It need not be the handle that
 *   an immediate call would have given.
 * - Queueing checks arguments and liveness only. Later, a call whose entity has died, or which
 *   removes what is absent, is dropped in silence. Any other failure is reported, the remaining
 *   calls still run, and whatever applied the queue returns the first failure. */
#ifndef KITH_QUEUE_H
#define KITH_QUEUE_H

#include <kith/error.h>

KITH_BEGIN_DECLS

/** Whether a call that changes entities would be queued now. */
KITH_API bool kith_is_queueing(const kith_world *world);

/** Starts queueing changes. Calls nest. */
KITH_API void kith_defer_begin(kith_world *world);

/** Ends one kith_defer_begin(), and applies the queue if nothing else holds it. With none open
 * it is KITH_ERR_ARGUMENT. */
KITH_API kith_status kith_defer_end(kith_world *world);

/** Runs `fn` at its turn in the queue, or now if changes are not queued. It sees all that the
 * earlier calls have done, such as the children of a queued clone, and no later set. It runs on the
 * thread that applies the queue, so a work item may defer it.
 *
 * `fn` gets a copy of the `size` bytes at `data`, aligned for any type of that size; NULL if `size`
 * is 0. Its changes are queued as an observer's are, and applied when it returns. It does not run
 * if the world is freed first, or past KITH_MAX_OBSERVER_DEPTH. */
KITH_API kith_status kith_defer_call(kith_world *world, void (*fn)(kith_world *world, void *data),
                                     const void *data, size_t size);

/** After a longjmp or an exception out of a loop or a callback: closes every iteration and
 * kith_defer_begin() that is open, ends any step, and applies the queue. Call it where the jump
 * landed, outside every system and observer.
 *
 * kith cannot tell such a jump from a callback that is still running. If an observer calls this and
 * then returns, KITH_ERR_BUSY is reported, and the call that set the observer off raises no more
 * events. At KITH_ON_REMOVE or KITH_ON_EXIT a call that has changed nothing yet fails. A loop's
 * body that calls this, or whose error callback does, must not use its batch again. */
KITH_API kith_status kith_unwind(kith_world *world);

KITH_END_DECLS

#endif
