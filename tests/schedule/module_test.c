/* Loads of a module: what a later one does not make again is removed. */
#include "support/support.h"

#define LOAD(name, ...) \
    (expect_ok(kith_module_begin(world, name)), __VA_ARGS__, expect_ok(kith_module_end(world)))

static void make_tracing_observer(const char *name, char mark) {
    OBSERVER(.name = name, .id = Health_id, .events = KITH_ON_ADD, .fn = trace_observer,
             .ctx = letter(mark));
}

static void trace_drop(void *values, size_t count, void *ctx) {
    (void)values;
    while (count--) trace_system(&(kith_iter){.ctx = ctx});
}

static kith_id register_script(const char *name, char mark) {
    return TYPE(.name = name, .size = sizeof(int32_t), .storage = KITH_STORAGE_SPARSE,
                .hooks = {.drop = mark ? trace_drop : NULL, .ctx = letter(mark)});
}

WorldTest(module, systems_that_are_not_made_again_go_and_the_module_keeps_its_place, ONCE) {
    LOAD("game", TRACER('a', .name = "kept"), TRACER('b', .name = "lost"),
         TRACER('c', .name = NULL), TRACER('d', .name = "off", .query.terms = {KITH_IN(Health)}));
    TRACER('h', .name = "the host's");
    LOAD("mod", TRACER('m', .name = NULL));
    kith_system_enable(kith_find_system(world, "off"), false);

    LOAD("game", TRACER('N', .name = NULL), TRACER('D', .name = "off"),
         TRACER('A', .name = "kept"));
    expect_step("NAhm");
    expect_eq(kith_systems(world, NULL, 0), 5);
    expect_eq(stats().queries, 0);
}

static void load_callbacks(const char *module, const char *marks) {
    expect_ok(kith_module_begin(world, module));
    for (const char *mark = marks; *mark; mark++) {
        const char name[] = {*mark, 0};
        TRACER(*mark, .name = name);
        OBSERVER(.name = name, .id = *mark % 2 ? Health_id : ANY_ID, .events = KITH_ON_ADD,
                 .fn = trace_observer, .ctx = letter(*mark));
    }
    expect_ok(kith_module_end(world));
}

static void expect_order(const char *marks) {
    expect_step(marks);
    SPAWN(1, Health_id);
    expect_trace(marks);
}

WorldTest(module, after_a_reload_systems_and_observers_run_as_after_a_cold_start, ONCE) {
    load_callbacks("early", "");
    load_callbacks("game", "ac");
    TRACER('h', .name = NULL);
    make_tracing_observer(NULL, 'h');
    load_callbacks("mod", "m");
    load_callbacks("game", "abcd");
    expect_order("abcdhm");
    load_callbacks("game", "dcad");
    expect_order("dcahm");
    load_callbacks("early", "e");
    expect_order("edcahm");
}

WorldTest(module, observers_that_are_not_made_again_go, EACH_STORAGE) {
    LOAD("game", make_tracing_observer("lost", 'a'), make_tracing_observer(NULL, 'b'),
         make_tracing_observer("kept", 'c'));
    make_tracing_observer(NULL, 'h');
    LOAD("game", make_tracing_observer("kept", 'C'));
    SPAWN(1, Health_id);
    expect_trace("Ch");
}

WorldTest(module, the_queries_of_earlier_loads_go, ONCE) {
    kith_query *of_host = QUERY(KITH_IN(Health));
    kith_query *latest = NULL;
    for (int load = 0; load < 3; load++) LOAD("game", latest = QUERY(KITH_IN(Health)));
    expect_eq(stats().queries, 2);
    const kith_entity entity = SPAWN(1, Health_id);
    expect_matches(of_host, entity);
    expect_matches(latest, entity);
}

WorldTest(module, hooks_that_are_not_given_again_go_and_their_values_stay, ONCE) {
    kith_id ids[5] = {register_script("the host's", 'h')};
    LOAD("game", register_script("the host's", 0), ids[1] = register_script("kept", 'a'),
         ids[2] = register_script("plain now", 'b'), ids[3] = register_script("lost", 'c'));
    const kith_entity entity = kith_create(world);
    for (size_t i = 0; i < 4; i++) expect_ok(kith_add(world, entity, ids[i], NULL));
    *(int32_t *)kith_get_mut(world, entity, ids[3]) = 7;

    LOAD("game", register_script("kept", 'A'), register_script("plain now", 0));
    expect_trace("");
    expect_eq(number_of(entity, ids[3]), 7);
    for (size_t i = 0; i < 4; i++) expect_ok(kith_remove(world, entity, ids[i]));
    expect_trace("hA");
}

WorldTest(module, it_cannot_take_the_name_of_anothers_system_or_observer, ONCE) {
    TRACER('h', .name = "the host's");
    LOAD("game", make_tracing_observer("watch", 'a'));
    expect_ok(kith_module_begin(world, "mod"));
    const kith_system_desc system = {
        "the host's", {.terms = {KITH_IN(Health)}}, .fn = trace_system};
    expect_refusal(kith_system_new(world, &system), KITH_ERR_EXISTS, "\"the host's\" belongs");
    const kith_observer_desc observer = {"watch", Health_id, KITH_ON_ADD, .fn = trace_observer};
    expect_refusal(kith_observer_new(world, &observer), KITH_ERR_EXISTS, "\"watch\" belongs");
    expect_eq(kith_module_end(world), KITH_ERR_EXISTS);
    SPAWN(1, Health_id);
    expect_step("ah");
    expect_eq(stats().queries, 0);
}

