/* The events of calls that change many entities: bulk calls, cascades and clearing. */
#include "support/support.h"

WorldTest(bulk_event, spawning_and_destroying_many_raise_each_value, EACH_STORAGE | EACH_TIMING) {
    const Health healths[] = {{1}, {2}};
    const kith_value value = {Health_id, healths, sizeof(Health)};
    kith_entity pair[2];
    watch(Health_id);
    apply(kith_spawn_many(world, &value, 1, 2, pair));
    expect_events(ADDED(pair[0], Health_id, 1), ADDED(pair[1], Health_id, 2));
    apply(kith_destroy_many(world, LIST_OF(kith_entity, pair[0], pair[1], pair[0]), 3));
    expect_event_set(REMOVED(pair[0], Health_id, 1), REMOVED(pair[1], Health_id, 2));

    apply(kith_spawn_many(world, &value, 1, 2, NULL));
    expect_eq(skip_events(), 2);
}

WorldTest(bulk_event, each_match_raises_what_its_single_call_would, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bare = SPAWN(1, Position_id);
    const kith_entity owner = SPAWN(2, Position_id, Owned_id);
    kith_query *query = QUERY(KITH_HAS(Position));
    SPAWN(3, Owned_id);
    watch(Owned_id);

    apply(kith_add_all(world, query, Owned_id, NUMBER(4)));
    expect_events(ADDED(bare, Owned_id, 4));
    apply(kith_remove_all(world, query, Owned_id));
    expect_event_set(REMOVED(bare, Owned_id, 4), REMOVED(owner, Owned_id, 2));
    apply(kith_remove_all(world, query, Owned_id));
    apply(kith_add(world, owner, Owned_id, NUMBER(5)));
    expect_events(ADDED(owner, Owned_id, 5));
    apply(kith_set_all(world, query, Owned_id, NUMBER(6)));
    expect_event_set(ADDED(bare, Owned_id, 6), OVERWRITTEN(owner, Owned_id, 6));
    apply(kith_destroy_all(world, query));
    expect_event_set(REMOVED(bare, Owned_id, 6), REMOVED(owner, Owned_id, 6));
}

WorldTest(bulk_event, a_large_table_raises_one_event_for_each_row, EACH_STORAGE | EACH_TIMING) {
    enum { COUNT = 2000 };
    expect_ok(kith_spawn_many(world, &(kith_value){.id = Position_id}, 1, COUNT, NULL));
    kith_query *query = QUERY(KITH_HAS(Position));
    watch(Owned_id);
    apply(kith_add_all(world, query, Owned_id, NUMBER(1)));
    expect_eq(skip_events(), COUNT);
    apply(kith_remove_all(world, query, Owned_id));
    expect_eq(skip_events(), COUNT);
    apply(kith_set_all(world, query, Owned_id, NUMBER(2)));
    apply(kith_destroy_all(world, query));
    expect_eq(skip_events(), 2 * COUNT);
    expect_eq(ledger.live, 0);
}

RelationTest(bulk_event, a_match_of_several_pairs_raises_one_event, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *friends = create_crowd(2);
    const kith_entity bob = SPAWN(0, PAIR(Likes, friends[0]), PAIR(Likes, friends[1]));
    kith_query *query = QUERY({.id = PAIR(Likes, KITH_ANY_TARGET)});
    watch(Health_id);
    apply(kith_set_all(world, query, Health_id, NUMBER(1)));
    apply(kith_destroy_all(world, query));
    expect_events(ADDED(bob, Health_id, 1), REMOVED(bob, Health_id, 1));
}

RelationTest(bulk_event, old_targets_all_go_before_a_new_one_comes, EACH_STORAGE | EACH_TIMING) {
    const kith_id old = PAIR(Inside, kith_create(world));
    const kith_id new = PAIR(Inside, kith_create(world));
    const kith_entity *movers = SPAWN_CROWD(2, Position_id, old);
    const kith_entity resident = SPAWN(2, Position_id, new);
    watch(PAIR(Inside, KITH_ANY));
    apply(kith_set_all(world, QUERY(KITH_HAS(Position)), new, NUMBER(7)));
    claim_first(REMOVED(movers[0], old, 0), REMOVED(movers[1], old, 1));
    expect_event_set(ADDED(movers[0], new, 7), ADDED(movers[1], new, 7),
                     OVERWRITTEN(resident, new, 7));
}

static kith_query *owners;

static void trace_owner_count(kith_entity entity) {
    trace((char)('0' + kith_query_count(world, owners)));
    expect_ok(kith_add(world, entity, Frozen_id, NULL));
}

WorldTest(bulk_event, it_is_one_call_and_what_is_queued_follows_it, EACH_STORAGE | EACH_TIMING) {
    SPAWN_CROWD(2, Position_id);
    SPAWN(0, Position_id, Velocity_id);
    kith_query *all = QUERY(KITH_HAS(Position));
    owners = QUERY(KITH_HAS(Owned));
    react(KITH_ON_ADD, Owned_id, trace_owner_count);
    react(KITH_ON_REMOVE, Owned_id, trace_owner_count);
    OBSERVER(.id = Frozen_id, .events = KITH_ON_ADD, .fn = trace_observer, .ctx = letter('f'));

    apply(kith_add_all(world, all, Owned_id, NULL));
    expect_trace("333fff");
    apply(kith_remove_all(world, all, Frozen_id));
    apply(kith_remove_all(world, all, Owned_id));
    expect_trace("333fff");
}

