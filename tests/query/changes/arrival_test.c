/* `changed` terms see each entity that newly matches, though nothing wrote its value. */
#include "support/support.h"

WorldTest(arrival, a_new_entity_arrives, EACH_STORAGE | EACH_TIMING) {
    const kith_entity original = SPAWN(1, Position_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position));
    begin_changes();
    const kith_entity spawned = SPAWN(2, Position_id);
    expect_ok(end_changes());
    expect_changes(query, spawned);

    kith_entity pair[2];
    apply(kith_spawn_many(world, &(kith_value){.id = Position_id}, 1, 2, pair));
    expect_changes(query, pair[0], pair[1]);

    begin_changes();
    const kith_entity copy = clone_of(original);
    expect_ok(end_changes());
    expect_changes(query, copy);
}

WorldTest(arrival, it_arrives_with_the_last_id_that_it_lacked, EACH_STORAGE | EACH_TIMING) {
    const kith_entity placed = SPAWN(1, Position_id);
    const kith_entity frozen = SPAWN(2, Frozen_id);
    SPAWN(3, Position_id, Frozen_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position), KITH_HAS(Frozen));
    apply(kith_add(world, placed, Frozen_id, NULL));
    expect_changes(query, placed);
    apply(kith_add(world, frozen, Position_id, NULL));
    expect_changes(query, frozen);
}

WorldTest(arrival, it_arrives_when_it_loses_what_excluded_it, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Position_id, Frozen_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position), KITH_NOT(Frozen));
    apply(kith_remove(world, entity, Frozen_id));
    expect_changes(query, entity);
    apply(kith_enable(world, entity, false));
    expect_no_changes(query);
    apply(kith_enable(world, entity, true));
    expect_changes(query, entity);
}

WorldTest(arrival, a_whole_table_arrives_by_a_bulk_call, EACH_STORAGE | EACH_TIMING) {
    enum { COUNT = 3000 };
    expect_ok(kith_spawn_many(world, &(kith_value){.id = Position_id}, 1, COUNT, NULL));
    kith_query *frozen = SETTLED_QUERY(KITH_CHANGED(Position), KITH_HAS(Frozen));
    kith_query *thawed = SETTLED_QUERY(KITH_CHANGED(Position), KITH_NOT(Frozen));
    apply(kith_add_all(world, EVERYTHING(), Frozen_id, NULL));
    expect_eq(changes_of(frozen).count, COUNT);
    expect_no_changes(thawed);
    apply(kith_remove_all(world, EVERYTHING(), Frozen_id));
    expect_eq(changes_of(thawed).count, COUNT);
}

RelationTest(arrival, it_arrives_by_a_pair_or_a_hold, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Position_id);
    const kith_entity mesh = object_of(Mesh_id, 2);
    kith_query *likers =
        SETTLED_QUERY(KITH_CHANGED(Position), {.id = PAIR(Likes, KITH_ANY_TARGET)});
    kith_query *sharers = SETTLED_QUERY(KITH_CHANGED(Position), KITH_IN(Mesh));
    apply(kith_add(world, entity, PAIR(Likes, entity), NULL));
    expect_changes(likers, entity);
    apply(kith_share(world, entity, mesh));
    expect_changes(sharers, entity);
}

RelationTest(arrival, it_arrives_when_a_target_that_excluded_it_dies, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bank = kith_create(world);
    const kith_entity debtor = SPAWN(1, Position_id, PAIR(Owes, bank));
    const kith_term free_of_debt = {.id = PAIR(Owes, KITH_ANY), .match = KITH_WITHOUT};
    const kith_term free_of_pairs = {.id = KITH_PAIR(KITH_ANY_TYPE, bank), .match = KITH_WITHOUT};
    kith_query *by_type = SETTLED_QUERY(KITH_CHANGED(Position), free_of_debt);
    kith_query *by_target = SETTLED_QUERY(KITH_CHANGED(Position), free_of_pairs);
    apply(kith_destroy(world, bank));
    expect_changes(by_type, debtor);
    expect_changes(by_target, debtor);
}

RelationTest(arrival, it_arrives_by_way_of_its_target, EACH_STORAGE | EACH_TIMING) {
    const kith_entity leader = kith_create(world);
    const kith_entity follower = SPAWN(1, Position_id, PAIR(Follows, leader));
    const kith_entity loner = SPAWN(2, Position_id);
    kith_query *led = SETTLED_QUERY(KITH_CHANGED(Position), {.id = Health_id, .via = Follows_id});
    kith_query *unled = SETTLED_QUERY(KITH_CHANGED(Position),
                                      {.id = Health_id, .match = KITH_WITHOUT, .via = Follows_id});
    apply(kith_add(world, leader, Health_id, NULL));
    expect_changes(led, follower);
    apply(kith_add(world, loner, PAIR(Follows, leader), NULL));
    expect_changes(led, loner);
    expect_no_changes(unled);
    apply(kith_remove(world, leader, Health_id));
    expect_changes(unled, follower, loner);
}

