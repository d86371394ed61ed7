/* Sorted queries: when they read their keys, and where from. */
#include "support/support.h"

static kith_query *by_number(bool gather) {
    return query_from(
        &(kith_query_desc){{KITH_INOUT(Follows)}, .gather = gather, .sort.member = "number"});
}

static int32_t *key_of(kith_entity entity) {
    return kith_get_mut(world, entity, Follows_id);
}

RelationTest(sorted, a_key_is_noticed_though_it_was_written_through_an_old_pointer, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(3, Follows_id);
    int32_t *key = key_of(crowd[0]);
    kith_query *query = by_number(false);
    expect_sequence(changes_of(query), crowd[0], crowd[1], crowd[2]);
    *key = 3;
    expect_sequence(changes_of(query), crowd[1], crowd[2], crowd[0]);
    *key = 2;
    expect_sequence(changes_of(query), crowd[1], crowd[0], crowd[2]);
}

RelationTest(sorted, a_run_inside_another_keeps_its_order_while_keys_change, EACH_STORAGE) {
    enum { COUNT = 700 };
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Follows_id);
    kith_query *query = by_number(true);
    kith_query *twin = by_number(true);
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        for (size_t i = 0; i < it.count; i++, visits++) {
            expect_eq(it.entities[i], crowd[visits]);
            *(int32_t *)KITH_GATHERED_MUT(&it, Follows, 0)[i] = -(int32_t)visits;
        }
        const Listing inner = changes_of(query);
        expect_eq(inner.count, COUNT);
        for (size_t i = 0; i < COUNT; i++) expect_eq(inner.entities[i], crowd[i]);
        expect_eq(changes_of(twin).entities[0], crowd[visits - 1]);
    }
    expect_eq(visits, COUNT);
    const Listing after = changes_of(query);
    for (size_t i = 0; i < COUNT; i++) expect_eq(after.entities[i], crowd[COUNT - 1 - i]);
}

RelationTest(sorted, the_order_stands_until_the_last_of_interleaved_loops_has_ended, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(2, Follows_id);
    kith_query *query = by_number(false);
    kith_iter first;
    kith_iter second;
    start_loop(&first, query);
    start_loop(&second, query);
    *key_of(crowd[0]) = 9;
    kith_iter_stop(&first);
    expect_sequence(changes_of(query), crowd[0], crowd[1]);
    kith_iter_stop(&second);
    expect_sequence(changes_of(query), crowd[1], crowd[0]);
}

RelationTest(sorted, ties_go_by_slot_and_not_by_age_in_either_direction, EACH_STORAGE) {
    const kith_entity doomed = kith_create(world);
    const kith_entity elder = SPAWN(1, Follows_id);
    const kith_entity greater = SPAWN(2, Follows_id);
    kith_query *up = settled(by_number(false));
    kith_query *down = settled(query_from(
        &(kith_query_desc){{KITH_IN(Follows)}, .sort = {.member = "number", .descending = true}}));
    expect_ok(kith_destroy(world, doomed));
    const kith_entity heir = SPAWN(1, Follows_id);
    expect_eq(kith_entity_slot(heir), kith_entity_slot(doomed));
    expect_sequence(changes_of(up), heir, elder, greater);
    expect_sequence(changes_of(down), greater, heir, elder);
}

static int compare_remainders(const void *a, const void *b, void *ctx) {
    const int32_t divisor = *(const int32_t *)ctx;
    return number_in(a, Owned_id) % divisor - number_in(b, Owned_id) % divisor;
}

WorldTest(sorted, a_function_gets_its_context_and_the_values_where_they_are_now,
          EACH_STORAGE | EACH_HEAP) {
    int32_t divisor = 2;
    const kith_entity *crowd = SPAWN_CROWD(4, Position_id, Owned_id);
    kith_query *query =
        query_from(&(kith_query_desc){{KITH_HAS(Position), KITH_IN(Owned)},
                                      .sort = {1, .compare = compare_remainders, &divisor}});
    expect_sequence(changes_of(query), crowd[0], crowd[2], crowd[1], crowd[3]);
    SPAWN_CROWD(1000, Owned_id);
    expect_ok(kith_add(world, crowd[0], Frozen_id, NULL));
    divisor = 3;
    expect_sequence(changes_of(query), crowd[0], crowd[3], crowd[1], crowd[2]);
}

