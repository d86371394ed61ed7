/* The calls for tools. */
#include "support/support.h"

#include <setjmp.h>

/* ---- Trying ---- */

static void add_to_the_dead(kith_world *view, void *ctx) {
    expect_eq(kith_last_error(view), KITH_OK);
    kith_add(view, *(kith_entity *)ctx, Position_id, NULL);
    expect(strstr(kith_last_message(view), "is not alive"));
}

static void try_within(kith_world *view, void *ctx) {
    expect_eq(kith_try(view, add_to_the_dead, ctx), KITH_ERR_DEAD);
    expect_eq(kith_last_error(view), KITH_OK);
    kith_remove(view, KITH_GLOBAL, Position_id);
}

WorldTest(tool, a_try_keeps_its_failures_from_the_game, ONCE) {
    kith_entity dead = dead_entity();
    expect_error(kith_add(world, KITH_GLOBAL, UNREGISTERED, NULL), KITH_ERR_TYPE, "registered");
    expect_eq(kith_try(world, try_within, &dead), KITH_ERR_MISSING);
    expect_no_reports();
    expect_eq(kith_last_error(world), KITH_ERR_TYPE);
    expect(strstr(kith_last_message(world), "registered"));
    expect_error(kith_destroy(world, dead), KITH_ERR_DEAD, "alive");
}

static void jump_out(kith_world *view, void *ctx) {
    (void)view;
    longjmp(*(jmp_buf *)ctx, 1); /* NOLINT(cert-err52-cpp) */
}

WorldTest(tool, unwinding_ends_a_try, ONCE) {
    static jmp_buf landing;
    if (!setjmp(landing)) kith_try(world, jump_out, &landing); /* NOLINT(cert-err52-cpp) */
    expect_ok(kith_unwind(world));
    expect_error(kith_destroy(world, dead_entity()), KITH_ERR_DEAD, "alive");
}

/* ---- Going through a world ---- */

WorldTest(tool, only_a_child_of_the_parent_has_a_next_one, ONCE) {
    const kith_entity *crowd = SPAWN_CROWD(4, Position_id);
    expect_ok(kith_set_parent(world, crowd[2], crowd[0]));
    expect_ok(kith_set_parent(world, crowd[1], crowd[0]));
    expect_eq(kith_next_child(world, crowd[0], crowd[2]), crowd[1]);
    expect_eq(kith_next_child(world, crowd[3], crowd[2]), KITH_NULL);
    expect_eq(kith_next_child(world, crowd[0], crowd[3]), KITH_NULL);
    expect_eq(kith_next_child(world, crowd[0], dead_entity()), KITH_NULL);
}

static kith_rows_stats rows_of(kith_id id) {
    kith_rows_stats rows = kith_type_usage(world, id).values;
    kith_id first = KITH_NULL;
    for (uint32_t table = 0; !rows.bytes && (table = kith_next_table(world, table, &rows));) {
        if (kith_table_ids(world, table, &first, 1) != 1 || first != id)
            rows = (kith_rows_stats){0};
    }
    return rows;
}

WorldTest(tool, the_rows_show_the_collector_at_work, EACH_STORAGE) {
    enum { COUNT = 1000, ROW = sizeof(kith_entity) + sizeof(Velocity) };
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Velocity_id);
    expect_ok(kith_gc(world));
    const kith_rows_stats full = rows_of(Velocity_id);
    expect(full.count == COUNT && full.bytes >= (size_t)COUNT * ROW &&
           full.bytes <= (size_t)2 * COUNT * ROW);
    expect(!full.is_watched);

    expect_ok(kith_destroy_many(world, crowd, COUNT - 1));
    expect(rows_of(Velocity_id).is_watched && rows_of(Velocity_id).bytes == full.bytes);
    expect_ok(kith_gc(world));
    expect(rows_of(Velocity_id).count == 1 && rows_of(Velocity_id).bytes < full.bytes / 10);
}

RelationTest(tool, each_target_in_tables_counts_as_a_table, ONCE) {
    const kith_entity *crowd = SPAWN_CROWD(3, Position_id);
    for (size_t i = 0; i < 3; i++) SPAWN(0, PAIR(Likes, crowd[i]));
    expect_eq(kith_type_usage(world, Likes_id).pair_tables, 3);
    expect_eq(kith_type_usage(world, Likes_id).tables, 0);
}

/* ---- Queries ---- */

static void ignore(kith_iter *it) {
    (void)it;
}

