/* A table with several matches of a wildcard, beside a sparse term that cuts it into batches. Each
 * batch is repeated whole for each match, wherever the resolver's blocks end. */
#include "support/support.h"

enum { COUNT = 1500, BANKS = 3 };

/* The rows that lack the sparse term; the last is the end. */
typedef struct Gaps {
    size_t rows[6];
} Gaps;

static void expect_whole_repeats(Gaps gaps, kith_match match) {
    restart_world();
    register_relations();
    const kith_id marked = sparse_tag("Marked");
    const kith_entity *banks = create_crowd(BANKS);
    const kith_entity *crowd =
        SPAWN_CROWD(COUNT, PAIR(Owes, banks[0]), PAIR(Owes, banks[1]), PAIR(Owes, banks[2]));
    for (size_t i = 0, gap = 0; i < COUNT; i++) {
        const bool is_gap = i == gaps.rows[gap];
        gap += is_gap;
        if (is_gap == (match == KITH_WITHOUT)) expect_ok(kith_add(world, crowd[i], marked, NULL));
    }

    kith_iter it =
        kith_query_iter(world, QUERY({.id = PAIR(Owes, KITH_ANY)}, {marked, .match = match}));
    for (size_t first = 0, gap = 0; first < COUNT; first = gaps.rows[gap++] + 1) {
        const size_t count = gaps.rows[gap] - first;
        for (size_t bank = 0; count > 0 && bank < BANKS; bank++) {
            note("the batch from row %zu, for bank %zu", first, bank);
            expect(kith_next(&it));
            expect_eq(it.count, count);
            expect_eq(kith_matched_target(&it, 0), banks[bank]);
            for (size_t i = 0; i < count; i++) {
                expect_eq(it.entities[i], crowd[first + i]);
                expect_eq(number_at(&it, 0, PAIR(Owes, banks[bank]), i), first + i);
            }
        }
    }
    expect(!kith_next(&it));
}

WorldTest(repeat, a_batch_is_repeated_whole_however_long_it_is_and_wherever_it_starts, ONCE) {
    static const Gaps cases[] = {
        {{COUNT}},           {{0, COUNT}},
        {{100, 300, COUNT}}, {{255, 511, COUNT}},
        {{256, 513, COUNT}}, {{257, 258, 1000, COUNT}},
        {{511, COUNT}},      {{10, 20, 1499, COUNT}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_whole_repeats(cases[i], KITH_WITHOUT); /* the table drives */
        expect_whole_repeats(cases[i], KITH_WITH);    /* the sparse set does */
    }
}