static int compare_and_count(const void *a, const void *b, void *calls) {
    ++*(size_t *)calls;
    return number_in(b, Health_id) - number_in(a, Health_id);
}

WorldTest(sorted, a_few_matches_among_many_candidates_are_not_sorted_again, ONCE) {
    enum { MATCHES = 50, OTHERS = 5000 };
    size_t calls = 0;
    const kith_entity leader = SPAWN(1, Position_id);
    SPAWN_CROWD(OTHERS, Health_id, PAIR(ChildOf, kith_create(world)));
    SPAWN_CROWD(MATCHES, Health_id, PAIR(ChildOf, leader));
    kith_query *query =
        settled(query_from(&(kith_query_desc){{KITH_IN(Health), KITH_VIA(Position, ChildOf_id)},
                                              .sort = {.compare = compare_and_count, &calls}}));
    settled(query_from(&(kith_query_desc){{KITH_IN(Velocity)}, .order_by_depth = ChildOf_id}));

    /* More candidates; then more of what only the other query reads than the journal holds. */
    const struct {
        size_t count;
        kith_id type;
    } crowds[] = {{OTHERS / 10, Health_id},
                  {OTHERS / 2 + 1000, Velocity_id},
                  {(size_t)OTHERS * 4, Velocity_id}};
    for (size_t i = 0; i < COUNT_OF(crowds); i++) {
        SPAWN_CROWD(crowds[i].count, crowds[i].type);
        calls = 0;
        expect_eq(changes_of(query).count, MATCHES);
        expect_eq(calls, MATCHES - 1);
    }
}

static int compare_at_whim(const void *a, const void *b, void *calls) {
    (void)a, (void)b;
    return (int)(++*(uint32_t *)calls * 2654435761U >> 30) - 2;
}

WorldTest(sorted, a_function_that_is_no_order_still_gives_each_match_once, ONCE) {
    enum { COUNT = 300 };
    uint32_t calls = 0;
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Health_id);
    kith_query *query = query_from(
        &(kith_query_desc){{KITH_IN(Health)}, .sort = {.compare = compare_at_whim, &calls}});
    for (size_t gone = 0; gone < 5; gone++) {
        const Listing visits = changes_of(query);
        expect_eq(visits.count, COUNT - gone);
        for (size_t i = gone; i < COUNT; i++) expect(is_listed(visits, crowd[i]));
        expect_ok(kith_destroy(world, crowd[gone]));
    }
}

RelationTest(sorted, the_key_may_be_a_targets_or_a_shared_objects, EACH_STORAGE) {
    const kith_entity *parents = SPAWN_CROWD(2, Follows_id);
    const kith_entity skins[] = {object_of(Skin_id, 1), object_of(Skin_id, 2)};
    const kith_entity ann = node(parents[1], NULL);
    const kith_entity bob = node(parents[0], NULL);
    expect_ok(kith_share(world, ann, skins[0]));
    expect_ok(kith_share(world, bob, skins[1]));
    kith_query *by_parent =
        query_from(&(kith_query_desc){{KITH_VIA(Follows, ChildOf_id)}, .sort.member = "number"});
    kith_query *by_skin = query_from(&(kith_query_desc){{KITH_IN(Skin)}, .sort.member = "number"});
    expect_sequence(changes_of(by_parent), bob, ann);
    expect_sequence(changes_of(by_skin), ann, bob);

    *key_of(parents[0]) = 5;
    expect_ok(kith_set(world, skins[0], Skin_id, NUMBER(5)));
    expect_sequence(changes_of(by_parent), ann, bob);
    expect_sequence(changes_of(by_skin), bob, ann);
}
