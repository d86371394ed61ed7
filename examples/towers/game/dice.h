/* Random numbers, by SplitMix64. Their state lies in the world, so it is rewound and saved too.
 * Roll once in a statement: compilers differ in the order in which they evaluate its parts. */
#ifndef TOWERS_DICE_H
#define TOWERS_DICE_H

#include <stdint.h>

/* From 0 to `sides` - 1. */
static inline int roll(uint64_t *dice, int sides) {
    uint64_t bits = *dice += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (int)((bits >> 32) * (uint64_t)sides >> 32);
}

#endif
