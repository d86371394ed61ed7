/* How iterations begin, nest and end. */
#include "support/support.h"

#include <setjmp.h>

enum { POPULATION = 6 };

/* Entities in three tables, and a query for them. */
static kith_query *populate(void) {
    SPAWN_CROWD(1, Position_id);
    SPAWN_CROWD(2, Position_id, Velocity_id);
    SPAWN_CROWD(3, Position_id, Health_id);
    return QUERY(KITH_IN(Position), MAYBE(Velocity));
}

/* Makes an entity to find out. */
static bool is_queueing(void) {
    return !kith_alive(world, kith_create(world));
}

WorldTest(loop, an_iteration_holds_nothing_until_its_first_batch, EACH_STORAGE) {
    kith_iter it = kith_query_iter(world, QUERY(KITH_IN(Position)));
    expect(it.world == world && it.ctx == NULL && it.dt == 0);
    const kith_entity entity = SPAWN(1, Position_id);
    expect_ok(kith_gc(world));
    expect(kith_next(&it));
    expect_eq(it.entities[0], entity);
    expect(is_queueing());
    kith_iter_stop(&it);
}

WorldTest(loop, an_iteration_that_has_ended_stays_ended, EACH_STORAGE) {
    kith_iter it = kith_query_iter(world, QUERY(KITH_IN(Position)));
    expect(!kith_next(&it));
    populate();
    expect(!kith_next(&it));
    expect_ok(it.status);
    expect(!is_queueing());
}

WorldTest(loop, stopping_early_applies_the_queue, EACH_STORAGE) {
    kith_iter it;
    start_loop(&it, populate());
    const kith_entity victim = it.entities[0];
    expect_ok(kith_destroy(world, victim));
    kith_iter_stop(&it);
    expect(!kith_alive(world, victim));
    expect(!kith_next(&it));
}

WorldTest(loop, a_needless_stop_does_not_end_the_loop_around_it, EACH_STORAGE) {
    kith_query *query = populate();
    kith_iter outer;
    start_loop(&outer, query);
    kith_iter inner = kith_query_iter(world, query);
    kith_iter_stop(&inner);
    start_loop(&inner, query);
    kith_iter_stop(&inner);
    kith_iter_stop(&inner);
    expect(is_queueing());
    kith_iter_stop(&outer);
    expect(!is_queueing());
}

WorldTest(loop, a_query_nests_inside_itself, EACH_STORAGE) {
    kith_query *query = populate();
    size_t pairs = 0;
    for (kith_iter outer = kith_query_iter(world, query); kith_next(&outer);) {
        for (size_t i = 0; i < outer.count; i++) {
            expect_ok(kith_destroy(world, outer.entities[i]));
            pairs += matches_of(query).count;
        }
    }
    expect_eq(pairs, POPULATION * POPULATION);
    expect_no_matches(query);
}

WorldTest(loop, iterations_may_interleave_and_end_in_any_order, EACH_STORAGE) {
    kith_query *query = populate();
    kith_iter first = kith_query_iter(world, query);
    kith_iter second = kith_query_iter(world, query);
    while (kith_next(&first)) {
        expect(kith_next(&second));
        expect(first.entities == second.entities && first.count == second.count);
    }
    expect(is_queueing());
    expect(!kith_next(&second));
    expect(!is_queueing());
}

static void descend(kith_iter *it) {
    int *depth = it->ctx;
    if (++*depth < 100) expect_ok(kith_query_run(world, EVERYTHING(), descend, depth));
    expect(is_queueing());
    kith_iter_stop(it);
}

WorldTest(loop, iterations_nest_a_hundred_deep, ONCE) {
    int depth = 0;
    expect_ok(kith_query_run(world, populate(), descend, &depth));
    expect_eq(depth, 100);
    expect(!is_queueing());
}

static void count_visits(kith_iter *it) {
    *(size_t *)it->ctx += it->count;
}

WorldTest(loop, a_run_hands_its_context_to_every_batch, EACH_STORAGE) {
    size_t visits = 0;
    expect_ok(kith_query_run(world, populate(), count_visits, &visits));
    expect_eq(visits, POPULATION);
}

static void add_again_and_stop(kith_iter *it) {
    expect_ok(kith_add(it->world, it->entities[0], Position_id, NULL));
    kith_iter_stop(it);
}

WorldTest(loop, a_run_that_is_stopped_returns_the_failure_of_its_queue, EACH_STORAGE) {
    expect_error(kith_query_run(world, populate(), add_again_and_stop, NULL), KITH_ERR_EXISTS,
                 "kith_add");
}

static void leave_a_loop_open(kith_iter *it) {
    kith_iter inner;
    start_loop(&inner, it->ctx);
    expect_ok(kith_destroy(world, inner.entities[0]));
}

WorldTest(loop, a_run_closes_what_its_body_left_open, EACH_STORAGE) {
    kith_query *query = populate();
    expect_ok(kith_query_run(world, query, leave_a_loop_open, query));
    expect_eq(stats().entities, POPULATION - 1);
    expect(!is_queueing());
}

WorldTest(loop, a_run_leaves_the_loop_around_it_open, EACH_STORAGE) {
    kith_query *query = populate();
    kith_iter outer;
    start_loop(&outer, query);
    expect_ok(kith_query_run(world, query, leave_a_loop_open, query));
    size_t visits = outer.count;
    while (kith_next(&outer)) visits += outer.count;
    expect_eq(visits, POPULATION);
    expect_eq(stats().entities, POPULATION - 1);
}

static jmp_buf escape;

static void throw_from_a_nested_loop(kith_iter *it) {
    kith_defer_begin(it->world);
    leave_a_loop_open(it);
    longjmp(escape, 1);
}

WorldTest(loop, unwinding_after_a_longjmp_closes_all_and_applies_the_queue, EACH_STORAGE) {
    kith_query *query = populate();
    if (setjmp(escape) == 0) kith_query_run(world, query, throw_from_a_nested_loop, query);
    expect_eq(stats().entities, POPULATION);
    expect_ok(kith_unwind(world));
    expect_eq(stats().entities, POPULATION - 1);
    expect(!is_queueing());
    expect_error(kith_defer_end(world), KITH_ERR_ARGUMENT, "kith_defer_end");
    expect_ok(kith_unwind(world));
}

WorldTest(loop, an_iteration_that_was_unwound_yields_and_closes_nothing, EACH_STORAGE) {
    kith_query *query = populate();
    kith_iter stale;
    start_loop(&stale, query);
    expect_ok(kith_unwind(world));
    expect_ok(kith_world_clear(world));
    expect_ok(kith_gc(world));

    kith_iter fresh;
    start_loop(&fresh, populate());
    expect(!kith_next(&stale));
    expect_error(stale.status, KITH_ERR_ARGUMENT, "kith_next", "kith_unwind");
    kith_iter_stop(&stale);
    expect(is_queueing());
    kith_iter_stop(&fresh);
}
