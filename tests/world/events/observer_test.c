/* The events of single calls on components. */
#include "support/support.h"

WorldTest(observer, it_reads_the_value_that_is_added_set_or_removed, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(0, Position_id);
    watch(Owned_id);
    apply(kith_add(world, entity, Owned_id, NUMBER(1)));
    expect_events(ADDED(entity, Owned_id, 1));
    apply(kith_set(world, entity, Owned_id, NUMBER(2)));
    expect_events(OVERWRITTEN(entity, Owned_id, 2));
    apply(kith_set(world, entity, Owned_id, NULL));
    expect_events(OVERWRITTEN(entity, Owned_id, INITIAL_NUMBER));
    apply(kith_remove(world, entity, Owned_id));
    expect_events(REMOVED(entity, Owned_id, INITIAL_NUMBER));
}

WorldTest(observer, setting_what_is_absent_is_only_an_addition, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    watch(Health_id);
    apply(kith_set(world, entity, Health_id, NUMBER(1)));
    expect_events(ADDED(entity, Health_id, 1));
}

WorldTest(observer, a_moved_value_raises_what_a_copied_one_does, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    watch(Unique_id);
    for (int32_t number = 1; number <= 2; number++) {
        Owned value;
        owned_make(&value, number);
        apply(kith_set_move(world, entity, Unique_id, &value));
    }
    expect_events(ADDED(entity, Unique_id, 1), OVERWRITTEN(entity, Unique_id, 2));
}

WorldTest(observer, a_tag_is_never_overwritten, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    watch(Frozen_id);
    apply(kith_set(world, entity, Frozen_id, NULL));
    apply(kith_set(world, entity, Frozen_id, NULL));
    apply(kith_remove(world, entity, Frozen_id));
    expect_events(ADDED(entity, Frozen_id, 0), REMOVED(entity, Frozen_id, 0));
}

WorldTest(observer, ensuring_raises_an_event_only_if_it_adds, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    watch(Owned_id);
    apply(failure_if(!kith_ensure(world, entity, Owned_id)));
    apply(failure_if(!kith_ensure(world, entity, Owned_id)));
    apply(failure_if(!kith_get_mut(world, entity, Owned_id)));
    expect_events(ADDED(entity, Owned_id, INITIAL_NUMBER));
}

static void freeze(kith_entity entity) {
    expect_ok(kith_add(world, entity, Frozen_id, NULL));
}

WorldTest(observer, an_ensured_pointer_is_good_after_an_observer_moved_it, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    react(KITH_ON_ADD, Owned_id, freeze);
    const void *value = kith_ensure(world, entity, Owned_id);
    expect(kith_has(world, entity, Frozen_id));
    expect(value == kith_get(world, entity, Owned_id));
}

WorldTest(observer, it_hears_only_of_its_own_id_and_events, EACH_STORAGE | EACH_TIMING) {
    OBSERVER(.id = Health_id, .events = KITH_ON_REMOVE, .fn = log_event);
    OBSERVER(.id = Position_id, .events = KITH_ON_ADD | KITH_ON_SET, .fn = log_event);
    const kith_entity entity = SPAWN(1, Health_id, Position_id, Velocity_id);
    apply(kith_set(world, entity, Health_id, NUMBER(2)));
    apply(kith_set(world, entity, Position_id, NUMBER(3)));
    apply(kith_remove(world, entity, Velocity_id));
    apply(kith_destroy(world, entity));
    expect_events(ADDED(entity, Position_id, 1), OVERWRITTEN(entity, Position_id, 3),
                  REMOVED(entity, Health_id, 2));
}

WorldTest(observer, a_call_that_is_refused_raises_nothing, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Health_id);
    watch(ANY_ID);
    expect_error(APPLIED(kith_add(world, entity, Health_id, NULL)), KITH_ERR_EXISTS, "kith_add");
    expect_error(kith_remove(world, entity, Owned_id), KITH_ERR_MISSING, "kith_remove");
    expect_no_events();
}

