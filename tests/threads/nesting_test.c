/* What may run inside a work item, and what a parallel run may be inside. */
#include "threads/rig/fixture.h"

enum { FAMILY = 20 };

/* The first of the crowd are charged, and each of them is the child of the next. */
static void found_family(void) {
    spawn_crowd();
    for (size_t i = 0; i < FAMILY; i++) {
        expect_ok(kith_add(world, crowd[i], CHARGE, VALUE(i)));
        expect_ok(kith_add(world, crowd[i], kith_pair(OWES, crowd[i + 1]), NULL));
        expect_ok(kith_set_parent(world, crowd[i], crowd[i + 1]));
    }
}

static void look_around(kith_iter *it) {
    const kith_world *view = it->world;
    char line[100];
    expect_eq(value_of(view, crowd[7], NUMBER), 7);
    expect(kith_has(view, crowd[7], HEAT)); /* its presence, unlike its value, cannot change */
    expect_eq(kith_parent(view, crowd[0]), crowd[1]);
    expect_eq(kith_sources(view, crowd[1], KITH_ANY_TYPE, NULL, 0), 1);
    expect_eq(kith_find(view, "eve"), crowd[FAMILY]);
    expect_eq(kith_find_type(view, "Heat"), HEAT);
    expect(kith_describe(view, crowd[0], line, sizeof line) > 0);
    expect_eq(kith_query_count(it->world, it->ctx), FAMILY);
    warm_up(it);
}

ThreadTest(items_may_look_up_all_that_is_not_written, ONE_AND_EIGHT) {
    found_family();
    expect_ok(kith_set_name(world, crowd[FAMILY], "eve"));
    expect_ok(run_parallel(QUERY(WRITES(HEAT)), look_around, QUERY(READS(CHARGE), READS(NUMBER))));
}

static uint64_t digest_of_loop(kith_world *view, kith_query *query) {
    uint64_t digest = 0;
    kith_iter it = kith_query_iter(view, query);
    while (kith_next(&it)) {
        const uint64_t *numbers = kith_column(&it, 0, NUMBER);
        for (size_t i = 0; i < it.count; i++) digest = mix(digest, numbers[i]);
    }
    expect_ok(it.status);
    return digest;
}

static void store_digest_of_loop(kith_iter *it) {
    const uint64_t digest = digest_of_loop(it->world, it->ctx);
    uint64_t *heat = kith_column_mut(it, 0, HEAT);
    for (size_t i = 0; i < it->count; i++) heat[i] = digest;
}

/* The items run it first, so whatever it has to bring up to date is still stale. */
static void expect_items_to_see_what_the_caller_does(kith_query *nested) {
    expect_ok(run_parallel(QUERY(WRITES(HEAT)), store_digest_of_loop, nested));
    const uint64_t digest = digest_of_loop(world, nested);
    expect(digest != 0);
    for (size_t i = 0; i < CROWD; i++) expect_eq(value_of(world, crowd[i], HEAT), digest);
}

ThreadTest(items_may_run_the_same_reading_query_at_once, ONE_AND_EIGHT | JOBS_AT_ONCE) {
    kith_query *older_than_its_tables = QUERY(READS(NUMBER));
    found_family();
    expect_items_to_see_what_the_caller_does(older_than_its_tables);
    expect_items_to_see_what_the_caller_does(QUERY(READS(NUMBER), READS(CHARGE)));
    expect_items_to_see_what_the_caller_does(
        QUERY(READS(NUMBER), READS(kith_pair(OWES, KITH_ANY_TARGET))));
    expect_items_to_see_what_the_caller_does(QUERY(READS(NUMBER), {HEAT, .access = KITH_FILTER}));
}

ThreadTest(items_may_run_an_ordered_query_that_needs_sorting, ONE_AND_EIGHT | JOBS_AT_ONCE) {
    found_family();
    kith_query *ordered = query_from(
        &(kith_query_desc){{READS(NUMBER), READS(CHARGE)}, .order_by_depth = KITH_CHILD_OF});
    expect_items_to_see_what_the_caller_does(ordered);
    expect_ok(kith_set_parent(world, crowd[FAMILY / 2], KITH_NULL));
    expect_items_to_see_what_the_caller_does(ordered);
}

static void make_friends(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        expect_ok(kith_add(it->world, it->entities[i], FRIEND, VALUE(kith_create(it->world))));
    }
}

