/* Observers and the queue: the events of queued calls, and the calls that observers queue. */
#include "support/support.h"

WorldTest(queued_event, events_wait_for_the_queue_and_keep_its_order, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    watch(Owned_id);
    kith_defer_begin(world);
    expect_ok(kith_add(world, entity, Owned_id, NUMBER(1)));
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(2)));
    expect_ok(kith_remove(world, entity, ANY_ID));
    expect_ok(kith_remove(world, entity, Owned_id));
    expect_no_events();
    expect_ok(kith_defer_end(world));
    expect_events(ADDED(entity, Owned_id, 1), OVERWRITTEN(entity, Owned_id, 2),
                  REMOVED(entity, Owned_id, 2));
    expect_eq(number_of(entity, Owned_id), ABSENT);
}

WorldTest(queued_event, a_value_is_overwritten_at_once_and_its_event_waits, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Health_id);
    watch(ANY_ID);
    kith_defer_begin(world);
    expect_ok(kith_add(world, entity, Frozen_id, NULL));
    expect_ok(kith_set(world, entity, Health_id, NUMBER(2)));
    expect_ok(kith_destroy(world, entity));
    expect_eq(number_of(entity, Health_id), 2);
    expect_no_events();
    expect_ok(kith_defer_end(world));
    claim_first(ADDED(entity, Frozen_id, 0));
    claim_first(OVERWRITTEN(entity, Health_id, 2));
    expect_event_set(REMOVED(entity, Frozen_id, 0), REMOVED(entity, Health_id, 2));
}

static void lose_health(kith_entity entity) {
    expect_ok(kith_remove(world, entity, Health_id));
}

WorldTest(queued_event, a_set_has_the_event_that_it_would_have_at_its_turn, EACH_STORAGE) {
    const kith_entity parent = kith_create(world);
    const kith_entity child = SPAWN(1, Health_id, PAIR(ChildOf, parent));
    const kith_entity other = SPAWN(2, Health_id);
    react(KITH_ON_ADD, Frozen_id, lose_health);
    watch(Health_id);
    kith_defer_begin(world);
    expect_ok(kith_add(world, other, Frozen_id, NULL));
    expect_ok(kith_set(world, other, Health_id, NUMBER(3)));
    expect_ok(kith_set(world, other, Health_id, NUMBER(4)));
    expect_ok(kith_set(world, other, Health_id, NUMBER(5)));
    expect_ok(kith_destroy(world, parent));
    expect_ok(kith_set(world, child, Health_id, NUMBER(6)));
    expect_ok(kith_defer_end(world));
    expect_events(REMOVED(other, Health_id, 2), ADDED(other, Health_id, 3),
                  OVERWRITTEN(other, Health_id, 4), OVERWRITTEN(other, Health_id, 5),
                  REMOVED(child, Health_id, 1));
}

RelationTest(queued_event, a_source_loses_its_pair_before_a_later_set_reaches_it, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    const kith_entity bob = SPAWN(1, PAIR(Owes, eve));
    watch(PAIR(Owes, KITH_ANY));
    kith_defer_begin(world);
    expect_ok(kith_destroy(world, eve));
    expect_ok(kith_set(world, bob, PAIR(Owes, eve), NUMBER(2)));
    expect_ok(kith_defer_end(world));
    expect_events(REMOVED(bob, PAIR(Owes, eve), 1));
}

RelationTest(queued_event, a_holder_loses_its_object_before_a_later_set_reaches_that, ONCE) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity holder = kith_create(world);
    expect_ok(kith_share(world, holder, mesh));
    watch(Mesh_id);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, holder, Mesh_id));
    expect_ok(kith_set(world, mesh, Mesh_id, NUMBER(2)));
    expect_ok(kith_defer_end(world));
    expect_events(REMOVED(holder, Mesh_id, 1));
    expect_eq(number_of(mesh, Mesh_id), 2);
}

static void set_twice(kith_entity entity) {
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(2)));
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(3)));
}

WorldTest(queued_event, sets_of_a_value_that_is_being_removed_go_with_it,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Owned_id);
    react(KITH_ON_REMOVE, Owned_id, set_twice);
    OBSERVER(.id = Owned_id, .events = KITH_ON_SET, .fn = log_event);
    apply(kith_remove(world, entity, Owned_id));
    expect_no_events();
    expect_eq(ledger.live, 0);
}

static void refreeze(kith_entity entity) {
    expect_ok(kith_remove(world, entity, Health_id));
    expect_ok(kith_set(world, entity, Frozen_id, NULL));
}

WorldTest(queued_event, a_set_of_a_tag_that_is_being_removed_goes_with_it,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Health_id, Frozen_id);
    react(KITH_ON_REMOVE, Frozen_id, refreeze);
    apply(kith_remove(world, entity, Frozen_id));
    expect(!kith_has(world, entity, Frozen_id));
}

static kith_entity scoreboard;

static void score(kith_entity entity) {
    (void)entity;
    expect_ok(kith_set(world, scoreboard, Health_id, NUMBER(number_of(scoreboard, Health_id) + 1)));
}

WorldTest(queued_event, what_an_observer_counts_on_another_entity_is_not_lost, EACH_STORAGE) {
    scoreboard = SPAWN(0, Health_id);
    const kith_entity *crowd = SPAWN_CROWD(3, Frozen_id);
    react(KITH_ON_REMOVE, Frozen_id, score);
    kith_defer_begin(world);
    for (size_t i = 0; i < 3; i++) {
        expect_ok(kith_destroy(world, crowd[i]));
        score(crowd[i]);
    }
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(scoreboard, Health_id), 6);
}

