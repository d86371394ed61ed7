/* Changes made by work items give the same world, whatever threads there are. */
#include "threads/rig/colony.h"
#include "threads/rig/fixture.h"

enum { SWARM = 3000 };

ThreadTest(a_colony_has_the_same_history_on_any_threads, EVERY_SETUP) {
    Colony colony = {CROWD, .calm = 2, .before_batch = wait_for_company};
    found_colony(world, &colony);
    uint64_t history = 0;
    for (int frame = 0; frame < 8; frame++) {
        expect_ok(step());
        history = mix(history, kith_create(world)); /* shows the order of the free slots */
    }
    expect_same_in_every_setup(mix(history, digest_of(world)));
}

/* Replaces each entity's friend with a new one. */
static void make_new_friends(kith_iter *it) {
    wait_for_company();
    expect(it->dt == 0.25f);
    kith_entity *friends = kith_column_mut(it, 0, FRIEND);
    for (size_t i = 0; i < it->count; i++) {
        if (friends[i]) expect_ok(kith_destroy(it->world, friends[i]));
        friends[i] = kith_spawn(it->world, &(kith_value){TOKEN, .data = &it->entities[i]}, 1);
        expect(friends[i] != KITH_NULL && !kith_alive(it->world, friends[i]));
    }
}

ThreadTest(handles_stored_by_a_parallel_system_are_alive_afterwards, EVERY_SETUP) {
    expect_ok(kith_spawn_many(world, &(kith_value){.id = FRIEND}, 1, CROWD, crowd));
    const kith_system_desc desc = {
        .query.terms = {WRITES(FRIEND)}, .fn = make_new_friends, .parallel = true};
    expect(kith_system_new(world, &desc) != NULL);
    for (int frame = 0; frame < 3; frame++) expect_ok(step());

    size_t recycled = 0;
    for (size_t i = 0; i < CROWD; i++) {
        const kith_entity friend = value_of(world, crowd[i], FRIEND);
        expect_eq(value_of(world, friend, TOKEN), crowd[i]);
        recycled += friend - kith_entity_slot(friend) > KITH_GLOBAL;
    }
    expect(recycled > 0);
    expect_eq(kith_world_stats(world).entities, 2 * CROWD);
    expect_same_in_every_setup(digest_of(world));
}

/* Each entity spawns as many as its HEAT says, all of which point back at it. */
static void spawn_by_heat(kith_iter *it) {
    const uint64_t *heat = kith_column(it, 0, HEAT);
    for (size_t i = 0; i < it->count; i++) {
        const kith_value value = {FRIEND, .data = &it->entities[i]};
        const size_t together = (size_t)(heat[i] / 2);
        expect_ok(kith_spawn_many(it->world, &value, 1, together, NULL));
        for (size_t n = together; n < heat[i]; n++) expect(kith_spawn(it->world, &value, 1));
    }
}

static kith_query *spawn_cold_crowd(void) {
    expect_ok(kith_spawn_many(world, &(kith_value){.id = HEAT}, 1, CROWD, crowd));
    return QUERY(READS(HEAT));
}

ThreadTest(an_item_may_spawn_thousands_while_the_others_spawn_few, EVERY_SETUP) {
    kith_query *query = spawn_cold_crowd();
    expect_ok(kith_set(world, crowd[0], HEAT, VALUE(3)));
    expect_ok(kith_set(world, crowd[CROWD / 2], HEAT, VALUE(SWARM)));
    expect_ok(kith_set(world, crowd[CROWD - 1], HEAT, VALUE(100)));
    kith_query *spawned = QUERY(READS(FRIEND));
    for (int round = 0; round < 2; round++) {
        expect_ok(kith_destroy_all(world, spawned));
        expect_ok(run_parallel(query, spawn_by_heat, NULL));
        expect_eq(kith_query_count(world, spawned), 3 + SWARM + 100);
    }
    expect_same_in_every_setup(digest_of(world));
}

ThreadTest(handles_that_items_do_not_use_are_not_lost, ONE_AND_EIGHT) {
    kith_query *query = spawn_cold_crowd();
    expect_ok(kith_set(world, crowd[CROWD - 1], HEAT, VALUE(1)));
    kith_query *spawned = QUERY(READS(FRIEND));
    for (int round = 0; round < 50; round++) {
        expect_ok(run_parallel(query, spawn_by_heat, NULL));
        expect_ok(kith_destroy_all(world, spawned));
    }
    expect_ok(kith_spawn_many(world, NULL, 0, CROWD, crowd));
    for (size_t i = 0; i < CROWD; i++) expect(kith_entity_slot(crowd[i]) < 2 * CROWD + CROWD / 10);
}

ThreadTest(the_collector_does_not_change_what_a_parallel_system_does, ONE_AND_EIGHT) {
    Colony colony = {CROWD, .calm = 2, .before_batch = wait_for_company};
    found_colony(world, &colony);
    for (int frame = 0; frame < 4; frame++) {
        expect_ok(step());
        if (setup->threads > 1) expect_ok(kith_gc(world));
    }
    expect_same_in_every_setup(digest_of(world));
}

static void set_own_heat(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        const uint64_t before = value_of(it->world, it->entities[i], HEAT);
        expect_ok(kith_set(it->world, it->entities[i], HEAT, VALUE(before + 1)));
        expect_eq(value_of(it->world, it->entities[i], HEAT), before);
    }
}

ThreadTest(a_set_of_a_present_value_waits_for_the_end_of_the_run, ONE_AND_EIGHT) {
    spawn_crowd();
    expect_ok(run_parallel(QUERY(READS(NUMBER)), set_own_heat, NULL));
    for (size_t i = 0; i < CROWD; i++) expect_eq(value_of(world, crowd[i], HEAT), 2 * i + 1);
}

static void charge(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        expect_ok(kith_add(it->world, it->entities[i], CHARGE, NULL));
    }
}

static void expect_next_of_crowd(kith_world *observed, kith_event event, kith_entity entity,
                                 kith_id id, void *ctx) {
    size_t *seen = ctx;
    expect(observed == world && event == KITH_ON_ADD && id == CHARGE);
    expect_eq(entity, crowd[(*seen)++]);
}

ThreadTest(observers_hear_of_the_items_changes_in_item_order, EVERY_SETUP) {
    spawn_crowd();
    size_t seen = 0;
    const kith_observer_desc desc = {
        .id = CHARGE, .events = KITH_ON_ADD, .fn = expect_next_of_crowd, .ctx = &seen};
    expect(kith_observer_new(world, &desc) != NULL);
    expect_ok(run_parallel(QUERY(READS(NUMBER)), charge, NULL));
    expect_eq(seen, CROWD);
}
