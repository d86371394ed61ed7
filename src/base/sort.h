/* Stable sorts, of numbers and of pairs of them. Each takes `spare` room for as many items again.
 */
#ifndef KITHI_BASE_SORT_H
#define KITHI_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Sorts numbers by those of their bits that are in `mask`, ascending. */
void kithi_sort_by_bits(uint64_t *items, uint64_t *spare, size_t count, uint64_t mask);

typedef struct kithi_keyed {
    uint64_t key;
    uint64_t value;
} kithi_keyed;

/* Sorts pairs by the bits of their keys that are in `key_mask`, and then by those of their values
 * that are in `value_mask`. */
void kithi_sort_keyed(kithi_keyed *items, kithi_keyed *spare, size_t count, uint64_t key_mask,
                      uint64_t value_mask);

/* Sorts pairs by a function of their keys, which is negative if the first comes before the second.
 */
void kithi_sort_keyed_with(kithi_keyed *items, kithi_keyed *spare, size_t count,
                           int (*compare)(const void *ctx, uint64_t a, uint64_t b),
                           const void *ctx);

#endif
