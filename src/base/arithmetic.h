/* Small sums on sizes. */
#ifndef KITHI_BASE_ARITHMETIC_H
#define KITHI_BASE_ARITHMETIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t kithi_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t kithi_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* `align` is a power of two. */
static inline size_t kithi_align_up(size_t size, size_t align) {
    return (size + align - 1) & ~(align - 1);
}

/* The product, which saturates, so that an overflow becomes a size that the heap refuses. */
static inline size_t kithi_bytes_for(size_t count, size_t size) {
#if defined(__GNUC__) || defined(__clang__)
    size_t bytes = 0;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
#else
    return size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
#endif
}

/* The index of the lowest bit that is set; `bits` is not zero. */
static inline uint32_t kithi_lowest_bit(uint64_t bits) {
#if defined(__GNUC__) || defined(__clang__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t index = 0;
    while (!(bits >> index & 1)) index++;
    return index;
#endif
}

/* Takes the lowest bit out of a set that is not empty, and gives its index. */
static inline uint32_t kithi_take_bit(uint32_t *bits) {
    const uint32_t index = kithi_lowest_bit(*bits);
    *bits &= *bits - 1;
    return index;
}

static inline uint32_t kithi_count_bits(uint32_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

/* Takes `cost` from a budget, which stops at zero. */
static inline void kithi_spend(size_t *budget, size_t cost) {
    *budget -= kithi_min(*budget, cost);
}

/* Orders two numbers, as qsort() wants it. */
static inline int kithi_compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

#endif