WorldTest(queued_event, an_ensured_value_is_announced_as_it_was_written, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    watch(Health_id);
    kith_defer_begin(world);
    Health *health = kith_ensure(world, entity, Health_id);
    health->points = 9;
    expect_ok(kith_defer_end(world));
    expect_events(ADDED(entity, Health_id, 9));
}

static void gain_owned(kith_entity entity) {
    expect_ok(kith_add(world, entity, Owned_id, NUMBER(5)));
    expect(!kith_has(world, entity, Owned_id));
}

WorldTest(queued_event, what_a_removal_adds_arrives_unless_the_entity_dies,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity *pair = SPAWN_CROWD(2, Health_id);
    react(KITH_ON_REMOVE, Health_id, gain_owned);
    apply(kith_remove(world, pair[0], Health_id));
    apply(kith_destroy(world, pair[1]));
    expect_eq(number_of(pair[0], Owned_id), 5);
    expect_dead(pair[1]);
    expect_eq(ledger.live, 1);
}

static void destroy(kith_entity entity) {
    expect_ok(kith_destroy(world, entity));
}

WorldTest(queued_event, an_observer_may_destroy_what_it_hears_of, EACH_STORAGE | EACH_TIMING) {
    react(KITH_ON_ADD, Owned_id, destroy);
    react(KITH_ON_REMOVE, Owned_id, destroy);
    watch(Owned_id);
    begin_changes();
    const kith_entity entity = SPAWN(1, Owned_id);
    expect_ok(end_changes());
    expect_events(ADDED(entity, Owned_id, 1), REMOVED(entity, Owned_id, 1));
    expect_dead(entity);
}

/* Numbers its offspring as in a binary heap. */
static void branch(kith_entity entity) {
    const int32_t number = number_of(entity, Owned_id);
    trace((char)('0' + number));
    if (number > 3) return;
    SPAWN(2 * number, Owned_id);
    SPAWN(2 * number + 1, Owned_id);
}

WorldTest(queued_event, what_observers_queue_is_applied_depth_first, EACH_STORAGE | EACH_TIMING) {
    react(KITH_ON_ADD, Owned_id, branch);
    begin_changes();
    SPAWN(1, Owned_id);
    SPAWN(9, Owned_id);
    expect_ok(end_changes());
    expect_trace("12453679");
}

static void heal(kith_entity entity) {
    expect_ok(kith_set(world, entity, Health_id, NUMBER(100)));
    trace('h');
}

WorldTest(queued_event, all_observers_of_a_call_run_before_what_they_queue,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Health_id);
    OBSERVER(.id = Health_id, .events = KITH_ON_SET, .fn = trace_observer, .ctx = letter('s'));
    react(KITH_ON_ADD, Frozen_id, heal);
    OBSERVER(.id = Frozen_id, .events = KITH_ON_ADD, .fn = trace_observer, .ctx = letter('f'));
    apply(kith_add(world, entity, Frozen_id, NULL));
    expect_trace("hfs");
}

static void ensure_health(kith_entity entity) {
    Health *health = kith_ensure(world, entity, Health_id);
    expect(health != NULL);
    health->points++;
}

WorldTest(queued_event, observers_of_one_call_ensure_the_same_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    react(KITH_ON_ADD, Frozen_id, ensure_health);
    react(KITH_ON_ADD, Frozen_id, ensure_health);
    apply(kith_add(world, entity, Frozen_id, NULL));
    expect_eq(number_of(entity, Health_id), 2);
}

WorldTest(queued_event, a_later_call_overwrites_what_an_observer_set, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    react(KITH_ON_ADD, Frozen_id, heal);
    watch(Health_id);
    begin_changes();
    expect_ok(kith_add(world, entity, Frozen_id, NULL));
    expect_ok(kith_set(world, entity, Health_id, NUMBER(1)));
    expect_ok(end_changes());
    expect_events(ADDED(entity, Health_id, 100), OVERWRITTEN(entity, Health_id, 1));
    expect_trace("h");
}

static void add_twice(kith_entity entity) {
    gain_owned(entity);
    gain_owned(entity);
    expect_ok(kith_add(world, entity, Frozen_id, NULL));
}

WorldTest(queued_event, a_failure_is_reported_but_the_call_succeeds, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    react(KITH_ON_ADD, Health_id, add_twice);
    expect_eq(kith_add(world, entity, Health_id, NULL), KITH_OK);
    expect_report(KITH_ERR_EXISTS, "kith_add", "Owned");
    expect(kith_has(world, entity, Frozen_id));
    expect_eq(ledger.live, 1);
}

static void leave_things_open(kith_entity entity) {
    kith_iter it;
    start_loop(&it, EVERYTHING());
    kith_defer_begin(world);
    gain_owned(entity);
}

WorldTest(queued_event, what_an_observer_leaves_open_is_closed, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    react(KITH_ON_ADD, Health_id, leave_things_open);
    apply(kith_add(world, entity, Health_id, NULL));
    expect_eq(number_of(entity, Owned_id), 5);
    expect_ok(kith_gc(world));
}

WorldTest(queued_event, a_run_of_like_calls_raises_an_event_for_each, EACH_STORAGE) {
    enum { COUNT = 100 };
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id);
    watch(Owned_id);
    kith_defer_begin(world);
    for (size_t i = 0; i < COUNT; i++) expect_ok(kith_add(world, crowd[i], Owned_id, NUMBER(i)));
    for (size_t i = 0; i < COUNT; i++) expect_ok(kith_remove(world, crowd[i], Owned_id));
    expect_ok(kith_defer_end(world));
    for (int32_t i = 0; i < COUNT; i++) claim_first(ADDED(crowd[i], Owned_id, i));
    for (int32_t i = 0; i < COUNT; i++) claim_first(REMOVED(crowd[i], Owned_id, i));
}