static size_t befriended(void) {
    return kith_query_count(world, QUERY(READS(FRIEND)));
}

static void leave_things_open(kith_iter *it) {
    kith_defer_begin(it->world);
    make_friends(it);
    expect_ok(kith_defer_end(it->world));
    expect(!kith_has(it->world, it->entities[0], FRIEND));
    kith_defer_begin(it->world);
    kith_iter abandoned = kith_query_iter(it->world, it->ctx);
    expect(kith_next(&abandoned));
}

ThreadTest(what_an_item_leaves_open_is_closed, ONE_AND_EIGHT) {
    spawn_crowd();
    kith_query *query = QUERY(READS(NUMBER));
    expect_ok(run_parallel(query, leave_things_open, query));
    expect_eq(befriended(), CROWD);
    expect_ok(kith_gc(world));
}

static void discharge_all(kith_iter *it) {
    expect_ok(kith_remove_all(it->world, it->ctx, CHARGE));
}

ThreadTest(an_item_may_queue_a_call_on_every_match, ONE_AND_EIGHT) {
    found_family();
    kith_query *charged = QUERY(READS(CHARGE));
    expect_ok(run_parallel(QUERY(WRITES(HEAT)), discharge_all, charged));
    expect_eq(kith_query_count(world, charged), 0);
}

static void befriend_and_greet(kith_iter *it) {
    const kith_entity *newcomer = it->ctx;
    make_friends(it);
    expect_ok(kith_set(it->world, *newcomer, HEAT, VALUE(1)));
}

/* While changes are queued: a run's changes join the queue, between those before and after. */
static void queue_a_run(void) {
    kith_entity newcomer = kith_create(world);
    expect_ok(kith_set(world, newcomer, HEAT, VALUE(0)));
    expect_ok(run_parallel(QUERY(READS(NUMBER)), befriend_and_greet, &newcomer));
    expect_eq(befriended(), 0);
    expect_ok(kith_remove(world, crowd[0], FRIEND));
    expect_ok(kith_set(world, KITH_GLOBAL, FRIEND, &newcomer));
    expect(kith_create(world) != KITH_NULL);
}

static void expect_the_run_to_have_arrived(void) {
    expect_eq(befriended(), CROWD - 1);
    expect_eq(value_of(world, value_of(world, KITH_GLOBAL, FRIEND), HEAT), 1);
    expect_eq(kith_world_stats(world).entities, 2 * CROWD + 2);
    expect_same_in_every_setup(digest_of(world));
}

ThreadTest(a_run_inside_a_defer_joins_its_queue, ONE_AND_EIGHT) {
    spawn_crowd();
    kith_defer_begin(world);
    queue_a_run();
    expect_ok(kith_defer_end(world));
    expect_the_run_to_have_arrived();
}

ThreadTest(a_run_inside_a_loop_joins_its_queue, ONE_AND_EIGHT) {
    spawn_crowd();
    kith_iter it = kith_query_iter(world, QUERY(WRITES(HEAT)));
    expect(kith_next(&it));
    queue_a_run();
    while (kith_next(&it)) continue;
    expect_ok(it.status);
    expect_the_run_to_have_arrived();
}

static void queue_a_run_on_event(kith_world *observed, kith_event event, kith_entity entity,
                                 kith_id id, void *ctx) {
    (void)observed, (void)event, (void)entity, (void)id, (void)ctx;
    queue_a_run();
}

static void charge_the_first(kith_iter *it) {
    if (it->entities[0] == crowd[0]) expect_ok(kith_add(it->world, crowd[0], CHARGE, NULL));
}

static void queue_a_run_on_charge(void) {
    const kith_observer_desc desc = {
        .id = CHARGE, .events = KITH_ON_ADD, .fn = queue_a_run_on_event};
    expect(kith_observer_new(world, &desc) != NULL);
}

ThreadTest(a_run_inside_an_observer_joins_its_queue, ONE_AND_EIGHT) {
    spawn_crowd();
    queue_a_run_on_charge();
    expect_ok(kith_add(world, crowd[0], CHARGE, NULL));
    expect_the_run_to_have_arrived();
}

ThreadTest(the_queue_of_one_run_may_set_off_another, ONE_AND_EIGHT) {
    spawn_crowd();
    queue_a_run_on_charge();
    expect_ok(run_parallel(QUERY(READS(NUMBER)), charge_the_first, NULL));
    expect_the_run_to_have_arrived();
}
