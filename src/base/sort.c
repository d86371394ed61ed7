#include "base/sort.h"

#include "base/arithmetic.h"
#include "base/compiler.h"

#include <stdbool.h>
#include <string.h>

enum { FEW = 32, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, LARGEST_ITEM = sizeof(kithi_keyed) };

/* The size of an item, and where the bits lie in it that it is sorted by. */
typedef struct field {
    size_t size, offset;
    uint64_t mask;
} field;

KITHI_HOT uint64_t bits_of(const char *items, size_t index, field by) {
    uint64_t word = 0;
    memcpy(&word, items + index * by.size + by.offset, sizeof word);
    return word & by.mask;
}

KITHI_HOT void insertion_sort(char *items, size_t count, field by) {
    for (size_t i = 1; i < count; i++) {
        char item[LARGEST_ITEM];
        memcpy(item, items + i * by.size, by.size);
        size_t at = i;
        for (; at > 0 && bits_of(items, at - 1, by) > bits_of(item, 0, by); at--)
            memcpy(items + at * by.size, items + (at - 1) * by.size, by.size);
        memcpy(items + at * by.size, item, by.size);
    }
}

KITHI_HOT void sort_by_digit(char *to, const char *from, size_t count, field by, unsigned shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[(bits_of(from, i, by) >> shift) % DIGITS + 1]++;
    for (size_t i = 1; i < DIGITS; i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        memcpy(to + starts[(bits_of(from, i, by) >> shift) % DIGITS]++ * by.size,
               from + i * by.size, by.size);
}

/* A radix sort, which passes over the bits that all the items have in common. */
KITHI_HOT void sort(void *items, void *spare, size_t count, field by) {
    if (count <= FEW) {
        insertion_sort(items, count, by);
        return;
    }
    uint64_t varying = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= bits_of(items, i - 1, by) ^ bits_of(items, i, by);
        is_sorted &= bits_of(items, i - 1, by) <= bits_of(items, i, by);
    }
    char *from = items;
    for (unsigned shift = 0; !is_sorted && shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        while (!(varying >> shift & 1)) shift++;
        char *to = from == items ? spare : items;
        sort_by_digit(to, from, count, by, shift);
        from = to;
    }
    if (from != items) memcpy(items, from, count * by.size);
}

void kithi_sort_by_bits(uint64_t *items, uint64_t *spare, size_t count, uint64_t mask) {
    sort(items, spare, count, (field){sizeof *items, 0, mask});
}

static void sort_pairs(kithi_keyed *items, kithi_keyed *spare, size_t count, size_t offset,
                       uint64_t mask) {
    if (mask) sort(items, spare, count, (field){sizeof *items, offset, mask});
}

void kithi_sort_keyed(kithi_keyed *items, kithi_keyed *spare, size_t count, uint64_t key_mask,
                      uint64_t value_mask) {
    sort_pairs(items, spare, count, offsetof(kithi_keyed, value), value_mask);
    sort_pairs(items, spare, count, offsetof(kithi_keyed, key), key_mask);
}

/* A merge sort, which stays within bounds whatever `compare` says. */
void kithi_sort_keyed_with(kithi_keyed *items, kithi_keyed *spare, size_t count,
                           int (*compare)(const void *ctx, uint64_t a, uint64_t b),
                           const void *ctx) {
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t first = 0; first + width < count; first += 2 * width) {
            const kithi_keyed *left = memcpy(spare, items + first, width * sizeof *items);
            const kithi_keyed *right = items + first + width;
            const kithi_keyed *const end = items + kithi_min(first + 2 * width, count);
            for (kithi_keyed *out = items + first; left != spare + width; out++)
                *out = right != end && compare(ctx, right->key, left->key) < 0 ? *right++ : *left++;
        }
    }
}