WorldTest(module, what_is_replaced_between_loads_stays_its_own, ONCE) {
    LOAD("game", TRACER('a', .name = "first"));
    TRACER('A', .name = "first");
    expect_step("A");
    LOAD("game", (void)0);
    expect_step("");
}

static void expect_dropped_by(kith_id script, const char *mark) {
    expect_ok(kith_destroy(world, KITH_SPAWN(world, KITH_INITIAL(script))));
    expect_trace(mark);
}

WorldTest(module, a_type_goes_back_to_the_hooks_of_those_who_remain, ONCE) {
    const kith_id script = register_script("Script", 'h');
    LOAD("a", register_script("Script", 'a'));
    LOAD("b", register_script("Script", 'b'));
    LOAD("c", register_script("Script", 'c'));
    LOAD("a", register_script("Script", 'A'));
    expect_dropped_by(script, "A");
    LOAD("c", (void)0);
    expect_dropped_by(script, "A");
    LOAD("a", (void)0);
    expect_dropped_by(script, "b");
    LOAD("b", register_script("Script", 0));
    expect_dropped_by(script, "h");
    LOAD("b", register_script("Script", 'B')); /* the world frees what still waits */
}

static bool try_to_oust_hooks(size_t grants, Outage outage) {
    const kith_id script = register_script("Script", 'h');
    kith_type_desc desc = *kith_type_info(world, script);
    desc.hooks.ctx = letter('a');
    desc.members = &(kith_member){.name = "line", .kind = KITH_I32};
    desc.member_count = 1;
    expect_ok(kith_module_begin(world, "game"));
    heap_fail_after(grants, outage);
    const bool has_failed = !kith_register(world, &desc);
    heap_recover();
    if (has_failed) expect_report(KITH_ERR_MEMORY, "kith_register");
    kith_module_end(world);
    expect_eq(kith_type_info(world, script)->member_count, !has_failed);
    expect_dropped_by(script, has_failed ? "h" : "a");
    return has_failed;
}

WorldTest(module, without_memory_to_keep_anothers_hooks_a_type_stays_as_it_was, ONCE) {
    fail_each_allocation(try_to_oust_hooks);
}

WorldTest(module, a_load_returns_its_first_failure_and_still_removes, ONCE) {
    LOAD("game", TRACER('a', .name = NULL));
    expect_ok(kith_module_begin(world, "game"));
    expect_refusal(KITH_TAG(world, Health), KITH_ERR_TYPE, "Health");
    expect_error(kith_destroy(world, KITH_NULL), KITH_ERR_DEAD, "");
    heap_fail_after(0, FAIL_FOR_GOOD);
    expect_eq(kith_module_end(world), KITH_ERR_TYPE);
    expect_step("");
    LOAD("game", (void)0);
}

WorldTest(module, only_its_first_load_needs_memory_to_begin, ONCE) {
    heap_fail_after(0, FAIL_FOR_GOOD);
    expect_error(kith_module_begin(world, "game"), KITH_ERR_MEMORY, "kith_module_begin");
    expect(heap_recover());
    LOAD("game", (void)0);
    heap_fail_after(0, FAIL_FOR_GOOD);
    LOAD("game", (void)0);
    expect(!heap_recover());
}

WorldTest(module, loads_do_not_nest_and_end_only_once, ONCE) {
    expect_ok(kith_module_begin(world, "game"));
    expect_error(kith_module_begin(world, "mod"), KITH_ERR_BUSY, "kith_module_end");
    expect_eq(kith_module_end(world), KITH_ERR_BUSY);
    expect_error(kith_module_end(world), KITH_ERR_ARGUMENT, "no kith_module_begin");
}

static void reload(kith_iter *it) {
    (void)it;
    LOAD("game", TRACER('N', .name = NULL), (void)QUERY(KITH_IN(Health)));
}

WorldTest(module, a_system_may_reload_one_and_no_old_system_runs_after_it, EACH_STORAGE) {
    SPAWN(1, Health_id);
    LOAD("game", TRACER('a', .phase = KITH_PHASE_INPUT),
         TRACER('b', .phase = KITH_PHASE_LATE, .query.terms = {KITH_IN(Health)}));
    kith_system *reloader = SYSTEM(.fn = reload);
    expect_step("a");
    expect_step("N");
    kith_system_free(reloader);
    expect_step("N");
    expect_eq(stats().queries, 1);
}

static int reloads_left;

/* Traces the event, and loads the module that it belongs to again. */
static void reload_own_module(kith_world *from, kith_event event, kith_entity entity, kith_id id,
                              void *ctx) {
    if (from) trace_observer(from, event, entity, id, ctx);
    if (reloads_left-- > 0)
        LOAD("game", make_tracing_observer("a", 'a'),
             OBSERVER(.name = "x", .id = Health_id, .events = KITH_ON_ADD, .fn = reload_own_module,
                      .ctx = letter('x')),
             make_tracing_observer("b", 'b'));
}

WorldTest(module, when_an_observer_reloads_its_own_each_hears_the_event_once, ONCE) {
    reloads_left = 3;
    reload_own_module(NULL, KITH_ON_ADD, KITH_NULL, KITH_NULL, NULL);
    SPAWN(1, Health_id);
    expect_trace("axb");
}
