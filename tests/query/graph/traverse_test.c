#include "support/support.h"

static kith_id Within_id;

/* Each is the source of the one before. Were a search repeated, or recursive, a test on such a
 * chain would not end. */
static const kith_entity *chain_of(size_t length, kith_id relation) {
    const kith_entity *chain = create_crowd(length);
    for (size_t i = 1; i < length; i++)
        expect_ok(kith_add(world, chain[i], kith_pair(relation, chain[i - 1]), NULL));
    return chain;
}

#define VISITS(...) visit_count(query_from(&(kith_query_desc){{__VA_ARGS__}, .gather = true}))

enum { DEEP = 200000 };

RelationTest(traverse, up_finds_the_nearest_holder, EACH_STORAGE) {
    const kith_entity *chain = chain_of(5, Inside_id);
    expect_ok(kith_add(world, chain[0], Health_id, NUMBER(10)));
    expect_ok(kith_add(world, chain[2], Health_id, NUMBER(12)));
    const kith_entity above[] = {0, chain[0], chain[0], chain[2], chain[2]};
    const kith_entity here_or_above[] = {chain[0], chain[0], chain[2], chain[2], chain[2]};
    kith_query *query = QUERY({Health_id, KITH_OPTIONAL, .via = KITH_UP(Inside_id)},
                              KITH_VIA(Health, KITH_SELF_OR_UP(Inside_id)));
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it); visits += it.count) {
        const size_t depth = kith_entity_slot(it.entities[0]) - kith_entity_slot(chain[0]);
        expect(kith_is_single(&it, 0) && kith_is_single(&it, 1));
        expect_eq(kith_owner(&it, 0), above[depth]);
        expect(KITH_SINGLE(&it, Health, 1) == kith_get(world, here_or_above[depth], Health_id));
    }
    expect_eq(visits, 5);
}

RelationTest(traverse, a_deep_chain_is_climbed_once, ONCE) {
    const kith_entity *chain = chain_of(DEEP, ChildOf_id);
    expect_ok(kith_add(world, chain[0], Health_id, NULL));
    expect_eq(VISITS(KITH_VIA(Health, KITH_UP(ChildOf_id))), DEEP - 1);
    expect_eq(VISITS({Frozen_id, KITH_WITHOUT, .via = KITH_SELF_OR_UP(ChildOf_id)}), DEEP);
}

RelationTest(traverse, the_pairs_above_are_listed_without_climbing_again, EACH_STORAGE) {
    const kith_entity *chain = chain_of(DEEP, ChildOf_id);
    expect_ok(kith_add(world, chain[0], PAIR(Likes, chain[1]), NULL));
    expect_ok(kith_add(world, chain[DEEP / 2], PAIR(Likes, chain[2]), NULL));
    expect_eq(VISITS({PAIR(Likes, KITH_VAR(0)), .via = KITH_UP(ChildOf_id)}), DEEP / 2 * 3 - 2);
    expect_eq(VISITS({PAIR(Likes, KITH_VAR(0)), .via = KITH_SELF_OR_UP(ChildOf_id)}), DEEP / 2 * 3);
}

RelationTest(traverse, a_deep_transitive_chain_is_searched_once_for_each_target, ONCE) {
    for (int exclusive = 0; exclusive < 2; exclusive++) {
        restart_world();
        Within_id = TYPE("Within", .storage = KITH_STORAGE_SPARSE, .exclusive = exclusive,
                         .acyclic = true, .transitive = true);
        const kith_entity *chain = chain_of(DEEP, Within_id);
        for (size_t i = 0; i < 3; i++) expect_ok(kith_add(world, chain[i], Health_id, NULL));
        expect_ok(kith_add(world, chain[DEEP - 1], Frozen_id, NULL));
        expect_eq(VISITS({.id = PAIR(Within, chain[0])}), DEEP - 1);
        expect_eq(VISITS({PAIR(Within, chain[DEEP / 2]), .match = KITH_WITHOUT}), DEEP / 2 + 1);
        expect_eq(VISITS({.id = PAIR(Within, KITH_VAR(0))}, KITH_FROM(Health, KITH_VAR(0))),
                  3 * DEEP - 6);
        expect_eq(VISITS(KITH_HAS(Frozen), {.id = PAIR(Within, KITH_VAR(0))}), DEEP - 1);
        expect_eq(VISITS({PAIR(Within, KITH_THIS), .from = chain[DEEP - 1]}), DEEP - 1);
        expect_eq(VISITS({PAIR(Within, KITH_THIS), .from = KITH_VAR(0)},
                         {Frozen_id, .from = KITH_VAR(0)}),
                  DEEP - 1);
    }
}

/* There are 2^40 paths from the bottom to the top. */
RelationTest(traverse, diamonds_give_no_answer_twice, EACH_STORAGE) {
    enum { LAYERS = 41 };
    Within_id = TYPE("Within", .acyclic = true, .transitive = true);
    const kith_entity *nodes = create_crowd((size_t)2 * LAYERS);
    for (size_t i = 2; i < (size_t)2 * LAYERS; i++) {
        for (size_t side = 0; side < 2; side++)
            expect_ok(kith_add(world, nodes[i], PAIR(Within, nodes[i / 2 * 2 - 2 + side]), NULL));
    }
    expect_eq(VISITS({.id = PAIR(Within, nodes[0])}), (size_t)2 * LAYERS - 2);
    expect_eq(VISITS({PAIR(Within, kith_create(world)), .match = KITH_WITHOUT}),
              (size_t)2 * LAYERS + 1);
    expect_eq(VISITS({.id = PAIR(Within, KITH_VAR(0))}), (size_t)2 * LAYERS * (LAYERS - 1));
    expect_eq(VISITS({.id = PAIR(Within, KITH_ANY_TARGET)}), 4 * (LAYERS - 1));
    expect(!kith_has(world, nodes[4], PAIR(Within, nodes[0])));
}

RelationTest(traverse, a_steady_run_takes_no_memory_and_the_collector_gets_it_back, EACH_STORAGE) {
    const kith_entity *chain = chain_of(5000, ChildOf_id);
    expect_ok(kith_add(world, chain[0], Health_id, NULL));
    kith_query *query = QUERY(KITH_VIA(Health, KITH_UP(ChildOf_id)),
                              {PAIR(ChildOf, KITH_THIS), .from = KITH_VAR(0)});
    expect_ok(kith_gc(world));
    const size_t before = heap.live_bytes;
    for (int run = 0; run < 2; run++) expect_eq(kith_query_count(world, query), 4998);
    expect(heap.live_bytes > before + 30000);
    heap_fail_after(0, FAIL_FOR_GOOD);
    expect_eq(kith_query_count(world, query), 4998);
    expect(!heap_recover());
    expect_ok(kith_gc(world));
    expect(heap.live_bytes < before + 10000);
}
