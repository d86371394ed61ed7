/* The sorts. Each item is a key with its first position below it or beside it, so a stable sort by
 * key leaves the items ascending. */
#include "base/address.h"
#include "base/hash.h"
#include "base/list.h"
#include "base/sort.h"

#include "support/expect.h"

#include <criterion/criterion.h>

enum { MOST = 3000, POSITION_BITS = 16 };

static const size_t counts[] = {0, 1, 2, 32, 33, MOST};

static uint64_t item_at(uint64_t position, uint32_t key_mask) {
    return (kithi_hash_key(&position, sizeof position) & key_mask) << POSITION_BITS | position;
}

Test(sort, numbers_are_sorted_by_their_key_and_equals_keep_their_order) {
    static const uint32_t key_masks[] = {0, 0x7, 0xF00F0, 0xFFFFFFF};
    static uint64_t items[MOST];
    static uint64_t spare[MOST];
    for (size_t trial = 0; trial < COUNT_OF(counts) * COUNT_OF(key_masks); trial++) {
        const size_t count = counts[trial % COUNT_OF(counts)];
        const uint32_t mask = key_masks[trial / COUNT_OF(counts)];
        for (size_t i = 0; i < count; i++) items[i] = item_at(i, mask);
        kithi_sort_by_bits(items, spare, count, (uint64_t)0xFFFFFFF << POSITION_BITS);
        for (size_t i = 0; i < count; i++) {
            expect(items[i] == item_at(items[i] & 0xFFFF, mask));
            expect(i == 0 || items[i - 1] < items[i]);
        }
    }
}

static kithi_keyed pairs[MOST];
static kithi_keyed spare_pairs[MOST];

static uint64_t noise(uint64_t number) {
    return kithi_hash_key(&number, sizeof number) * 0x9E3779B97F4A7C15U;
}

static kithi_keyed pair_at(uint64_t position) {
    return (kithi_keyed){noise(position), noise(~position) << POSITION_BITS | position};
}

static size_t position_of(kithi_keyed pair) {
    const size_t position = pair.value & 0xFFFF;
    expect(pair.key == pair_at(position).key && pair.value == pair_at(position).value);
    return position;
}

static void expect_pairs_sorted(size_t count, uint64_t key_mask, uint64_t value_mask) {
    for (size_t i = 1; i < count; i++) {
        const kithi_keyed a = {pairs[i - 1].key & key_mask, pairs[i - 1].value & value_mask};
        const kithi_keyed b = {pairs[i].key & key_mask, pairs[i].value & value_mask};
        const bool came_first = position_of(pairs[i - 1]) < position_of(pairs[i]);
        expect(a.key <= b.key);
        expect(a.key < b.key || a.value < b.value || (a.value == b.value && came_first));
    }
}

Test(sort, pairs_are_sorted_by_key_and_then_by_value_in_the_bits_of_their_masks) {
    static const uint64_t masks[] = {0, 0x30000, 0x8000000000010000, 0xF00FF0000, UINT64_MAX};
    for (size_t trial = 0; trial < COUNT_OF(counts) * COUNT_OF(masks) * COUNT_OF(masks); trial++) {
        const size_t count = counts[trial % COUNT_OF(counts)];
        const uint64_t key_mask = masks[trial / COUNT_OF(counts) % COUNT_OF(masks)];
        const uint64_t value_mask = masks[trial / COUNT_OF(counts) / COUNT_OF(masks)];
        note("trial %zu", trial);
        for (size_t i = 0; i < count; i++) pairs[i] = pair_at(i);
        for (int again = 0; again < 2; again++) {
            kithi_sort_keyed(pairs, spare_pairs, count, key_mask, value_mask);
            expect_pairs_sorted(count, key_mask, value_mask);
        }
    }
}

static int compare_masked(const void *mask, uint64_t a, uint64_t b) {
    a &= *(const uint64_t *)mask;
    b &= *(const uint64_t *)mask;
    return (a > b) - (a < b);
}

Test(sort, pairs_are_sorted_by_a_function_and_equals_keep_their_order) {
    static const uint64_t masks[] = {0, 0x700, UINT64_MAX};
    for (size_t trial = 0; trial < COUNT_OF(counts) * COUNT_OF(masks); trial++) {
        const size_t count = counts[trial % COUNT_OF(counts)];
        const uint64_t *mask = &masks[trial / COUNT_OF(counts)];
        for (size_t i = 0; i < count; i++) pairs[i] = pair_at(i);
        kithi_sort_keyed_with(pairs, spare_pairs, count, compare_masked, mask);
        expect_pairs_sorted(count, *mask, 0);
    }
}

static int compare_at_whim(const void *ctx, uint64_t a, uint64_t b) {
    (void)ctx;
    return (int)(noise(a + 3 * b) >> 62) - 2;
}

Test(sort, a_function_that_is_no_order_loses_no_pair) {
    static bool seen[MOST];
    for (size_t i = 0; i < MOST; i++) pairs[i] = pair_at(i);
    kithi_sort_keyed_with(pairs, spare_pairs, MOST, compare_at_whim, NULL);
    for (size_t i = 0; i < MOST; i++) seen[position_of(pairs[i])] = true;
    for (size_t i = 0; i < MOST; i++) expect(seen[i]);
}

typedef struct node {
    uint64_t item;
    kithi_link link;
} node;

static uint64_t item_of(const kithi_link *link) {
    return KITHI_OWNER(link, node, link)->item;
}

static bool has_lower_key(const kithi_link *a, const kithi_link *b) {
    return item_of(a) >> POSITION_BITS < item_of(b) >> POSITION_BITS;
}

Test(sort, a_list_is_sorted_and_stays_linked_both_ways) {
    static node nodes[MOST];
    for (size_t trial = 0; trial < COUNT_OF(counts); trial++) {
        kithi_link list;
        kithi_list_init(&list);
        for (size_t i = 0; i < counts[trial]; i++) {
            nodes[i] = (node){.item = item_at(i, 0xFF)};
            kithi_list_append(&list, &nodes[i].link);
        }
        kithi_list_sort(&list, has_lower_key);

        size_t count = 0;
        const kithi_link *link = NULL;
        KITHI_EACH_LINK (link, &list) {
            expect(link->next->prev == link);
            expect(count++ == 0 || item_of(link->prev) < item_of(link));
        }
        expect_eq(count, counts[trial]);
        while (!kithi_list_is_empty(&list)) kithi_unlink(list.next);
    }
}
