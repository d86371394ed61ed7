/* Making, enabling, replacing, listing and freeing systems, also in the middle of a step. */
#include "support/support.h"

WorldTest(system_lifetime, a_disabled_system_keeps_its_place_even_if_replaced, ONCE) {
    kith_system *first = TRACER('a', .name = "first");
    TRACER('b', .name = "second");
    kith_system_enable(first, false);
    expect_step("b");
    TRACER('A', .name = "first");
    expect_step("b");
    kith_system_enable(first, true);
    expect_step("Ab");
}

WorldTest(system_lifetime, a_name_made_again_replaces_the_function_and_the_query, EACH_STORAGE) {
    SPAWN(1, Health_id);
    char name[] = "first";
    const kith_system *first = TRACER('a', .name = name, .query.terms = {KITH_IN(Position)});
    name[0] = 'w';
    TRACER('b', .name = name, .query.terms = {KITH_IN(Health)});
    expect_step("b");
    expect(TRACER('A', .name = "first", .query.terms = {KITH_IN(Health)}) == first);
    expect_step("Ab");
    expect_eq(stats().queries, 2);
}

WorldTest(system_lifetime, in_another_phase_it_takes_the_place_that_its_age_gives_it, ONCE) {
    TRACER('a', .phase = KITH_PHASE_LATE);
    TRACER('b', .name = "mover");
    TRACER('c', .phase = KITH_PHASE_LATE);
    TRACER('d', .phase = KITH_PHASE_UPDATE);
    expect_step("bdac");
    TRACER('B', .name = "mover", .phase = KITH_PHASE_LATE);
    expect_step("daBc");
}

static void replace_self(kith_iter *it) {
    trace('x');
    TRACER('X', .name = "self", .phase = *(const int *)it->ctx, .query.terms = {KITH_IN(Health)});
    expect(KITH_COLUMN(it, Position, 0) != NULL);
}

WorldTest(system_lifetime, one_that_replaces_itself_does_not_run_twice_in_a_step, EACH_STORAGE) {
    SPAWN(1, Position_id, Health_id);
    TRACER('a', .phase = KITH_PHASE_UPDATE);
    struct {
        int phase;
        const char *next_step;
    } moves[] = {{KITH_PHASE_INPUT, "Xab"}, {KITH_PHASE_UPDATE, "aXb"}, {KITH_PHASE_LATE, "abX"}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        SYSTEM(.name = "self", .fn = replace_self, .ctx = &moves[i].phase,
               .query.terms = {KITH_IN(Position)});
        TRACER('b', .name = "after");
        expect_step("axb");
        expect_step(moves[i].next_step);
    }
}

static void make_many(kith_iter *it) {
    trace_system(it);
    TRACER('s', .phase = KITH_PHASE_START);
    TRACER('l', .phase = KITH_PHASE_LATE);
    for (int i = 0; i < 40; i++) TRACER('-', .query.terms = {KITH_IN(Velocity)});
}

WorldTest(system_lifetime, one_that_is_made_during_a_step_first_runs_in_the_next, ONCE) {
    SYSTEM(.fn = make_many, .ctx = letter('m'), .phase = KITH_PHASE_START);
    TRACER('u', .phase = KITH_PHASE_UPDATE);
    expect_step("mu");
    expect_step("sul");
}

static kith_system *doomed[3];

static void free_the_doomed(kith_iter *it) {
    trace('x');
    for (size_t i = 0; i < COUNT_OF(doomed); i++) kith_system_free(doomed[i]);
    expect_eq(kith_systems(it->world, NULL, 0), 1);
}

WorldTest(system_lifetime, one_that_is_freed_during_a_step_does_not_run_again, EACH_STORAGE) {
    SPAWN(1, Position_id, Velocity_id);
    TRACER('z', .phase = KITH_PHASE_LATE);
    const kith_system_desc freers[] = {
        {.fn = free_the_doomed, .query.terms = {KITH_IN(Position)}},
        {.fn = free_the_doomed, .immediate = true},
    };
    for (size_t i = 0; i < COUNT_OF(freers); i++) {
        doomed[0] = TRACER('a', .name = "before");
        doomed[1] = system_from(&freers[i]);
        doomed[2] = TRACER('b', .query.terms = {KITH_IN(Velocity)});
        expect_step("axz");
        expect_step("z");
        expect_eq(stats().queries, 0);
    }
}

static void disable(kith_iter *it) {
    kith_system_enable(it->ctx, false);
}

WorldTest(system_lifetime, disabling_takes_effect_within_the_step, ONCE) {
    SYSTEM(.fn = disable, .ctx = TRACER('l', .phase = KITH_PHASE_LATE));
    expect_step("");
}