WorldTest(observer, spawning_and_destroying_raise_every_id, EACH_STORAGE | EACH_TIMING) {
    watch(ANY_ID);
    begin_changes();
    const kith_entity entity = SPAWN(7, Position_id, Frozen_id, Wide_id);
    expect_ok(end_changes());
    expect_event_set(ADDED(entity, Position_id, 7), ADDED(entity, Frozen_id, 0),
                     ADDED(entity, Wide_id, 7));
    apply(kith_destroy(world, entity));
    expect_event_set(REMOVED(entity, Position_id, 7), REMOVED(entity, Frozen_id, 0),
                     REMOVED(entity, Wide_id, 7));
}

static void expect_whole(kith_entity entity) {
    expect_eq(number_of(entity, Position_id), 7);
    expect_eq(number_of(entity, Owned_id), 7);
    expect_ok(kith_world_validate(world));
    trace('w');
}

WorldTest(observer, it_sees_a_new_or_dying_entity_whole, EACH_STORAGE | EACH_TIMING) {
    react(KITH_ON_ADD, ANY_ID, expect_whole);
    react(KITH_ON_REMOVE, ANY_ID, expect_whole);
    begin_changes();
    expect_ok(kith_destroy(world, SPAWN(7, Position_id, Owned_id)));
    expect_ok(end_changes());
    expect_trace("wwww");
}

static void double_health(kith_entity entity) {
    KITH_GET_MUT(world, entity, Health)->points *= 2;
}

WorldTest(observer, what_it_writes_to_a_new_value_stays, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    react(KITH_ON_ADD, Health_id, double_health);
    watch(Health_id);
    apply(kith_add(world, entity, Health_id, NUMBER(4)));
    expect_events(ADDED(entity, Health_id, 8));
    expect_eq(number_of(entity, Health_id), 8);
}

WorldTest(observer, a_singleton_raises_events_too, EACH_STORAGE | EACH_TIMING) {
    watch(Owned_id);
    apply(kith_set(world, KITH_GLOBAL, Owned_id, NUMBER(1)));
    apply(kith_set(world, KITH_GLOBAL, Owned_id, NUMBER(2)));
    apply(kith_remove(world, KITH_GLOBAL, Owned_id));
    expect_events(ADDED(KITH_GLOBAL, Owned_id, 1), OVERWRITTEN(KITH_GLOBAL, Owned_id, 2),
                  REMOVED(KITH_GLOBAL, Owned_id, 2));
}

WorldTest(observer, a_wildcard_covers_types_that_are_registered_later, EACH_STORAGE) {
    watch(ANY_ID);
    const kith_id latest = register_tags(300)[299];
    const kith_entity entity = SPAWN(0, latest);
    expect_events(ADDED(entity, latest, 0));
}

WorldTest(observer, it_hears_of_moves_that_were_made_before_it_too, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(0, Position_id, Health_id);
    apply(kith_remove(world, entity, Health_id));
    apply(kith_add(world, entity, Health_id, NUMBER(1)));
    watch(Health_id);
    apply(kith_remove(world, entity, Health_id));
    apply(kith_add(world, entity, Health_id, NUMBER(2)));
    expect_events(REMOVED(entity, Health_id, 1), ADDED(entity, Health_id, 2));
}

WorldTest(observer, a_death_raises_its_events_in_the_order_of_the_ids, EACH_STORAGE) {
    const kith_id tag = TYPE(.name = "Early");
    const kith_id value = TYPE(.name = "Middle", .size = sizeof(int32_t));
    const kith_id late = TYPE(.name = "Late");
    const kith_entity entity = SPAWN(1, late, value, tag);
    watch(ANY_ID);
    expect_ok(kith_destroy(world, entity));
    expect_events(REMOVED(entity, tag, 0), REMOVED(entity, value, 1), REMOVED(entity, late, 0));
}