enum { GENERATIONS = 4 };

/* A line of descent, numbered from its root, in which neither slots nor rows follow the depth. */
static const kith_entity *grow_line(kith_id relation) {
    static const int32_t births[GENERATIONS] = {2, 0, 3, 1};
    kith_entity *line = scratch(GENERATIONS, sizeof *line);
    for (size_t i = 0; i < GENERATIONS; i++) line[births[i]] = SPAWN(births[i], Owned_id);
    for (size_t i = 1; i < GENERATIONS; i++) {
        expect_ok(kith_add(world, line[i], KITH_PAIR(relation, line[i - 1]), NULL));
    }
    return line;
}

static void expect_children_first(const kith_entity *line) {
    expect_events(REMOVED(line[3], Owned_id, 3), REMOVED(line[2], Owned_id, 2),
                  REMOVED(line[1], Owned_id, 1), REMOVED(line[0], Owned_id, 0));
}

RelationTest(bulk_event, a_cascade_raises_children_before_parents, EACH_STORAGE | EACH_TIMING) {
    watch(Owned_id);
    for (const kith_id *relation = LIST_OF(kith_id, ChildOf_id, PartOf_id); *relation; relation++) {
        const kith_entity *line = grow_line(*relation);
        skip_events();
        apply(kith_destroy(world, line[0]));
        expect_children_first(line);
    }
}

WorldTest(bulk_event, children_come_first_however_they_are_listed, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *line = grow_line(ChildOf_id);
    watch(Owned_id);
    apply(kith_destroy_many(world, LIST_OF(kith_entity, line[2], line[0], line[3]), 3));
    expect_children_first(line);

    line = grow_line(ChildOf_id);
    skip_events();
    apply(kith_destroy_all(world, QUERY(KITH_HAS(Owned))));
    expect_children_first(line);

    line = grow_line(ChildOf_id);
    skip_events();
    expect_ok(kith_world_clear(world));
    expect_children_first(line);
}

RelationTest(bulk_event, a_child_comes_first_even_if_it_dies_by_a_shorter_path, EACH_STORAGE) {
    const kith_entity *line = grow_line(ChildOf_id);
    expect_ok(kith_add(world, line[3], PAIR(PartOf, line[0]), NULL));
    watch(Owned_id);
    expect_ok(kith_destroy(world, line[0]));
    expect_children_first(line);
}

static void expect_whole_line(kith_entity entity) {
    (void)entity;
    expect_eq(matches_of(owners).count, GENERATIONS);
    expect_eq(ledger.live, GENERATIONS);
    trace('w');
}

WorldTest(bulk_event, a_cascade_changes_nothing_until_all_have_heard, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *line = grow_line(ChildOf_id);
    owners = QUERY(KITH_IN(Owned));
    react(KITH_ON_REMOVE, Owned_id, expect_whole_line);
    apply(kith_destroy(world, line[0]));
    expect_trace("wwww");
}

RelationTest(bulk_event, clearing_raises_every_id_and_keeps_the_observers, EACH_STORAGE) {
    const kith_entity hidden = SPAWN(1, Owned_id, KITH_DISABLED);
    const kith_entity debtor = SPAWN(2, PAIR(Owes, hidden));
    expect_ok(kith_share(world, debtor, object_of(Mesh_id, 3)));
    expect_ok(kith_add(world, KITH_GLOBAL, Health_id, NUMBER(4)));
    expect_ok(kith_add(world, KITH_GLOBAL, PAIR(Likes, debtor), NULL));
    watch(ANY_ID);
    expect_ok(kith_world_clear(world));
    expect_event_set(REMOVED(hidden, Owned_id, 1), REMOVED(debtor, PAIR(Owes, hidden), 2),
                     REMOVED(debtor, Mesh_id, 3), REMOVED(KITH_GLOBAL, Health_id, 4),
                     REMOVED(KITH_GLOBAL, PAIR(Likes, debtor), 0));

    const kith_entity newcomer = SPAWN(5, Health_id);
    expect_events(ADDED(newcomer, Health_id, 5));
}

static void leave_an_heir(kith_entity entity) {
    SPAWN(number_of(entity, Health_id), Owned_id);
}

WorldTest(bulk_event, what_is_spawned_while_clearing_outlives_it, EACH_STORAGE) {
    SPAWN(7, Health_id);
    react(KITH_ON_REMOVE, Health_id, leave_an_heir);
    expect_ok(kith_world_clear(world));
    const Matches heirs = matches_of(EVERYTHING());
    expect_eq(heirs.count, 1);
    expect_eq(number_of(heirs.entities[0], Owned_id), 7);
}
