/* A number that threads share without a lock; it can hold an address. Every operation but
 * kithi_atomic_put() is sequentially consistent. MSVC has no <stdatomic.h> by default, and gets its
 * own intrinsics. */
#ifndef KITHI_BASE_ATOMIC_H
#define KITHI_BASE_ATOMIC_H

#include <stdbool.h>
#include <stdint.h>

#if !defined(_MSC_VER) || defined(__clang__)

#include <stdatomic.h>

typedef atomic_uintptr_t kithi_atomic;

static inline uintptr_t kithi_atomic_load(kithi_atomic *atomic) {
    return atomic_load(atomic);
}

/* A plain store, for a number that no other thread is using. */
static inline void kithi_atomic_put(kithi_atomic *atomic, uintptr_t value) {
    atomic_store_explicit(atomic, value, memory_order_relaxed);
}

/* A swap and an increment return the number as it was before. */
static inline uintptr_t kithi_atomic_swap(kithi_atomic *atomic, uintptr_t value) {
    return atomic_exchange(atomic, value);
}

static inline uintptr_t kithi_atomic_increment(kithi_atomic *atomic) {
    return atomic_fetch_add(atomic, 1);
}

/* Compares and swaps: false, with no change, unless the number is `old`. */
static inline bool kithi_atomic_replace(kithi_atomic *atomic, uintptr_t old, uintptr_t value) {
    return atomic_compare_exchange_strong(atomic, &old, value);
}

#else

#include <intrin.h>

typedef void *kithi_atomic;

static inline uintptr_t kithi_atomic_load(kithi_atomic *atomic) {
    return (uintptr_t)_InterlockedCompareExchangePointer(atomic, 0, 0);
}

static inline void kithi_atomic_put(kithi_atomic *atomic, uintptr_t value) {
    *atomic = (void *)value;
}

static inline uintptr_t kithi_atomic_swap(kithi_atomic *atomic, uintptr_t value) {
    return (uintptr_t)_InterlockedExchangePointer(atomic, (void *)value);
}

static inline bool kithi_atomic_replace(kithi_atomic *atomic, uintptr_t old, uintptr_t value) {
    return _InterlockedCompareExchangePointer(atomic, (void *)value, (void *)old) == (void *)old;
}

static inline uintptr_t kithi_atomic_increment(kithi_atomic *atomic) {
    for (;;) {
        const uintptr_t old = kithi_atomic_load(atomic);
        if (kithi_atomic_replace(atomic, old, old + 1)) return old;
    }
}

#endif

#endif
