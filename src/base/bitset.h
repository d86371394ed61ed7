/* A set of numbers below a bound, a bit for each. A summary has a bit for each word that may have
 * members, so taking out a few members of a large set costs little. One that is all zero is empty.
 *
 * Threads may call kithi_bitset_add_word() at once. Every other call needs the set to itself. */
#ifndef KITHI_BASE_BITSET_H
#define KITHI_BASE_BITSET_H

#include "base/array.h"
#include "base/atomic.h"

#include <limits.h>

enum { KITHI_WORD_BITS = sizeof(uintptr_t) * CHAR_BIT };

typedef struct kithi_bitset {
    KITHI_ARRAY(kithi_atomic) words, summary;
    kithi_atomic may_have_members;
} kithi_bitset;

/* Raises the bound to at least `bound`. False if memory runs out. */
bool kithi_bitset_cover(kithi_heap *heap, kithi_bitset *set, size_t bound);

void kithi_bitset_free(kithi_heap *heap, kithi_bitset *set);

static inline bool kithi_bitset_covers(const kithi_bitset *set, size_t number) {
    return number / KITHI_WORD_BITS < set->words.count;
}

/* A number's bit in its word. */
static inline uintptr_t kithi_bit_for(size_t number) {
    return (uintptr_t)1 << number % KITHI_WORD_BITS;
}

/* Adds those `bits` of the word in which `number` lies. It ignores a word past the bound. */
void kithi_bitset_add_word(kithi_bitset *set, size_t number, uintptr_t bits);

/* The numbers given to these three are below the bound. */

static inline bool kithi_bitset_has(const kithi_bitset *set, size_t number) {
    return kithi_atomic_load(&set->words.items[number / KITHI_WORD_BITS]) & kithi_bit_for(number);
}

void kithi_bitset_add(kithi_bitset *set, size_t number);

static inline void kithi_bitset_remove(kithi_bitset *set, size_t number) {
    kithi_atomic *word = &set->words.items[number / KITHI_WORD_BITS];
    kithi_atomic_put(word, kithi_atomic_load(word) & ~kithi_bit_for(number));
}

/* Takes out the lowest member, and gives it in `*number`; false if there is none. The search starts
 * at `*number`, below which the set has no member. */
bool kithi_bitset_take(kithi_bitset *set, size_t *number);

#endif
