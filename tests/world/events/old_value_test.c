/* The values that sets overwrite. The log has the old number for an observer that asks for it. */
#include "support/support.h"

#include <setjmp.h>

static void watch_old(kith_id id) {
    OBSERVER(.id = id, .events = KITH_ON_SET, .fn = log_event, .old_value = true);
}

RelationTest(old_value, only_who_asks_gets_it_for_each_set_in_turn, EACH_STORAGE | EACH_TIMING) {
    const kith_id ids[] = {Health_id, Owned_id, Wide_id, PAIR(Owes, KITH_GLOBAL)};
    watch_old(ANY_ID);
    OBSERVER(.id = ANY_ID, .events = KITH_ON_SET, .fn = log_event);
    for (const kith_id *id = ids; id < ids + COUNT_OF(ids); id++) {
        const kith_entity entity = SPAWN(1, *id);
        const size_t live = ledger.live;
        begin_changes();
        expect_ok(kith_set(world, entity, *id, NUMBER(2)));
        expect_ok(kith_set(world, entity, *id, NUMBER(3)));
        expect_ok(end_changes());
        expect_events(OVERWRITTEN(entity, *id, 1), OVERWRITTEN(entity, *id, 2),
                      OVERWRITTEN(entity, *id, 2), OVERWRITTEN(entity, *id, 3));
        expect_eq(ledger.live, live);
    }
}

WorldTest(old_value, a_bulk_set_keeps_each_even_if_it_cannot_be_copied,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity entities[] = {SPAWN(1, Health_id), SPAWN(2, Health_id), SPAWN(3, Health_id)};
    for (int32_t i = 0; i < 3; i += 2) {
        Owned value;
        owned_make(&value, 10 + i);
        expect_ok(kith_add_move(world, entities[i], Unique_id, &value));
    }
    watch_old(Unique_id);
    apply(kith_set_all(world, QUERY(KITH_HAS(Health)), Unique_id, NULL));
    expect_event_set(OVERWRITTEN(entities[0], Unique_id, 10),
                     OVERWRITTEN(entities[2], Unique_id, 12));
    expect_eq(ledger.live, 3);
}

WorldTest(old_value, a_value_may_be_set_or_moved_onto_itself, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Owned_id);
    watch_old(Owned_id);
    apply(kith_set(world, entity, Owned_id, kith_get(world, entity, Owned_id)));
    apply(kith_set_move(world, entity, Owned_id, kith_get_mut(world, entity, Owned_id)));
    expect_events(OVERWRITTEN(entity, Owned_id, 1), OVERWRITTEN(entity, Owned_id, 1));
    expect_eq(ledger.live, 1);
}

WorldTest(old_value, an_observer_that_is_made_after_the_set_gets_the_present_one, ONCE) {
    const kith_entity entity = SPAWN(1, Health_id);
    kith_observer *first = watch(Health_id);
    kith_defer_begin(world);
    expect_ok(kith_set(world, entity, Health_id, NUMBER(2)));
    kith_observer_free(first);
    watch_old(Health_id);
    expect_ok(kith_defer_end(world));
    expect_events(OVERWRITTEN(entity, Health_id, 2));
}

static jmp_buf landing;

static void jump(kith_entity entity) {
    (void)entity;
    longjmp(landing, 1);
}

WorldTest(old_value, a_jump_out_of_the_observer_loses_none, EACH_TIMING) {
    SPAWN_CROWD(3, Wide_id);
    watch_old(Wide_id);
    react(KITH_ON_SET, Wide_id, jump);
    if (!setjmp(landing)) apply(kith_set_all(world, QUERY(KITH_HAS(Wide)), Wide_id, NUMBER(7)));
    expect_ok(kith_unwind(world));
    expect_eq(skip_events(), 1);
    expect_eq(ledger.live, 3);
}

static bool attempt_set(size_t grants, Outage outage) {
    const kith_entity entity = SPAWN(1, Wide_id);
    expect_ok(kith_gc(world));
    watch_old(Wide_id);
    begin_changes();
    heap_fail_after(grants, outage);
    const kith_status status = kith_set(world, entity, Wide_id, NUMBER(2));
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "kith_set");
    expect_ok(end_changes());
    if (status == KITH_OK) expect_events(OVERWRITTEN(entity, Wide_id, 1));
    expect_eq(number_of(entity, Wide_id), status == KITH_OK ? 2 : 1);
    return met_outage;
}

WorldTest(old_value, a_set_that_has_no_room_for_it_changes_nothing, EACH_TIMING) {
    fail_each_allocation(attempt_set);
}

WorldTest(old_value, it_needs_an_observer_of_sets, ONCE) {
    const kith_observer_desc desc = {.id = Health_id, KITH_ON_ADD, log_event, .old_value = true};
    expect_refusal(kith_observer_new(world, &desc), KITH_ERR_ARGUMENT, "old_value");
}
