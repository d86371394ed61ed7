/* The tests' hold on threads: job systems, a ration on starting threads, and meetings.
 *
 * What workers share here is in relaxed atomics. A lock would order them, and so hide the
 * library's races from ThreadSanitizer. */
#ifndef KITH_TESTS_CREW_H
#define KITH_TESTS_CREW_H

#include <kith/world.h>

#include <stdatomic.h>

/* Adds one, and returns the sum. */
static inline size_t count_up(atomic_size_t *counter) {
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed) + 1;
}

/* Job systems. Each counts its calls in the atomic_size_t that is its context. */
kith_dispatch_fn dispatch_in_turn, dispatch_on_new_threads;

/* From now on, starting a thread succeeds this many times and then fails. */
void ration_threads(size_t count);

/* Since the ration was set. */
size_t threads_asked_for(void);
size_t threads_joined(void);

enum { A_MINUTE = 60000 };

/* Arrives at a meeting, and waits up to `milliseconds` for the others. One who waits cannot arrive
 * again, so if it returns true to all, `wanted` different threads were there at once. */
bool meet(atomic_size_t *arrivals, size_t wanted, int milliseconds);

#endif
