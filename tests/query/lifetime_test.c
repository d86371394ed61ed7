/* Making and freeing queries. */
#include "support/support.h"

#include <string.h>

WorldTest(lifetime, a_bad_descriptor_is_refused, ONCE) {
    const kith_entity entity = kith_create(world);
    const kith_query_desc descs[] = {
        {.terms = {{.id = entity}}},
        {.terms = {{.id = KITH_BAD_PAIR}}},
        {.terms = {{Position_id, .match = (kith_match)(KITH_ANY_OF + 1)}}},
        {.terms = {{Position_id, .access = (kith_access)(KITH_FILTER + 1)}}},
        {.terms = {{Position_id, .from = Velocity_id}}},
        {.terms = {KITH_IN(Position), {.id = KITH_NULL}, KITH_IN(Velocity)}},
        {.terms = {KITH_IN(Position), {.id = KITH_NULL, .access = KITH_READ}}},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        note("descriptor %zu", i);
        expect_refusal(kith_query_new(world, &descs[i]), KITH_ERR_ARGUMENT, "kith_query_new");
    }
    expect_refusal(kith_query_new(world, NULL), KITH_ERR_ARGUMENT, "kith_query_new");
    expect_refusal(kith_query_new(world, &(kith_query_desc){.terms = {{.id = UNREGISTERED}}}),
                   KITH_ERR_TYPE, "kith_query_new");
    expect_eq(stats().queries, 0);
}

static void expect_unusable(kith_query *query) {
    kith_iter it = kith_query_iter(world, query);
    expect(!kith_next(&it));
    expect_error(it.status, KITH_ERR_ARGUMENT, "kith_query_iter");
    expect_error(kith_query_run(world, query, kith_iter_stop, NULL), KITH_ERR_ARGUMENT,
                 "kith_query_run");
    expect_refusal(kith_query_count(world, query), KITH_ERR_ARGUMENT, "kith_query_count");
    expect_error(kith_destroy_all(world, query), KITH_ERR_ARGUMENT, "kith_destroy_all");
}

WorldTest(lifetime, a_null_query_or_body_is_refused, ONCE) {
    expect_unusable(NULL);
    expect_error(kith_query_run(world, EVERYTHING(), NULL, NULL), KITH_ERR_ARGUMENT, "query_run");
    kith_query_free(NULL);
}

WorldTest(lifetime, a_query_of_another_world_is_refused, ONCE) {
    const kith_world_desc desc = world_desc();
    kith_world *other = kith_world_new(&desc);
    kith_create(other);
    expect_unusable(kith_query_new(other, &(kith_query_desc){0}));
    expect_eq(kith_world_stats(other).entities, 1);
    kith_world_free(other);
}

WorldTest(lifetime, a_late_query_visits_in_the_same_order_as_an_early_one, EACH_STORAGE) {
    const kith_id *tags = register_tags(20);
    kith_query *early = QUERY(KITH_IN(Position), KITH_IN(Velocity));
    const kith_entity *crowd = SPAWN_CROWD(100, Position_id, Velocity_id);
    for (size_t i = 0; i < 100; i++) expect_ok(kith_add(world, crowd[i], tags[i * 7 % 20], NULL));
    const Matches late = matches_of(QUERY(KITH_IN(Position), KITH_IN(Velocity)));
    expect_eq(late.count, 100);
    expect_eq(memcmp(matches_of(early).entities, late.entities, 100 * sizeof *crowd), 0);
}

WorldTest(lifetime, freeing_one_query_leaves_the_others_working, EACH_STORAGE) {
    const kith_entity before = SPAWN(1, Position_id);
    kith_query *queries[5];
    for (size_t i = 0; i < 5; i++) queries[i] = QUERY(KITH_IN(Position));
    for (size_t i = 0; i < 5; i += 2) kith_query_free(queries[i]);
    const kith_entity after = SPAWN(2, Position_id, Velocity_id);
    expect_matches(queries[1], before, after);
    expect_matches(queries[3], before, after);
}

WorldTest(lifetime, a_query_made_inside_a_loop_works_at_once, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_iter it;
    start_loop(&it, EVERYTHING());
    const kith_entity queued = SPAWN(2, Position_id, Velocity_id);
    kith_query *query = QUERY(KITH_IN(Position));
    expect_matches(query, entity);
    kith_iter_stop(&it);
    expect_matches(query, entity, queued);
}

WorldTest(lifetime, a_loop_finishes_though_its_query_is_freed, EACH_STORAGE) {
    SPAWN(1, Position_id);
    SPAWN(2, Position_id, Velocity_id);
    kith_query *query = QUERY(KITH_IN(Position), MAYBE(Velocity));
    kith_iter it;
    start_loop(&it, query);
    kith_query_free(query);
    int32_t sum = number_at(&it, 0, Position_id, 0);
    while (kith_next(&it)) sum += number_at(&it, 0, Position_id, 0);
    expect_eq(sum, 3);
    expect_eq(stats().queries, 0);
    expect_refusal(KITH_COLUMN(&it, Position, 0), KITH_ERR_ARGUMENT, "kith_column");
}

WorldTest(lifetime, a_queued_call_runs_though_its_query_is_freed, EACH_STORAGE) {
    kith_query *query = QUERY(KITH_IN(Position));
    kith_defer_begin(world);
    const kith_entity entity = SPAWN(1, Position_id);
    expect_ok(kith_add_all(world, query, Owned_id, NUMBER(7)));
    kith_query_free(query);
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(entity, Owned_id), 7);
    expect_eq(stats().queries, 0);
}
