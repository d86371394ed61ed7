/* `before` and `after`. */
#include "support/support.h"

#include <stdio.h>

#define LOAD(name, ...) \
    (expect_ok(kith_module_begin(world, name)), __VA_ARGS__, expect_ok(kith_module_end(world)))

#define expect_cycle(...) \
    expect_refusal(kith_system_new(world, &(kith_system_desc){.fn = trace_system, __VA_ARGS__}), \
                   KITH_ERR_CYCLE, "kith_system_new", "before itself")

WorldTest(system_order, the_system_that_asks_is_the_one_that_moves_and_only_if_it_must, ONCE) {
    TRACER('a', .name = "a", .after = "d");
    TRACER('b', .name = "b", .before = "d");
    TRACER('c', .name = "c");
    TRACER('d', .name = "d");
    TRACER('e', .name = "e", .after = "b");
    TRACER('f', .before = "c");
    TRACER('g', .before = "c");
    expect_step("bfgcdae");
}

WorldTest(system_order, a_system_may_put_two_others_in_order, ONCE) {
    TRACER('a', .name = "a");
    TRACER('b', .name = "b");
    TRACER('x', .after = "b", .before = "a");
    expect_step("bxa");
}

WorldTest(system_order, a_name_counts_while_a_system_of_the_phase_has_it, ONCE) {
    char name[] = "late";
    TRACER('a', .after = name);
    name[0] = 'g';
    TRACER('b', .name = NULL);
    expect_step("ab");
    TRACER('l', .name = "late");
    expect_step("bla");
    kith_system *late = TRACER('l', .name = "late", .phase = KITH_PHASE_LATE);
    expect_step("abl");
    TRACER('l', .name = "late");
    kith_system_enable(late, false);
    expect_step("ba");
    kith_system_free(late);
    expect_step("ab");
}

WorldTest(system_order, a_replacement_brings_its_own_constraints, ONCE) {
    TRACER('a', .name = "a", .after = "b");
    TRACER('b', .name = "b");
    expect_step("ba");
    kith_system *first = TRACER('A', .name = "a");
    expect_step("Ab");
    kith_system *second = TRACER('B', .name = "b", .before = "a");
    kith_system *listed[2];
    expect_eq(kith_systems(world, listed, 2), 2);
    expect(listed[0] == second && listed[1] == first);
    expect_text(kith_system_info(second).before, "a");
    expect(kith_system_info(second).after == NULL);
}

WorldTest(system_order, the_system_that_would_close_a_cycle_is_refused, ONCE) {
    TRACER('a', .name = "a", .before = "b", .after = "c");
    TRACER('b', .name = "b");
    expect_cycle(.name = "self", .before = "self");
    expect_cycle(.name = "self", .after = "self");
    expect_cycle(.name = "c", .after = "b");
    expect_cycle(.after = "b", .before = "a");
    expect_cycle(.name = "b", .before = "a", .query.terms = {KITH_IN(Health)});
    expect_eq(stats().queries, 0);
    expect_step("ab");

    TRACER('c', .name = "c", .after = "b", .phase = KITH_PHASE_LATE);
    TRACER('A', .name = "a", .after = "b"); /* what it replaces does not count */
    expect_step("bAc");
}

WorldTest(system_order, a_reload_may_turn_the_order_round, ONCE) {
    TRACER('h', .name = "host", .after = "b");
    LOAD("game", TRACER('a', .name = "a", .before = "b"), TRACER('b', .name = "b"));
    expect_step("abh");
    LOAD("game", TRACER('B', .name = "b", .before = "a"), TRACER('A', .name = "a"));
    expect_step("BhA");
    LOAD("game", TRACER('a', .name = "a"));
    expect_step("ha");
}

static void make_an_earlier_system(kith_iter *it) {
    trace_system(it);
    TRACER('n', .name = "new", .before = "maker");
    expect_cycle(.name = "maker", .before = "new");
}

WorldTest(system_order, one_that_is_made_in_a_step_takes_its_place_in_the_next, ONCE) {
    SYSTEM(.name = "maker", .fn = make_an_earlier_system, .ctx = letter('m'));
    expect_step("m");
    expect_step("nm");
}

static void unwind(kith_iter *it) {
    trace_system(it);
    expect_ok(kith_unwind(world));
}

WorldTest(system_order, a_step_goes_on_in_it_after_an_unwind, ONCE) {
    TRACER('a', .after = "u");
    SYSTEM(.name = "u", .fn = unwind, .ctx = letter('u'));
    TRACER('b', .before = "u");
    expect_step("bua");
}

static void count_down(kith_iter *it) {
    static size_t expected;
    const size_t *number = it->ctx;
    expect(expected == 0 || *number == expected - 1);
    expected = *number;
}

WorldTest(system_order, a_long_chain_runs_backwards, ONCE) {
    enum { COUNT = 500 };
    size_t *numbers = scratch(COUNT, sizeof *numbers);
    for (size_t i = 0; i < COUNT; i++) {
        char name[16];
        char next[16];
        snprintf(name, sizeof name, "%zu", numbers[i] = i);
        snprintf(next, sizeof next, "%zu", i + 1);
        SYSTEM(.name = name, .after = next, .fn = count_down, .ctx = &numbers[i]);
    }
    expect_ok(kith_step(world, 0));
    expect_cycle(.name = "500", .after = "0");
}