WorldTest(system_lifetime, the_listing_is_in_the_order_of_running, ONCE) {
    const kith_system *late = TRACER('l', .phase = KITH_PHASE_LATE);
    kith_system *disabled = TRACER('u', .phase = KITH_PHASE_UPDATE);
    const kith_system *input = TRACER('i', .phase = KITH_PHASE_INPUT);
    kith_system_enable(disabled, false);
    kith_system *listed[3] = {0};
    expect_eq(kith_systems(world, listed, 2), 3);
    expect(listed[0] == input && listed[1] == disabled && listed[2] == NULL);
    kith_system_free(disabled);
    expect_eq(kith_systems(world, listed, 3), 2);
    expect(listed[0] == input && listed[1] == late);
}

WorldTest(system_lifetime, its_figures_count_runs_whether_or_not_anything_matched, ONCE) {
    const kith_system *idle = TRACER('i', .name = "idle", .query.terms = {KITH_IN(Health)});
    kith_system *busy = TRACER('b', .phase = KITH_PHASE_LATE);
    expect_step("b");
    expect_step("b");
    kith_system_enable(busy, false);
    expect_step("");

    kith_system_stats info = kith_system_info(idle);
    expect_text(info.name, "idle");
    expect(info.enabled && info.runs == 3 && info.last_seconds == 0);
    info = kith_system_info(busy);
    expect(info.name == NULL && info.phase == KITH_PHASE_LATE && !info.enabled && info.runs == 2);
    expect(info.last_seconds >= 0 && info.total_seconds >= info.last_seconds);
}

WorldTest(system_lifetime, null_systems_and_worlds_are_ignored, ONCE) {
    kith_system_free(NULL);
    kith_system_enable(NULL, true);
    kith_quit(NULL);
    const kith_system_stats info = kith_system_info(NULL);
    expect(!info.name && !info.enabled && info.runs == 0);
    expect(kith_system_new(NULL, &(kith_system_desc){.fn = trace_system}) == NULL);
    expect_eq(kith_systems(NULL, NULL, 0), 0);
    expect_eq(kith_step(NULL, 0), KITH_ERR_ARGUMENT);
    expect_eq(kith_run_phases(NULL, 0, 0, 0), KITH_ERR_ARGUMENT);
    expect_eq(kith_play(NULL, 0), KITH_ERR_ARGUMENT);
}

WorldTest(system_lifetime, a_bad_descriptor_is_refused_and_replaces_nothing, ONCE) {
    const struct {
        kith_system_desc desc;
        kith_status status;
    } cases[] = {
        {{"kept", .fn = NULL}, KITH_ERR_ARGUMENT},
        {{"kept", {.terms = {KITH_IN(Health)}}, disable, .immediate = true}, KITH_ERR_ARGUMENT},
        {{"kept", {.terms = {{.id = KITH_BAD_PAIR}}}, .fn = disable}, KITH_ERR_ARGUMENT},
        {{"kept", {.terms = {{.id = UNREGISTERED}}}, .fn = disable}, KITH_ERR_TYPE},
    };
    TRACER('a', .name = "kept");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        note("case %zu", i);
        expect_refusal(kith_system_new(world, &cases[i].desc), cases[i].status, "kith_system_new");
    }
    expect_refusal(kith_system_new(world, NULL), KITH_ERR_ARGUMENT, "kith_system_new");
    expect_step("a");
}

/* `before` is the trace of a step until the system has been made. */
static bool attempt_making(size_t grants, Outage outage, const char *before) {
    SPAWN(1, Position_id);
    const kith_system_desc desc = {
        "mover", {.terms = {KITH_CHANGED(Position)}}, trace_system, .ctx = letter('n')};
    const size_t queries = stats().queries;
    heap_fail_after(grants, outage);
    const kith_system *system = kith_system_new(world, &desc);
    const bool met_outage = heap_recover();
    if (!system) {
        expect_report(KITH_ERR_MEMORY, "kith_system_new");
        expect_eq(stats().queries, queries);
        expect_step(before);
        system_from(&desc);
    }
    expect_step("n");
    return met_outage;
}

static bool attempt_system(size_t grants, Outage outage) {
    return attempt_making(grants, outage, "");
}

static bool attempt_replacement(size_t grants, Outage outage) {
    TRACER('o', .name = "mover", .query.terms = {KITH_IN(Position)});
    return attempt_making(grants, outage, "o");
}

WorldTest(system_lifetime, one_that_finds_no_memory_changes_nothing, EACH_STORAGE | EACH_HEAP) {
    fail_each_allocation(attempt_system);
    fail_each_allocation(attempt_replacement);
}

static void free_self_and_look(kith_iter *it) {
    kith_system_free(kith_find_system(it->world, "brief"));
    expect(kith_find_system(it->world, "brief") == NULL);
    trace('b');
}

WorldTest(system_lifetime, a_system_is_found_by_name_until_it_is_freed, ONCE) {
    TRACER('a', .name = NULL);
    const kith_system *brief = SYSTEM(.name = "brief", .fn = free_self_and_look);
    expect(kith_find_system(world, "brief") == brief);
    expect(kith_find_system(world, "") == NULL);
    expect_step("ab");
    expect_step("a");
}
