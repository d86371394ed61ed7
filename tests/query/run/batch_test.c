/* What a batch holds, and the accessors that reach it. */
#include "support/support.h"

enum { COUNT = 120 };

/* Gives out components in strides and from the back, so that no two storages line up. */
static const kith_entity *spawn_ragged_crowd(void) {
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id);
    for (size_t i = COUNT; i-- > 0;) {
        if (i % 7 != 0) expect_ok(kith_add(world, crowd[i], Velocity_id, NUMBER(1000 + i)));
        if (i % 8 < 5) expect_ok(kith_add(world, crowd[i], Wide_id, NUMBER(2000 + i)));
        if (i % 5 == 0) expect_ok(kith_add(world, crowd[i], Frozen_id, NULL));
    }
    return crowd;
}

WorldTest(batch, columns_hold_the_values_of_the_batchs_entities, EACH_STORAGE) {
    spawn_ragged_crowd();
    const kith_query_desc desc = {
        .terms = {MAYBE(Frozen), KITH_IN(Position), EITHER(Velocity), EITHER(Wide), MAYBE(Health)}};
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, query_from(&desc)); kith_next(&it);) {
        for (size_t row = 0; row < it.count; row++, visits++) {
            for (size_t term = 0; desc.terms[term].id; term++) {
                const kith_id id = desc.terms[term].id;
                expect_eq(number_at(&it, term, id, row), number_of(it.entities[row], id));
            }
        }
    }
    expect(visits > COUNT / 2);
}

static void move(kith_iter *it) {
    Position *positions = KITH_COLUMN_MUT(it, Position, 0);
    const Velocity *velocities = KITH_COLUMN(it, Velocity, 1);
    for (size_t i = 0; i < it->count; i++) positions[i].y += velocities[i].x;
}

WorldTest(batch, one_body_is_right_for_any_storage, EACH_STORAGE) {
    const kith_entity *crowd = spawn_ragged_crowd();
    kith_query *query = QUERY({.id = Position_id}, KITH_IN(Velocity), KITH_NOT(Frozen));
    expect_ok(kith_query_run(world, query, move, NULL));
    for (size_t i = 0; i < COUNT; i++) {
        const bool moves = i % 7 != 0 && i % 5 != 0;
        expect_eq(KITH_GET(world, crowd[i], Position)->y, moves ? 1000 + i : 0);
    }
}

WorldTest(batch, a_table_is_one_batch_and_an_empty_one_is_none, ONCE) {
    SPAWN_CROWD(1000, Position_id);
    SPAWN_CROWD(1000, Position_id, Velocity_id);
    expect_ok(kith_destroy(world, SPAWN(1, Position_id, Health_id)));
    expect_eq(matches_of(QUERY(KITH_IN(Position), MAYBE(Velocity))).batches, 2);
}

WorldTest(batch, a_tag_and_an_absent_term_have_no_column_and_that_is_no_error, EACH_STORAGE) {
    SPAWN(1, Frozen_id);
    kith_iter it;
    start_loop(&it, QUERY({.id = Frozen_id}, MAYBE(Position), KITH_NOT(Velocity)));
    expect(kith_column(&it, 0, Frozen_id) == NULL);
    expect(kith_column_mut(&it, 1, Position_id) == NULL);
    expect_eq(kith_matched(&it, 0), Frozen_id);
    expect_eq(kith_matched(&it, 1), KITH_NULL);
    expect_eq(kith_matched(&it, 2), KITH_NULL);
    kith_iter_stop(&it);
}

WorldTest(batch, an_accessor_refuses_the_wrong_type_and_names_both, EACH_STORAGE) {
    SPAWN(1, Position_id, Velocity_id);
    kith_iter it;
    start_loop(&it, QUERY(KITH_IN(Position), KITH_IN(Velocity), MAYBE(Health)));
    expect_refusal(KITH_COLUMN(&it, Velocity, 0), KITH_ERR_TYPE, "kith_column", "Position",
                   "Velocity");
    expect_refusal(KITH_COLUMN(&it, Position, 2), KITH_ERR_TYPE, "Health");
    expect_refusal(kith_column(&it, 0, UNREGISTERED), KITH_ERR_TYPE, "kith_column");
    kith_iter_stop(&it);
}

WorldTest(batch, an_accessor_refuses_what_its_term_does_not_give, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, Velocity_id, Health_id);
    kith_iter it;
    start_loop(&it,
               QUERY(KITH_IN(Position), KITH_HAS(Velocity), FROM(Health, entity), KITH_NOT(Owned)));
    expect_refusal(KITH_COLUMN_MUT(&it, Position, 0), KITH_ERR_TYPE, "kith_column_mut");
    expect_refusal(KITH_SINGLE(&it, Position, 0), KITH_ERR_TYPE, "kith_single");
    expect_refusal(KITH_COLUMN(&it, Velocity, 1), KITH_ERR_TYPE, "kith_column");
    expect_refusal(KITH_COLUMN(&it, Health, 2), KITH_ERR_TYPE, "kith_column");
    expect_refusal(KITH_COLUMN(&it, Owned, 3), KITH_ERR_TYPE, "kith_column");
    kith_iter_stop(&it);
}

static void expect_accessors_refuse(const kith_iter *it, size_t term) {
    expect_refusal(KITH_COLUMN(it, Position, term), KITH_ERR_ARGUMENT, "kith_column");
    expect_refusal(KITH_SINGLE(it, Position, term), KITH_ERR_ARGUMENT, "kith_single");
    expect_refusal(kith_matched(it, term), KITH_ERR_ARGUMENT, "kith_matched");
    expect_refusal(kith_owner(it, term), KITH_ERR_ARGUMENT, "kith_owner");
}

WorldTest(batch, accessors_refuse_outside_a_batch_and_past_the_last_term, EACH_STORAGE) {
    SPAWN(1, Position_id);
    kith_iter it = kith_query_iter(world, QUERY(KITH_IN(Position)));
    expect_accessors_refuse(&it, 0);
    expect(kith_next(&it));
    expect_accessors_refuse(&it, 1);
    expect_accessors_refuse(&it, SIZE_MAX);
    expect(!kith_next(&it));
    expect_accessors_refuse(&it, 0);
}

WorldTest(batch, a_null_iteration_has_nothing, ONCE) {
    kith_iter_stop(NULL);
    expect(!kith_next(NULL));
    expect(!kith_column(NULL, 0, Position_id));
    expect(!kith_single_mut(NULL, 0, Position_id));
    expect(!kith_matched(NULL, 0));
    expect(!kith_owner(NULL, 0));
}
