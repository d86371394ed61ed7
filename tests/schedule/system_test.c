/* What a system's function is given, and what becomes of its changes. */
#include "support/support.h"

static void move(kith_iter *it) {
    Position *positions = KITH_COLUMN_MUT(it, Position, 0);
    const Velocity *velocities = KITH_COLUMN(it, Velocity, 1);
    for (size_t i = 0; i < it->count; i++) positions[i].x += velocities[i].x;
}

WorldTest(system, it_visits_each_match_once_a_step, EACH_STORAGE) {
    const kith_entity early = SPAWN(1, Position_id, Velocity_id);
    const kith_entity still = SPAWN(2, Position_id);
    SYSTEM(.fn = move, .query.terms = {KITH_INOUT(Position), KITH_IN(Velocity)});
    expect_ok(kith_step(world, 0));
    const kith_entity late = SPAWN(5, Position_id, Velocity_id, Health_id);
    expect_ok(kith_step(world, 0));
    expect_eq(number_of(early, Position_id), 3);
    expect_eq(number_of(still, Position_id), 2);
    expect_eq(number_of(late, Position_id), 10);
}

static void trace_count(kith_iter *it) {
    expect(it->world == world);
    trace((char)('0' + it->count));
}

WorldTest(system, with_no_terms_it_is_called_once_and_with_no_matches_never, EACH_STORAGE) {
    SPAWN_CROWD(3, Position_id);
    SYSTEM(.fn = trace_count);
    SYSTEM(.fn = trace_count, .query.terms = {KITH_IN(Velocity)});
    expect_step("0");
}

static void stop_at_once(kith_iter *it) {
    trace('s');
    kith_iter_stop(it);
    expect(!kith_alive(world, SPAWN(0, Health_id)));
}

WorldTest(system, it_may_stop_its_own_iteration, EACH_STORAGE) {
    SPAWN(1, Position_id);
    SPAWN(2, Position_id, Velocity_id);
    SYSTEM(.fn = stop_at_once, .query.terms = {KITH_IN(Position), MAYBE(Velocity)});
    SYSTEM(.fn = stop_at_once);
    expect_step("ss");
    expect_eq(stats().entities, 4);
}

static void spawn_one(kith_iter *it) {
    (void)it;
    trace(kith_alive(world, SPAWN(0, Health_id)) ? '!' : 'q');
}

static void trace_population(kith_iter *it) {
    trace((char)('0' + kith_world_stats(it->world).entities));
}

WorldTest(system, its_queue_is_applied_before_the_next_one_runs, EACH_STORAGE) {
    OBSERVER(.id = Health_id, .events = KITH_ON_ADD, .fn = trace_observer, .ctx = letter('+'));
    SYSTEM(.fn = spawn_one);
    SYSTEM(.fn = trace_population);
    SYSTEM(.fn = spawn_one, .query.terms = {KITH_IN(Health)});
    SYSTEM(.fn = trace_population);
    expect_step("q+1q+2");
}

static void clear_and_collect(kith_iter *it) {
    expect_ok(kith_world_clear(it->world));
    expect_ok(kith_gc(it->world));
}

WorldTest(system, an_immediate_one_queues_nothing, EACH_STORAGE) {
    OBSERVER(.id = Health_id, .events = KITH_ON_ADD, .fn = trace_observer, .ctx = letter('+'));
    SYSTEM(.fn = spawn_one, .immediate = true);
    SYSTEM(.fn = clear_and_collect, .immediate = true);
    SYSTEM(.fn = trace_population);
    expect_step("+!0");
}

static void leave_things_open(kith_iter *it) {
    kith_iter inner;
    start_loop(&inner, it->ctx);
    kith_defer_begin(world);
    expect_ok(kith_destroy(world, inner.entities[0]));
}

