/* Null, stale and swapped arguments. */
#include "support/support.h"

/* Each call that changes one component fails with `status`, and its message holds `word`. */
static void expect_changes_fail(kith_entity entity, kith_id id, kith_status status,
                                const char *word) {
    Position value = {0};
    expect_error(APPLIED(kith_add(world, entity, id, &value)), status, "kith_add", word);
    expect_error(APPLIED(kith_set(world, entity, id, &value)), status, "kith_set", word);
    expect_error(APPLIED(kith_set_move(world, entity, id, &value)), status, "kith_set_move", word);
    expect_error(APPLIED(kith_remove(world, entity, id)), status, "kith_remove", word);
    expect_error(APPLIED(failure_if(!kith_ensure(world, entity, id))), status, "kith_ensure", word);
}

static void expect_look_ups_fail(kith_entity entity, kith_id id, kith_status status) {
    expect_refusal(kith_has(world, entity, id), status, "kith_has");
    expect_refusal(kith_get(world, entity, id), status, "kith_get");
    expect_refusal(kith_get_mut(world, entity, id), status, "kith_get_mut");
}

WorldTest(misuse, changing_a_dead_entity_is_an_error_that_names_it, EACH_STORAGE | EACH_TIMING) {
    const kith_entity dead = dead_entity();
    expect_changes_fail(dead, Position_id, KITH_ERR_DEAD, LABEL(dead));
    expect_error(APPLIED(kith_destroy(world, dead)), KITH_ERR_DEAD, "kith_destroy", LABEL(dead));
}

WorldTest(misuse, the_null_entity_counts_as_dead, EACH_TIMING) {
    expect_changes_fail(KITH_NULL, Position_id, KITH_ERR_DEAD, "");
    expect_error(APPLIED(kith_destroy(world, KITH_NULL)), KITH_ERR_DEAD, "kith_destroy");
}

WorldTest(misuse, a_handle_that_was_never_issued_counts_as_dead, EACH_STORAGE | EACH_TIMING) {
    const kith_entity next_generation = dead_entity() + KITH_GLOBAL;
    expect_changes_fail(next_generation, Position_id, KITH_ERR_DEAD, LABEL(next_generation));
    expect_changes_fail(KITH_GLOBAL + 1000000, Position_id, KITH_ERR_DEAD, "1000000v1");
}

WorldTest(misuse, look_ups_answer_no_in_silence, EACH_STORAGE) {
    const kith_entity entities[] = {SPAWN(1, Velocity_id), dead_entity(), KITH_NULL,
                                    KITH_GLOBAL + 1000000};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        expect(!kith_has(world, entities[i], Position_id));
        expect(!kith_get(world, entities[i], Position_id));
        expect(!kith_get_mut(world, entities[i], Position_id));
    }
    expect_ok(kith_last_error(world));
}

WorldTest(misuse, an_unregistered_type_is_reported_even_by_look_ups, EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    expect_changes_fail(entity, UNREGISTERED, KITH_ERR_TYPE, "");
    expect_look_ups_fail(entity, UNREGISTERED, KITH_ERR_TYPE);
}

WorldTest(misuse, a_null_id_and_the_bad_pair_are_bad_arguments, EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    const kith_id ids[] = {KITH_NULL, KITH_BAD_PAIR};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        expect_changes_fail(entity, ids[i], KITH_ERR_ARGUMENT, "");
        expect_look_ups_fail(entity, ids[i], KITH_ERR_ARGUMENT);
    }
}

WorldTest(misuse, an_entity_and_an_id_that_are_swapped_are_bad_arguments, EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Position_id);
    expect_changes_fail(Position_id, entity, KITH_ERR_ARGUMENT, "");
    expect_changes_fail(entity, entity, KITH_ERR_ARGUMENT, "");
    expect_look_ups_fail(Position_id, entity, KITH_ERR_ARGUMENT);
    expect_error(APPLIED(kith_destroy(world, Position_id)), KITH_ERR_ARGUMENT, "kith_destroy");
}

WorldTest(misuse, liveness_is_checked_before_the_type, EACH_TIMING) {
    expect_changes_fail(dead_entity(), UNREGISTERED, KITH_ERR_DEAD, "");
}

WorldTest(misuse, the_type_is_checked_before_what_exists, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    apply(kith_add(world, entity, Unique_id, NULL));
    expect_error(APPLIED(kith_add(world, entity, Unique_id, NUMBER(1))), KITH_ERR_TYPE, "Unique");
}

WorldTest(misuse, a_null_world_fails_every_change, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_query *query = EVERYTHING();
    kith_defer_begin(NULL);
    kith_world_free(NULL);
    const kith_status statuses[] = {
        kith_destroy(NULL, entity),
        kith_add(NULL, entity, Health_id, NULL),
        kith_set(NULL, entity, Health_id, NULL),
        kith_set_move(NULL, entity, Health_id, &(Health){1}),
        kith_remove(NULL, entity, Position_id),
        kith_spawn_many(NULL, NULL, 0, 1, NULL),
        kith_destroy_many(NULL, &entity, 1),
        kith_get_many(NULL, &entity, 1, Position_id, &(const void *){NULL}),
        kith_add_all(NULL, query, Health_id, NULL),
        kith_set_all(NULL, query, Health_id, NULL),
        kith_remove_all(NULL, query, Position_id),
        kith_destroy_all(NULL, query),
        kith_query_run(NULL, query, kith_iter_stop, NULL),
        kith_query_iter(NULL, query).status,
        kith_defer_end(NULL),
        kith_unwind(NULL),
        kith_world_clear(NULL),
        kith_world_reset(NULL),
        kith_world_validate(NULL),
        kith_gc(NULL),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        note("call %zu", i);
        expect_eq(statuses[i], KITH_ERR_ARGUMENT);
    }
}

WorldTest(misuse, a_null_world_has_nothing_and_makes_nothing, ONCE) {
    expect(!kith_create(NULL));
    expect(!kith_spawn(NULL, NULL, 0));
    expect(!kith_ensure(NULL, KITH_GLOBAL, Position_id));
    expect(!kith_register(NULL, &(kith_type_desc){.name = "Tag"}));
    expect(!kith_query_new(NULL, &(kith_query_desc){0}));
    expect(!kith_query_count(NULL, EVERYTHING()));
    expect(!kith_alive(NULL, KITH_GLOBAL));
    expect(!kith_entity_in_slot(NULL, 0));
    expect(!kith_has(NULL, KITH_GLOBAL, Position_id));
    expect(!kith_get(NULL, KITH_GLOBAL, Position_id));
    expect(!kith_get_mut(NULL, KITH_GLOBAL, Position_id));
    expect(!kith_entities(NULL, NULL, 0));
    expect(!kith_ids(NULL, KITH_GLOBAL, NULL, 0));
    expect(!kith_describe(NULL, KITH_GLOBAL, NULL, 0));
    expect(!kith_find_type(NULL, "Position"));
    expect(!kith_type_name(NULL, Position_id));
    expect(!kith_type_info(NULL, Position_id));
    expect(!kith_types(NULL, NULL, 0));
    expect(!kith_world_name(NULL));
    expect(!kith_world_stats(NULL).bytes_reserved);
    expect(!kith_gc_step(NULL, 0));
}
