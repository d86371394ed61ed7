/* Observers when memory runs out. */
#include "support/support.h"

static bool attempt_observer(size_t grants, Outage outage) {
    const kith_observer_desc desc = {"log", Health_id, KITH_ON_ADD, .fn = log_event};
    heap_fail_after(grants, outage);
    const kith_observer *observer = kith_observer_new(world, &desc);
    const bool met_outage = heap_recover();
    if (!observer) {
        expect_report(KITH_ERR_MEMORY, "kith_observer_new");
        SPAWN(1, Health_id);
        expect_no_events();
        observer_from(&desc);
    }
    const kith_entity entity = SPAWN(2, Health_id);
    expect_events(ADDED(entity, Health_id, 2));
    return met_outage;
}

WorldTest(observer_outage, one_that_cannot_be_made_is_not_kept, EACH_HEAP) {
    fail_each_allocation(attempt_observer);
}

/* The call either raised all its events, or ran out of memory and raised none. */
static bool is_announced(kith_status status, size_t events) {
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "kith_");
    expect_eq(skip_events(), status == KITH_OK ? events : 0);
    return status == KITH_OK;
}

static bool attempt_changes(size_t grants, Outage outage) {
    register_relations();
    const kith_entity root = SPAWN(1, Owned_id);
    const kith_entity child = SPAWN(2, Owned_id, PAIR(ChildOf, root));
    const kith_entity guest = SPAWN(3, Health_id, PAIR(Inside, root));
    kith_query *owners = QUERY(KITH_HAS(Owned));
    const kith_value wide = {.id = Wide_id};
    watch(ANY_ID);

    heap_fail_after(grants, outage);
    const bool all_succeeded =
        is_announced(kith_add(world, root, Wide_id, NUMBER(4)), 1) &&
        is_announced(kith_set(world, guest, PAIR(Inside, child), NUMBER(5)), 2) &&
        is_announced(kith_spawn_many(world, &wide, 1, 3, NULL), 3) &&
        is_announced(kith_set_all(world, owners, Wide_id, NUMBER(6)), 2) &&
        is_announced(failure_if(!kith_clone(world, root)), 4) &&
        is_announced(kith_destroy(world, root), 5);
    const bool met_outage = heap_recover();
    expect(all_succeeded || met_outage);
    return met_outage;
}

WorldTest(observer_outage, a_call_raises_all_of_its_events_or_none, EACH_STORAGE) {
    fail_each_allocation(attempt_changes);
}

static bool attempt_overwrite(size_t grants, Outage outage) {
    const kith_entity entity = SPAWN(1, Owned_id);
    watch(Owned_id);
    kith_defer_begin(world);
    heap_fail_after(grants, outage);
    const kith_status status = kith_set(world, entity, Owned_id, NUMBER(2));
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "kith_set");
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(entity, Owned_id), status == KITH_OK ? 2 : 1);
    expect_eq(skip_events(), status == KITH_OK);
    return met_outage;
}

WorldTest(observer_outage, a_value_stays_if_its_event_cannot_be_queued, EACH_STORAGE) {
    fail_each_allocation(attempt_overwrite);
}

static void spawn_a_spark(kith_entity entity) {
    (void)entity;
    (void)kith_spawn(world, &(kith_value){Wide_id, NUMBER(1), 0}, 1);
}

static bool attempt_reaction(size_t grants, Outage outage) {
    const kith_entity entity = SPAWN(1, Health_id);
    react(KITH_ON_SET, Health_id, spawn_a_spark);
    heap_fail_after(grants, outage);
    const kith_status status = kith_set(world, entity, Health_id, NUMBER(2));
    const bool met_outage = heap_recover();
    const bool has_spark = stats().entities == 2;
    if (!has_spark) expect_report(KITH_ERR_MEMORY, "kith_");
    expect_eq(number_of(entity, Health_id), status == KITH_OK ? 2 : 1);
    expect_eq(ledger.live, has_spark);
    return met_outage;
}

WorldTest(observer_outage, what_an_observer_queues_arrives_or_is_reported, EACH_STORAGE) {
    fail_each_allocation(attempt_reaction);
}
