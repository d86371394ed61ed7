/* Steps give memory back, and steady ones ask for none. */
#include "support/support.h"

enum { PEAK = 20000, PATIENCE = 600, BYTES_A_SLOT = 16 };

/* Returns the bytes that the world held before. */
static size_t boom_and_bust(void) {
    kith_query *all = EVERYTHING();
    const size_t bytes = stats().bytes_reserved;
    const kith_value values[] = {{.id = Position_id}, {.id = Velocity_id}, {.id = Owned_id}};
    expect_ok(kith_spawn_many(world, values, COUNT_OF(values), PEAK, NULL));
    expect_ok(kith_destroy_all(world, all));
    return bytes;
}

static void step_patiently(void) {
    for (int i = 0; i < PATIENCE; i++) expect_ok(kith_step(world, 1.0f / 60));
}

/* The entity index keeps its peak size, with the room that it had to grow. */
static void expect_only_the_index_stays(size_t bytes_before) {
    expect(stats().bytes_reserved <= bytes_before + (size_t)2 * PEAK * BYTES_A_SLOT);
    expect_eq(stats().empty_tables, 0);
}

WorldTest(step_memory, it_comes_back_with_no_call_but_steps, EACH_STORAGE) {
    OBSERVER(.id = Frozen_id, .events = ALL_EVENTS, .fn = log_event);
    TRACER('a', .query.terms = {KITH_CHANGED(Position)});
    const size_t bytes = boom_and_bust();
    step_patiently();
    expect_only_the_index_stays(bytes);
}

static void do_nothing(kith_entity entity) {
    (void)entity;
}

WorldTest(step_memory, it_comes_back_from_calls_that_were_observed, EACH_STORAGE) {
    react(KITH_ON_ADD, ANY_ID, do_nothing);
    react(KITH_ON_REMOVE, ANY_ID, do_nothing);
    const size_t bytes = boom_and_bust();
    step_patiently();
    expect_only_the_index_stays(bytes);
}

WorldTest(step_memory, a_world_that_collects_by_hand_keeps_it, ONCE) {
    kith_world_desc desc = world_desc();
    desc.manual_gc = true;
    restart_world_as(desc);
    const size_t bytes = boom_and_bust();
    const size_t peak = stats().bytes_reserved;
    step_patiently();
    expect_eq(stats().bytes_reserved, peak);
    expect_ok(kith_gc(world));
    expect_only_the_index_stays(bytes);
}

WorldTest(step_memory, running_phases_does_not_collect, ONCE) {
    expect_ok(kith_destroy(world, SPAWN(0, Position_id)));
    for (int i = 0; i < PATIENCE; i++) expect_ok(kith_run_phases(world, 0, 0, 1));
    expect_eq(stats().empty_tables, 1);
}

static void respawn(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        expect_ok(kith_destroy(it->world, it->entities[i]));
        SPAWN(i, Position_id, Owned_id);
    }
}

static void gain_health(kith_entity entity) {
    expect_ok(kith_add(world, entity, Health_id, NULL));
}

WorldTest(step_memory, a_steady_frame_allocates_nothing, EACH_STORAGE) {
    react(KITH_ON_ADD, Owned_id, gain_health);
    react(KITH_ON_REMOVE, ANY_ID, do_nothing);
    SPAWN_CROWD(10, Position_id, Owned_id);
    SYSTEM(.fn = respawn, .query.terms = {KITH_CHANGED(Position), KITH_IN(Health)});
    step_patiently();
    const size_t requests = heap.requests;
    const size_t drops = ledger.drops;
    step_patiently();
    expect_eq(heap.requests, requests);
    expect(ledger.drops >= drops + (size_t)10 * PATIENCE);
}
