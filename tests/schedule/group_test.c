/* Which concurrent systems run together, and what a group does around its functions. tests/threads
 * has what they do meanwhile. */
#include "support/support.h"

#define BESIDE(mark, ...) TRACER(mark, .concurrent = true, __VA_ARGS__)

#define expect_group(system, ...) expect_group_at(HERE, system, LIST_OF(kith_system *, __VA_ARGS__))

static void expect_group_at(const char *place, const kith_system *system,
                            kith_system *const *expected) {
    kith_system *members[8] = {0};
    const size_t count = kith_system_group(system, members, COUNT_OF(members));
    size_t i = 0;
    for (; expected[i]; i++) expect_at(place, "that member", members[i] == expected[i]);
    expect_eq_at(place, "the count", (int64_t)count, (int64_t)i);
}

WorldTest(group, it_ends_at_a_conflict_a_constraint_a_phase_or_a_system_that_is_not_concurrent,
          ONCE) {
    kith_system *a = BESIDE('a', .query.terms = {KITH_INOUT(Position), KITH_IN(Velocity)});
    kith_system *b = BESIDE('b', .query.terms = {KITH_INOUT(Health), KITH_IN(Velocity)});
    kith_system *c = BESIDE('c', .name = "c", .query.terms = {KITH_IN(Position)});
    kith_system *d = BESIDE('d', .before = "e");
    kith_system *e = BESIDE('e', .name = "e");
    kith_system *f = BESIDE('f', .after = "e");
    kith_system *g = TRACER('g', .name = NULL);
    kith_system *h = BESIDE('h', .name = NULL);
    kith_system *i = BESIDE('i', .phase = KITH_PHASE_LATE);
    kith_system_enable(g, false);
    expect_group(b, a, b);
    expect_group(c, c, d);
    for (kith_system *const *alone = LIST_OF(kith_system *, e, f, g, h, i); *alone; alone++)
        expect_group(*alone, *alone);
    expect_eq(kith_system_group(a, NULL, 0), 2);
    expect_eq(kith_system_conflict(a, c), Position_id);
    expect_eq(kith_system_conflict(a, b), KITH_NULL);
    expect_eq(kith_system_conflict(a, d), KITH_NULL);

    kith_system_free(g);
    BESIDE('C', .name = "c", .query.terms = {KITH_IN(Velocity)});
    expect_group(h, f, h);
    expect_group(a, a, b, c, d);
}

static int compare_nothing(const void *a, const void *b, void *ctx) {
    (void)a, (void)b, (void)ctx;
    return 0;
}

RelationTest(group, every_way_to_read_a_type_conflicts_with_every_way_to_write_it, EACH_STORAGE) {
    const kith_id mass = TYPE(.name = "Mass", .size = 4, .inheritable = true);
    const kith_id look =
        TYPE(.name = "Look", .size = 4, .shared = true, .storage = KITH_STORAGE_SPARSE);
    const kith_term liked = {kith_pair(Likes_id, KITH_VAR(0)), .access = KITH_FILTER};
    const kith_id tree = KITH_CHILD_OF;
    const struct {
        kith_query_desc query;
        bool reads;
    } readers[] = {
        {{.terms = {{mass, .access = KITH_READ}}}, true},
        {{.terms = {{mass, KITH_OPTIONAL, .access = KITH_READ}}}, true},
        {{.terms = {{mass, .via = tree}}}, true},
        {{.terms = {{mass, .via = KITH_UP(tree)}}}, true},
        {{.terms = {{mass, .from = KITH_GLOBAL}}}, true},
        {{.terms = {liked, {mass, .from = KITH_VAR(0)}}}, true},
        {{.terms = {{kith_pair(mass, KITH_ANY_TARGET), .access = KITH_READ}}}, true},
        {{.terms = {{mass, .access = KITH_FILTER, .changed = true}}}, true},
        {{.terms = {{mass, .access = KITH_READ}}, .sort.compare = compare_nothing}, true},
        {{.text = "[in] Mass(self|up)"}, true},
        {{.terms = {{mass, .access = KITH_FILTER}}}, false},
        {{.terms = {{mass, .match = KITH_WITHOUT}}}, false},
    };
    const kith_term writers[] = {{.id = mass},
                                 {.id = kith_pair(mass, KITH_GLOBAL)},
                                 {mass, .access = KITH_WRITE, .from = KITH_GLOBAL},
                                 {mass, .access = KITH_WRITE, .via = tree}};
    for (size_t i = 0; i < COUNT_OF(readers) * COUNT_OF(writers); i++) {
        note("case %zu", i);
        const bool reads = readers[i / COUNT_OF(writers)].reads;
        kith_system *reader =
            BESIDE('r', .name = "r", .query = readers[i / COUNT_OF(writers)].query);
        kith_system *writer =
            BESIDE('w', .name = "w", .query.terms = {writers[i % COUNT_OF(writers)]});
        expect_eq(kith_system_conflict(reader, writer), reads ? mass : KITH_NULL);
        expect_eq(kith_system_conflict(writer, reader), reads ? mass : KITH_NULL);
        expect_eq(kith_system_group(reader, NULL, 0), reads ? 1 : 2);
    }
    expect_eq(kith_system_conflict(BESIDE('r', .query.terms = {{.id = look}}),
                                   BESIDE('w', .query.terms = {{look, .access = KITH_WRITE}})),
              look);
}

