/* Functions that run at their turn in the queue. */
#include "support/support.h"

static void arm_turret(kith_world *from, void *tank) {
    const kith_entity turret = kith_find_in(from, *(kith_entity *)tank, "turret");
    expect(kith_alive(from, turret) && kith_is_queueing(from));
    expect_ok(kith_add(from, turret, Health_id, NUMBER(5)));
}

RelationTest(defer_call, it_finds_the_children_of_a_clone, EACH_STORAGE | EACH_TIMING) {
    const kith_entity model = node(KITH_NULL, "tank");
    node(model, "turret");
    begin_changes();
    const kith_entity tank = kith_clone(world, model);
    expect_ok(kith_defer_call(world, arm_turret, (kith_entity[]){tank}, sizeof tank));
    expect_ok(end_changes());
    expect_eq(number_of(kith_find_in(world, tank, "turret"), Health_id), 5);
}

static int32_t seen;

static void read_health(kith_world *from, void *entity) {
    (void)from;
    seen = number_of(*(kith_entity *)entity, Health_id);
}

WorldTest(defer_call, it_sees_no_later_set, EACH_STORAGE | EACH_TIMING) {
    kith_entity entity = SPAWN(1, Health_id);
    begin_changes();
    expect_ok(kith_defer_call(world, read_health, &entity, sizeof entity));
    expect_ok(kith_set(world, entity, Health_id, NUMBER(2)));
    expect_ok(end_changes());
    expect_eq(seen, 1);
    expect_eq(number_of(entity, Health_id), 2);
}

static void spoil_wide(kith_world *from, void *data) {
    (void)from;
    expect((uintptr_t)data % WIDE_ALIGN == 0);
    seen = data ? ((Wide *)data)->owned.number++ : ABSENT;
}

WorldTest(defer_call, it_gets_an_aligned_copy, EACH_TIMING) {
    Wide given = {.owned.number = 3};
    apply(kith_defer_call(world, spoil_wide, &given, sizeof given));
    expect(seen == 3 && given.owned.number == 3);
    apply(kith_defer_call(world, spoil_wide, &given, 0));
    expect_eq(seen, ABSENT);
    expect_error(kith_defer_call(world, spoil_wide, &given, SIZE_MAX), KITH_ERR_MEMORY,
                 "kith_defer_call");
}

static void defer_again(kith_world *from, void *data) {
    seen++;
    (void)kith_defer_call(from, defer_again, data, 0);
}

WorldTest(defer_call, one_that_defers_itself_ends_at_the_limit, EACH_TIMING) {
    seen = 0;
    expect_eq(APPLIED(kith_defer_call(world, defer_again, NULL, 0)), KITH_OK);
    expect_report(KITH_ERR_LIMIT, "kith_defer_call");
    expect_eq(seen, KITH_MAX_OBSERVER_DEPTH + 1);
}

static kith_entity awaited;

static void set_and_read(kith_entity entity) {
    (void)entity;
    expect_ok(kith_add(world, awaited, Health_id, NUMBER(8)));
    expect_ok(kith_defer_call(world, read_health, &awaited, sizeof awaited));
}

WorldTest(defer_call, it_waits_behind_a_call_that_waits_for_a_spawn, ONCE) {
    react(KITH_ON_ADD, Frozen_id, set_and_read);
    kith_defer_begin(world);
    expect_ok(kith_add(world, KITH_GLOBAL, Frozen_id, NULL));
    awaited = kith_create(world);
    expect_ok(kith_defer_end(world));
    expect_eq(seen, 8);
}

static void leave_a_loop_open(kith_world *from, void *query) {
    kith_iter it = kith_query_iter(from, *(kith_query **)query);
    expect(kith_next(&it));
    kith_defer_begin(from);
}

WorldTest(defer_call, what_it_leaves_open_is_closed, EACH_TIMING) {
    SPAWN(1, Health_id);
    apply(kith_defer_call(world, leave_a_loop_open, (kith_query *[]){QUERY(KITH_HAS(Health))},
                          sizeof(void *)));
    expect(!kith_is_queueing(world));
}