RelationTest(tool, a_system_tells_its_terms_and_their_variables, ONCE) {
    const kith_system_desc desc = {.query.text = "!Frozen, (Likes, $idol)", .fn = ignore};
    const kith_query *query = kith_system_query(kith_system_new(world, &desc));
    kith_term terms[2] = {0};
    expect_eq(kith_query_terms(query, terms, 1), 2);
    expect(terms[0].id == Frozen_id && terms[0].match == KITH_WITHOUT && !terms[1].id);
    kith_query_terms(query, terms, 2);
    expect_eq(terms[1].id, PAIR(Likes, KITH_VAR(0)));
    expect_text(kith_query_var_name(query, 0), "idol");
    expect(!kith_query_var_name(query, 1));
    expect(!kith_system_query(kith_system_new(world, &(kith_system_desc){.fn = ignore})));
}

/* Counts the visits. */
static size_t peek(kith_query *query, size_t effort, kith_status expected) {
    size_t visits = 0;
    kith_iter it = kith_query_iter(world, query);
    expect_ok(kith_iter_peek(&it, effort));
    while (kith_next(&it)) visits += it.count;
    expect_eq(it.status, expected);
    if (expected != KITH_OK) expect_report(expected, "more effort");
    return visits;
}

WorldTest(tool, a_peek_marks_nothing_as_written, EACH_STORAGE) {
    SPAWN_CROWD(10, Position_id);
    kith_query *watcher = SETTLED_QUERY({.id = Position_id, .access = KITH_READ, .changed = true});
    expect_eq(peek(QUERY(KITH_INOUT(Position)), 100, KITH_OK), 10);
    expect_no_changes(watcher);

    kith_iter it = kith_query_iter(world, watcher);
    expect_error(kith_iter_peek(&it, 1), KITH_ERR_ARGUMENT, "`changed`");
    it = kith_query_iter(world, EVERYTHING());
    expect_error(kith_iter_peek(&it, 0), KITH_ERR_ARGUMENT, "effort");
}

/* Run to its end, the product would try 10^13 candidates, and the others 10^6 or more. */
RelationTest(tool, a_peek_ends_a_search_that_finds_nothing, EACH_STORAGE) {
    enum { COUNT = 2000 };
    const kith_id Below_id = TYPE(.name = "Below", .acyclic = true, .transitive = true);
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id);
    for (size_t i = COUNT - 1; i > 0; i--) {
        expect_ok(kith_add(world, crowd[i], PAIR(Below, crowd[i - 1]), NULL));
        expect_ok(kith_set_parent(world, crowd[i], crowd[i - 1]));
    }
    const char *const texts[] = {
        "Position, Position($a), Position($b), Position($c), Likes($a, $c) || Likes($c, $b)",
        "(Below, $a), Likes($a, $this) || Frozen($a)",
        "(ChildOf, $a), Likes(up, $a) || Frozen($a)",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect_eq(peek(query_from(&(kith_query_desc){.text = texts[i]}), 50000, KITH_ERR_LIMIT), 0);

    for (size_t i = 0; i < 100; i++)
        expect_ok(kith_add(world, crowd[0], PAIR(Likes, crowd[i]), NULL));
    kith_query_desc combinations = {
        .text = "(Likes, *), (Likes, *), (Likes, *), (Likes, *), (Likes, *), (Likes, *)"};
    expect(peek(query_from(&combinations), 5000, KITH_ERR_LIMIT) <= 5000);
    combinations.gather = true;
    expect(peek(query_from(&combinations), 5000, KITH_ERR_LIMIT) <= 5000);

    kith_query *children = QUERY({.id = PAIR(ChildOf, KITH_ANY_TARGET)});
    expect(peek(children, COUNT / 2, KITH_ERR_LIMIT) <= COUNT / 2);
    expect_eq(visit_count(children), COUNT - 1);
}

WorldTest(tool, two_snapshots_are_compared_without_the_world, ONCE) {
    const kith_entity entity = SPAWN(1, Health_id);
    describe_health();
    kith_snapshot *snapshots[] = {kith_snapshot_new(world), kith_snapshot_new(world)};
    kith_difference found;
    size_t count = 0;
    expect_error(kith_snapshots_diff(snapshots[0], snapshots[1], &found, 1, &count),
                 KITH_ERR_MISSING, "never");
    for (int i = 0; i < 2; i++) {
        expect_ok(kith_snapshot_take(snapshots[i]));
        expect_ok(kith_set(world, entity, Health_id, NUMBER(2 + i)));
    }
    expect_ok(kith_snapshots_diff(snapshots[0], snapshots[1], &found, 1, &count));
    expect(count == 1 && strstr(found.text, "is 1 in the first, 2 in the second"));
}