WorldTest(system, what_it_leaves_open_is_closed, EACH_STORAGE) {
    SPAWN_CROWD(3, Position_id);
    SPAWN(0, Health_id);
    kith_query *victims = QUERY(KITH_IN(Position));
    SYSTEM(.fn = leave_things_open, .ctx = victims);
    SYSTEM(.fn = trace_population);
    SYSTEM(.fn = leave_things_open, .ctx = victims, .query.terms = {KITH_IN(Health)});
    SYSTEM(.fn = trace_population);
    SYSTEM(.fn = leave_things_open, .ctx = victims, .immediate = true);
    SYSTEM(.fn = trace_population);
    expect_step("321");
    expect_error(kith_defer_end(world), KITH_ERR_ARGUMENT, "kith_defer_end");
}

static void add_again(kith_iter *it) {
    expect_eq(kith_add(it->world, it->entities[0], Health_id, NULL), KITH_OK);
}

static void become_own_parent(kith_iter *it) {
    expect_eq(kith_set_parent(it->world, it->entities[0], it->entities[0]), KITH_OK);
}

WorldTest(system, every_one_runs_and_the_step_returns_the_first_failure, EACH_STORAGE) {
    SPAWN(0, Health_id);
    SYSTEM(.fn = add_again, .query.terms = {KITH_IN(Health)});
    SYSTEM(.fn = become_own_parent, .query.terms = {KITH_IN(Health)});
    TRACER('z', .phase = KITH_PHASE_LATE);
    expect_eq(kith_step(world, 0), KITH_ERR_EXISTS);
    expect_report(KITH_ERR_EXISTS, "kith_add");
    expect_report(KITH_ERR_CYCLE, "kith_set_parent");
    expect_trace("z");
    expect_ok(kith_run_phases(world, KITH_PHASE_LATE, KITH_PHASE_LATE, 0));
    expect_trace("z");
}

WorldTest(system, one_with_a_changed_term_is_called_only_for_news, EACH_STORAGE) {
    SPAWN(1, Position_id);
    TRACER('a', .query.terms = {KITH_CHANGED(Position)});
    kith_system *writer = TRACER('w', .query.terms = {KITH_INOUT(Position)});
    TRACER('b', .query.terms = {KITH_CHANGED(Position)});
    expect_step("awb");
    kith_system_enable(writer, false);
    expect_step("a");
    expect_step("");
}

static void expect_no_stepping(const char *culprit) {
    expect_error(kith_step(world, 0), KITH_ERR_BUSY, "kith_step", culprit);
    expect_error(kith_run_phases(world, 0, 0, 0), KITH_ERR_BUSY, "kith_run_phases", culprit);
    expect_error(kith_play(world, 0), KITH_ERR_BUSY, "kith_play", culprit);
}

WorldTest(system, stepping_is_refused_while_changes_are_queued, ONCE) {
    SPAWN(1, Position_id);
    TRACER('a', .phase = KITH_PHASE_UPDATE);
    kith_iter it;
    start_loop(&it, query_from(&(kith_query_desc){{KITH_IN(Position)}, .name = "forgotten"}));
    expect_no_stepping("forgotten");
    kith_iter_stop(&it);
    kith_defer_begin(world);
    expect_no_stepping("kith_defer_begin");
    expect_ok(kith_defer_end(world));
    expect_step("a");
}

static void step_again(kith_iter *it) {
    expect_no_stepping("");
    trace_system(it);
}

static void overreach(kith_iter *it) {
    expect_error(kith_world_clear(world), KITH_ERR_BUSY, "kith_world_clear");
    expect_error(kith_gc(world), KITH_ERR_BUSY, "kith_gc");
    expect_error(kith_defer_end(world), KITH_ERR_ARGUMENT, "kith_defer_end");
    step_again(it);
}

WorldTest(system, none_may_step_and_only_an_immediate_one_may_clear_or_collect, ONCE) {
    SPAWN(1, Position_id);
    SYSTEM(.fn = overreach, .ctx = letter('a'));
    SYSTEM(.fn = overreach, .ctx = letter('b'), .query.terms = {KITH_IN(Position)});
    SYSTEM(.fn = step_again, .ctx = letter('c'), .immediate = true);
    expect_step("abc");
}
