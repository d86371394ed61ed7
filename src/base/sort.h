/* Sorts numbers by some of their bits. */
#ifndef KITHI_BASE_SORT_H
#define KITHI_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Sorts by `item >> shift & mask`, ascending and stable. `spare` has room for `count` items. */
void kithi_sort_by_bits(uint64_t *items, uint64_t *spare, size_t count, unsigned shift,
                        uint32_t mask);

#endif
