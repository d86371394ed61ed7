#include "base/bitset.h"

#include "base/arithmetic.h"

bool kithi_bitset_cover(kithi_heap *heap, kithi_bitset *set, size_t bound) {
    const size_t words = bound / KITHI_WORD_BITS + 1;
    return KITHI_ARRAY_EXTEND(heap, &set->summary, words / KITHI_WORD_BITS + 1) &&
           KITHI_ARRAY_EXTEND(heap, &set->words, words);
}

void kithi_bitset_free(kithi_heap *heap, kithi_bitset *set) {
    KITHI_ARRAY_FREE(heap, &set->words);
    KITHI_ARRAY_FREE(heap, &set->summary);
}

/* Returns whether the word was empty. */
static bool merge(kithi_atomic *word, uintptr_t bits) {
    uintptr_t old = kithi_atomic_load(word);
    while ((old | bits) != old && !kithi_atomic_replace(word, old, old | bits))
        old = kithi_atomic_load(word);
    return old == 0;
}

void kithi_bitset_add_word(kithi_bitset *set, size_t number, uintptr_t bits) {
    const size_t word = number / KITHI_WORD_BITS;
    if (word >= set->words.count || !merge(&set->words.items[word], bits)) return;
    merge(&set->summary.items[word / KITHI_WORD_BITS], kithi_bit_for(word));
    merge(&set->may_have_members, true);
}

static void set_bit(kithi_atomic *words, size_t number) {
    kithi_atomic *word = &words[number / KITHI_WORD_BITS];
    kithi_atomic_put(word, kithi_atomic_load(word) | kithi_bit_for(number));
}

void kithi_bitset_add(kithi_bitset *set, size_t number) {
    set_bit(set->words.items, number);
    set_bit(set->summary.items, number / KITHI_WORD_BITS);
    kithi_atomic_put(&set->may_have_members, true);
}

bool kithi_bitset_take(kithi_bitset *set, size_t *number) {
    if (!kithi_atomic_load(&set->may_have_members)) return false;
    for (size_t at = *number / KITHI_WORD_BITS / KITHI_WORD_BITS; at < set->summary.count; at++) {
        kithi_atomic *summary = &set->summary.items[at];
        for (uintptr_t used; (used = kithi_atomic_load(summary));) {
            const size_t word = at * KITHI_WORD_BITS + kithi_lowest_bit(used);
            const uintptr_t bits = kithi_atomic_load(&set->words.items[word]);
            if (!(bits & (bits - 1))) kithi_atomic_put(summary, used & (used - 1));
            if (!bits) continue;
            kithi_atomic_put(&set->words.items[word], bits & (bits - 1));
            *number = word * KITHI_WORD_BITS + kithi_lowest_bit(bits);
            return true;
        }
    }
    kithi_atomic_put(&set->may_have_members, false);
    return false;
}