RelationTest(arrival, none_arrives_by_a_type_that_only_another_query_reads, EACH_STORAGE) {
    enum { CROWD = 1000 };
    const kith_entity *crowd = create_crowd(CROWD);
    const kith_entity leader = SPAWN(1, Health_id);
    SPAWN(2, Position_id, PAIR(Follows, leader));
    kith_query *led = SETTLED_QUERY(KITH_CHANGED(Position), {.id = Health_id, .via = Follows_id});
    SETTLED_QUERY(KITH_CHANGED(Position), {.id = Velocity_id, .via = Follows_id});
    expect_ok(kith_add(world, leader, Velocity_id, NULL));
    expect_no_changes(led);
    for (size_t i = 0; i < CROWD; i++) expect_ok(kith_add(world, crowd[i], Velocity_id, NULL));
    expect_no_changes(led);
}

RelationTest(arrival, each_query_hears_of_its_own_type_among_very_many, EACH_STORAGE) {
    enum { TYPES = 70 };
    const kith_entity leader = kith_create(world);
    const kith_entity follower = SPAWN(1, Position_id, PAIR(Follows, leader));
    kith_id tags[TYPES];
    kith_query *queries[TYPES];
    for (size_t i = 0; i < TYPES; i++) {
        tags[i] = TYPE(.name = (char[]){'T', (char)('a' + i / 10), (char)('0' + i % 10), 0});
        queries[i] = SETTLED_QUERY(KITH_CHANGED(Position), {.id = tags[i], .via = Follows_id});
    }
    for (size_t i = 0; i < TYPES; i++) {
        expect_no_changes(queries[i]);
        expect_ok(kith_add(world, leader, tags[i], NULL));
        expect_changes(queries[i], follower);
    }
}

RelationTest(arrival, none_is_missed_behind_a_target_that_changed_over_and_over, EACH_STORAGE) {
    enum { FOLLOWERS = 2000, TOGGLES = 50 };
    const kith_entity *leaders = SPAWN_CROWD(2, Velocity_id);
    SPAWN_CROWD(FOLLOWERS, Position_id, PAIR(Follows, leaders[0]));
    const kith_entity last = SPAWN(1, Position_id, Wide_id, PAIR(Follows, leaders[1]));
    kith_query *led = SETTLED_QUERY(KITH_CHANGED(Position), {.id = Health_id, .via = Follows_id});
    for (size_t i = 0; i < TOGGLES; i++) {
        expect_ok(kith_add(world, leaders[0], Health_id, NULL));
        expect_ok(kith_remove(world, leaders[0], Health_id));
    }
    expect_ok(kith_add(world, leaders[1], Health_id, NULL));
    expect_changes(led, last);
    expect_no_changes(led);
}

WorldTest(arrival, all_arrive_by_way_of_one_entity, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Position_id);
    const kith_entity boss = kith_create(world);
    kith_query *with = SETTLED_QUERY(KITH_CHANGED(Position), FROM(Health, boss));
    kith_query *without = SETTLED_QUERY(KITH_CHANGED(Position),
                                        {.id = Health_id, .match = KITH_WITHOUT, .from = boss});
    apply(kith_add(world, boss, Health_id, NULL));
    expect_changes(with, entity);
    expect_no_changes(without);
    apply(kith_destroy(world, boss));
    expect_changes(without, entity);
}

WorldTest(arrival, one_that_the_loop_itself_queued_shows_in_the_next_run, EACH_STORAGE) {
    SPAWN(1, Position_id);
    kith_query *query = QUERY({.id = Position_id, .changed = true});
    kith_entity spawned = KITH_NULL;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        spawned = SPAWN(2, Position_id);
    }
    expect(spawned != KITH_NULL);
    expect_changes(query, spawned);
}

WorldTest(arrival, it_arrives_in_a_table_that_was_collected_and_made_again, EACH_STORAGE) {
    SPAWN(1, Position_id, Velocity_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position));
    expect_ok(kith_world_clear(world));
    expect_ok(kith_gc(world));
    expect_no_changes(query);
    expect_changes(query, SPAWN(2, Position_id, Velocity_id));
}

WorldTest(arrival, freeing_one_query_does_not_blind_another, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_query *freed = QUERY(KITH_CHANGED(Position), KITH_HAS(Frozen));
    kith_query *kept = SETTLED_QUERY(KITH_CHANGED(Position), KITH_HAS(Frozen));
    kith_query_free(freed);
    expect_ok(kith_add(world, entity, Frozen_id, NULL));
    expect_changes(kept, entity);
    expect_ok(kith_set(world, entity, Position_id, NUMBER(2)));
    expect_changes(kept, entity);
}
