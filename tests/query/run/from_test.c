/* Terms that look on one fixed entity. */
#include "support/support.h"

WorldTest(from, every_batch_gets_the_one_value_and_its_owner, EACH_STORAGE) {
    expect_ok(kith_add(world, KITH_GLOBAL, Health_id, NUMBER(7)));
    SPAWN(1, Position_id);
    SPAWN(2, Position_id, Health_id);
    size_t visits = 0;
    kith_query *query = QUERY(KITH_IN(Position), FROM(Health, KITH_GLOBAL));
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it); visits += it.count) {
        expect_eq(KITH_SINGLE(&it, Health, 1)->points, 7);
        expect_eq(kith_matched(&it, 1), Health_id);
        expect_eq(kith_owner(&it, 1), KITH_GLOBAL);
        expect_eq(kith_owner(&it, 0), KITH_NULL);
    }
    expect_eq(visits, 2);
}

WorldTest(from, the_source_switches_the_whole_query_on_and_off, EACH_STORAGE | EACH_TIMING) {
    const kith_entity source = kith_create(world);
    const kith_entity entity = SPAWN(1, Position_id);
    kith_query *with = QUERY(KITH_IN(Position), FROM(Frozen, source));
    kith_query *without = QUERY(KITH_IN(Position), {Frozen_id, KITH_WITHOUT, .from = source});
    expect_no_matches(with);
    expect_matches(without, entity);

    apply(kith_add(world, source, Frozen_id, NULL));
    expect_matches(with, entity);
    expect_no_matches(without);
}

WorldTest(from, the_value_is_found_after_its_owner_has_moved, EACH_STORAGE) {
    const kith_entity source = SPAWN(7, Owned_id);
    kith_query *query = QUERY(FROM(Owned, source));
    expect_matches(query, source);
    expect_ok(kith_add(world, source, Position_id, NULL));
    expect_ok(kith_add(world, source, KITH_DISABLED, NULL));
    SPAWN_CROWD(100, Position_id, Owned_id);
    expect_ok(kith_gc(world));

    kith_iter it;
    start_loop(&it, query);
    expect_eq(number_in(kith_single(&it, 0, Owned_id), Owned_id), 7);
    kith_iter_stop(&it);
}

WorldTest(from, a_dead_source_is_absent_even_when_its_slot_is_reused, EACH_STORAGE) {
    const kith_entity source = SPAWN(1, Health_id);
    kith_query *early = QUERY(FROM(Health, source));
    expect_ok(kith_destroy(world, source));
    SPAWN(2, Health_id);
    expect_no_matches(early);
    expect_no_matches(QUERY(FROM(Health, source)));

    kith_iter it;
    start_loop(&it, QUERY({Health_id, KITH_OPTIONAL, .from = source}));
    expect(KITH_SINGLE(&it, Health, 0) == NULL);
    expect_eq(kith_matched(&it, 0), KITH_NULL);
    expect_eq(kith_owner(&it, 0), KITH_NULL);
    kith_iter_stop(&it);
}

WorldTest(from, a_source_can_meet_a_group_for_every_entity, EACH_STORAGE) {
    const kith_entity own = SPAWN(1, Velocity_id);
    const kith_entity other = SPAWN(2, Position_id);
    kith_query *query = QUERY(EITHER(Velocity), {Health_id, KITH_ANY_OF, .from = KITH_GLOBAL});
    expect_matches(query, own);
    expect_ok(kith_add(world, KITH_GLOBAL, Health_id, NULL));
    expect_matches(query, own, other);
}

WorldTest(from, a_single_value_is_written_only_by_a_term_that_says_so, EACH_STORAGE) {
    const kith_entity source = SPAWN(1, Health_id);
    kith_iter it;
    start_loop(&it, QUERY(FROM(Health, source)));
    expect_refusal(KITH_SINGLE_MUT(&it, Health, 0), KITH_ERR_TYPE, "kith_single_mut");
    kith_iter_stop(&it);

    start_loop(&it, QUERY({Health_id, .access = KITH_WRITE, .from = source}));
    KITH_SINGLE_MUT(&it, Health, 0)->points = 2;
    expect_eq(number_of(source, Health_id), 2);
    kith_iter_stop(&it);
}
