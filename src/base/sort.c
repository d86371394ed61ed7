#include "base/sort.h"

#include <stdbool.h>
#include <string.h>

enum { FEW = 32, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct key_bits {
    unsigned shift;
    uint32_t mask;
} key_bits;

static uint32_t key_of(uint64_t item, key_bits key) {
    return (uint32_t)(item >> key.shift) & key.mask;
}

static void insertion_sort(uint64_t *items, size_t count, key_bits key) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t item = items[i];
        size_t at = i;
        for (; at > 0 && key_of(items[at - 1], key) > key_of(item, key); at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_digit(uint64_t *items, uint64_t *spare, size_t count, key_bits digit) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[key_of(items[i], digit) + 1]++;
    for (size_t i = 1; i < DIGITS; i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++) spare[starts[key_of(items[i], digit)]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
}

void kithi_sort_by_bits(uint64_t *items, uint64_t *spare, size_t count, unsigned shift,
                        uint32_t mask) {
    const key_bits key = {shift, mask};
    if (count <= FEW) {
        insertion_sort(items, count, key);
        return;
    }
    uint32_t bits_in_use = key_of(items[0], key);
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        bits_in_use |= key_of(items[i], key);
        is_sorted &= key_of(items[i - 1], key) <= key_of(items[i], key);
    }
    for (; bits_in_use && !is_sorted; bits_in_use >>= DIGIT_BITS, shift += DIGIT_BITS) {
        sort_by_digit(items, spare, count, (key_bits){shift, bits_in_use % DIGITS});
    }
}
