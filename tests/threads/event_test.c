/* The events and the deferred calls of work items come in the order of a plain loop. */
#include "threads/rig/fixture.h"

static size_t turns;

/* Each entity has two turns: its event, and then its deferred call. */
static void take_turn(kith_entity entity, size_t which) {
    expect(turns % 2 == which && entity == crowd[turns / 2]);
    turns++;
}

static void hear(kith_world *view, kith_event event, kith_entity entity, kith_id id, void *ctx) {
    (void)event, (void)id, (void)ctx;
    expect_eq(*(const uint64_t *)kith_event_value(view), entity);
    take_turn(entity, 0);
}

static void call_back(kith_world *view, void *entity) {
    expect(view == world);
    take_turn(*(kith_entity *)entity, 1);
}

static void emit_and_defer(kith_iter *it) {
    for (const kith_entity *entity = it->entities; entity < it->entities + it->count; entity++) {
        expect_ok(kith_emit(it->world, *entity, FRIEND, entity));
        expect_ok(kith_defer_call(it->world, call_back, entity, sizeof *entity));
    }
}

ThreadTest(events_and_deferred_calls_come_in_the_order_of_the_items, EVERY_SETUP) {
    expect_ok(kith_spawn_many(world, &(kith_value){.id = HEAT}, 1, CROWD, crowd));
    const kith_observer_desc desc = {.id = FRIEND, .events = KITH_ON_EMIT, .fn = hear};
    expect(kith_observer_new(world, &desc) != NULL);
    turns = 0;
    expect_ok(run_parallel(QUERY(READS(HEAT)), emit_and_defer, NULL));
    expect_eq(turns, 2 * CROWD);
}