WorldTest(group, a_concurrent_system_cannot_be_immediate_nor_be_compared_across_worlds, ONCE) {
    kith_system_desc desc = {.fn = trace_system, .concurrent = true, .immediate = true};
    expect_refusal(kith_system_new(world, &desc), KITH_ERR_ARGUMENT, "concurrent", "immediate");
    kith_world *other = kith_world_new(NULL);
    desc.immediate = false;
    expect_refusal(kith_system_conflict(system_from(&desc), kith_system_new(other, &desc)),
                   KITH_ERR_ARGUMENT, "another world");
    kith_world_free(other);
}

static void trace_capital(kith_world *from, void *ctx) {
    (void)from;
    trace((char)(*(const char *)ctx - 'a' + 'A'));
}

static void trace_and_spawn(kith_iter *it) {
    trace_system(it);
    expect_eq(kith_entities(it->world, NULL, 0), 0);
    expect(
        kith_spawn(it->world, &(kith_value){.id = Health_id, .data = NUMBER(*(char *)it->ctx)}, 1));
}

static void trace_number(kith_entity entity) {
    trace((char)(number_of(entity, Health_id) - 'a' + '1'));
}

WorldTest(group, its_begins_come_first_then_its_functions_its_ends_and_its_queues, EACH_STORAGE) {
    react(KITH_ON_ADD, Health_id, trace_number);
    for (const char *mark = "abc"; *mark; mark++) {
        kith_system *system =
            SYSTEM(.fn = trace_and_spawn, .ctx = letter(*mark), .concurrent = true,
                   .begin = trace_capital, .end = trace_capital);
        kith_system_enable(system, *mark != 'a');
    }
    expect_step("BCbcBC23");
}

static void trace_and_stop(kith_iter *it) {
    trace_system(it);
    kith_iter_stop(it);
}

WorldTest(group, a_system_that_is_one_item_may_stop_early_and_then_has_seen_no_change, ONCE) {
    SPAWN(1, Health_id);
    SPAWN(2, Health_id, Frozen_id);
    SYSTEM(.fn = trace_and_stop, .ctx = letter('s'), .query.terms = {KITH_CHANGED(Health)},
           .concurrent = true);
    BESIDE('w', .query.terms = {KITH_CHANGED(Health)});
    expect_step("sww");
    expect_step("s");
}

/* Gives "c" a term that conflicts with "a". */
static void replace_and_free(kith_world *from, void *ctx) {
    trace_capital(from, ctx);
    BESIDE('n', .name = "c", .query.terms = {KITH_INOUT(Health)});
    kith_system_free(kith_find_system(world, "d"));
}

WorldTest(group, a_member_that_is_replaced_or_freed_during_its_run_takes_no_more_part, ONCE) {
    SPAWN(1, Health_id);
    BESIDE('d', .name = "d", .begin = trace_capital, .end = trace_capital);
    BESIDE('a', .query.terms = {KITH_INOUT(Health)});
    kith_system *meddler = BESIDE('b', .begin = replace_and_free);
    BESIDE('c', .name = "c", .begin = trace_capital);
    expect_step("DBab");
    kith_system_free(meddler);
    expect_step("an");
}

static void replace_in_a_batch(kith_iter *it) {
    replace_and_free(it->world, it->ctx);
}

static void count_entities(kith_iter *it) {
    trace((char)('0' + kith_entities(it->world, NULL, 0)));
    expect(kith_create(it->world));
}

WorldTest(group, a_member_that_is_replaced_earlier_in_the_step_runs_apart, ONCE) {
    SPAWN(1, Health_id);
    SYSTEM(.fn = replace_in_a_batch, .ctx = letter('r'));
    SYSTEM(.fn = count_entities, .query.terms = {KITH_INOUT(Health)}, .concurrent = true);
    BESIDE('c', .name = "c");
    SYSTEM(.fn = count_entities, .concurrent = true);
    expect_step("R1n2");
}

static void take_a_while(kith_iter *it) {
    (void)it;
    for (volatile int i = 0; i < 100000; i++) {
    }
}

WorldTest(group, each_member_has_its_own_time, ONCE) {
    kith_system *busy = SYSTEM(.fn = take_a_while, .concurrent = true);
    kith_system *idle = BESIDE('i', .query.terms = {KITH_IN(Health)});
    expect_step("");
    const kith_system_stats of_busy = kith_system_info(busy);
    const kith_system_stats of_idle = kith_system_info(idle);
    expect(of_busy.concurrent && !of_busy.parallel && of_busy.runs == 1 && of_idle.runs == 1);
    expect(of_busy.last_seconds > 0 && of_busy.total_seconds == of_busy.last_seconds);
    expect(of_idle.total_seconds == 0);
}
