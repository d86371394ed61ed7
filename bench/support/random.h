/* SplitMix64: random numbers that are the same everywhere, and its mixer as a hash. */
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_bits(rng *source) {
    source->state += 0x9E3779B97F4A7C15U;
    return mix(source->state);
}

/* `bound` is from 1 to 2^32. */
static inline size_t random_below(rng *source, size_t bound) {
    return (size_t)(((random_bits(source) >> 32) * bound) >> 32);
}

/* From -128 up to 128. */
static inline float random_float(rng *source) {
    return (float)(random_bits(source) >> 40) / 65536.0F - 128.0F;
}

/* Brings `picks` of the items, chosen at random, to the front in random order. */
static inline void shuffle(rng *source, uint64_t *items, size_t count, size_t picks) {
    for (size_t i = 0; i < picks; i++) {
        const size_t other = i + random_below(source, count - i);
        const uint64_t picked = items[other];
        items[other] = items[i];
        items[i] = picked;
    }
}

#endif
