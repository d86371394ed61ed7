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
        {{COUNT}},
        {{0, COUNT}},
        {{100, 300, COUNT}},
        {{255, 511, COUNT}},
        {{256, 513, COUNT}},
        {{257, 258, 1000, COUNT}},
        {{511, COUNT}},
        {{512, 1025, COUNT}},
        {{513, 1023, COUNT}},
        {{10, 20, 1499, COUNT}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_whole_repeats(cases[i], KITH_WITHOUT); /* the table drives */
        expect_whole_repeats(cases[i], KITH_WITH);    /* the sparse set does */
    }
}

/* Two debtors of two banks, in one table, and a third that only makes the table the larger. */
static const kith_entity *spawn_debtors(void) {
    const kith_entity *banks = create_crowd(2);
    return SPAWN_CROWD(3, PAIR(Owes, banks[0]), PAIR(Owes, banks[1]));
}

RelationTest(repeat, an_absent_link_does_not_end_a_batch, ONCE) {
    spawn_debtors();
    kith_iter it =
        kith_query_iter(world, QUERY({.id = PAIR(Owes, KITH_ANY)},
                                     {.id = PAIR(Mesh, KITH_ANY), .match = KITH_OPTIONAL}));
    for (int bank = 0; bank < 2; bank++) {
        expect(kith_next(&it));
        expect_eq(it.count, 3);
    }
    expect(!kith_next(&it));
}

RelationTest(repeat, another_object_ends_a_batch_even_if_its_term_only_selects, ONCE) {
    const kith_entity *debtors = spawn_debtors();
    for (int i = 0; i < 2; i++) expect_ok(kith_share(world, debtors[i], object_of(Mesh_id, i)));
    kith_iter it = kith_query_iter(world, QUERY({.id = PAIR(Owes, KITH_ANY)}, KITH_HAS(Mesh)));
    for (int visit = 0; visit < 4; visit++) {
        expect(kith_next(&it));
        expect_eq(it.count, 1);
        expect_eq(it.entities[0], debtors[visit / 2]);
    }
    expect(!kith_next(&it));
}
