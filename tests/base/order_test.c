/* The two sorts. Each item is a key with its first position below it, so a stable sort by key
 * leaves the items ascending. */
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
