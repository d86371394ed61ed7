/* Gathered batches, and the accessors that reach one entity of a batch. */
#include "support/support.h"

#define GATHERING(...) query_from(&(kith_query_desc){{__VA_ARGS__}, .name = "q", .gather = true})

enum { COUNT = 1000 };

RelationTest(gathered, each_pointer_is_the_one_that_a_look_up_gives, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id);
    const kith_entity meshes[] = {object_of(Mesh_id, 1), object_of(Mesh_id, 2)};
    for (size_t i = COUNT; i-- > 1;) {
        if (i % 7 != 0) expect_ok(kith_add(world, crowd[i], Wide_id, NUMBER(i)));
        if (i % 5 == 0) expect_ok(kith_add(world, crowd[i], Frozen_id, NULL));
        if (i % 3 != 0) expect_ok(kith_share(world, crowd[i], meshes[i % 2]));
        if (i % 4 != 0) expect_ok(kith_set_parent(world, crowd[i], crowd[i / 2]));
    }
    const kith_id ids[] = {Position_id, Wide_id, Frozen_id, Mesh_id, Wide_id, Position_id};
    kith_query *query =
        GATHERING(KITH_IN(Position), MAYBE(Wide), MAYBE(Frozen), MAYBE(Mesh),
                  {Wide_id, KITH_OPTIONAL, .via = ChildOf_id}, FROM(Position, crowd[9]));
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it); visits += it.count) {
        for (size_t i = 0; i < it.count; i++) {
            const kith_entity self = it.entities[i];
            const kith_entity parent = kith_parent(world, self);
            const kith_entity holders[] = {self, self, self, self, parent, crowd[9]};
            const kith_entity owners[] = {
                0, 0, 0, kith_shared_object(world, self, Mesh_id), parent, crowd[9]};
            for (size_t term = 0; term < COUNT_OF(ids); term++) {
                const bool has = kith_has(world, holders[term], ids[term]);
                expect(kith_gathered(&it, term, ids[term])[i] ==
                       kith_get(world, holders[term], ids[term]));
                expect_eq(kith_matched_at(&it, term, i), has ? ids[term] : KITH_NULL);
                expect_eq(kith_owner_at(&it, term, i), has ? owners[term] : KITH_NULL);
            }
        }
    }
    expect_eq(visits, COUNT);
}

WorldTest(gathered, scattered_entities_come_in_few_batches, EACH_STORAGE) {
    const kith_id *tags = register_tags(200);
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id);
    for (size_t i = COUNT; i-- > 0;) {
        expect_ok(kith_add(world, crowd[i], Velocity_id, NULL));
        expect_ok(kith_add(world, crowd[i], tags[i % 200], NULL));
    }
    const Matches matches = matches_of(GATHERING(KITH_IN(Position), KITH_IN(Velocity)));
    expect_eq(matches.count, COUNT);
    expect(matches.batches <= COUNT / 32);
}

WorldTest(gathered, writes_reach_the_entitys_own_values_and_its_targets, EACH_STORAGE) {
    const kith_entity parent = SPAWN(0, Health_id);
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Position_id, PAIR(ChildOf, parent));
    kith_query *query = GATHERING(KITH_INOUT(Position), KITH_VIA_MUT(Health, ChildOf_id));
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        void *const *own = KITH_GATHERED_MUT(&it, Position, 0);
        void *const *above = KITH_GATHERED_MUT(&it, Health, 1);
        for (size_t i = 0; i < it.count; i++) {
            ((Position *)own[i])->x *= 2;
            ((Health *)above[i])->points++;
        }
    }
    for (size_t i = 0; i < COUNT; i++) expect_eq(number_of(crowd[i], Position_id), 2 * i);
    expect_eq(number_of(parent, Health_id), COUNT);
}

RelationTest(gathered, an_entitys_combinations_are_side_by_side_though_they_fill_many_batches,
             EACH_STORAGE) {
    enum { SOURCES = 3, TARGETS = 20, COMBINATIONS = TARGETS * TARGETS };
    const kith_entity *targets = create_crowd(TARGETS);
    const kith_entity *sources = create_crowd(SOURCES);
    for (size_t i = 0; i < (size_t)SOURCES * TARGETS; i++) {
        expect_ok(
            kith_add(world, sources[i / TARGETS], PAIR(Owes, targets[i % TARGETS]), NUMBER(i)));
        expect_ok(kith_add(world, sources[i / TARGETS], PAIR(Likes, targets[i % TARGETS]), NULL));
    }
    kith_query *query = GATHERING({.id = PAIR(Owes, KITH_ANY)}, {.id = PAIR(Likes, KITH_ANY)});
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        for (size_t i = 0; i < it.count; i++, visits++) {
            expect(visits < (size_t)SOURCES * COMBINATIONS);
            expect_eq(it.entities[i], sources[visits / COMBINATIONS]);
            expect_eq(kith_matched_at(&it, 0, i), PAIR(Owes, targets[visits / TARGETS % TARGETS]));
            expect_eq(kith_matched_at(&it, 1, i), PAIR(Likes, targets[visits % TARGETS]));
            expect_eq(number_in(KITH_GATHERED(&it, Owes, 0)[i], Owes_id), visits / TARGETS);
        }
    }
    expect_eq(visits, SOURCES * COMBINATIONS);
}

WorldTest(gathered, the_accessors_of_columns_refuse_it_and_name_the_right_ones, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, Health_id);
    const char *values = "is gathered; use kith_gathered or kith_gathered_mut";
    const char *ids = "is gathered; use kith_matched_at or kith_owner_at";
    kith_iter it;
    start_loop(&it, GATHERING(KITH_INOUT(Position), KITH_FROM_MUT(Health, entity)));
    expect_refusal(KITH_COLUMN(&it, Position, 0), KITH_ERR_TYPE,
                   "kith_column: query \"q\": term 0, Position, ", values);
    expect_refusal(KITH_COLUMN_MUT(&it, Position, 0), KITH_ERR_TYPE, "kith_column_mut:", values);
    expect_refusal(KITH_SINGLE(&it, Health, 1), KITH_ERR_TYPE, "kith_single:", values);
    expect_refusal(KITH_SINGLE_MUT(&it, Health, 1), KITH_ERR_TYPE, "kith_single_mut:", values);
    expect_refusal(kith_matched(&it, 0), KITH_ERR_TYPE, "kith_matched:", ids);
    expect_refusal(kith_matched_target(&it, 0), KITH_ERR_TYPE, ids);
    expect_refusal(kith_owner(&it, 1), KITH_ERR_TYPE, "kith_owner:", "term 1, Health", ids);
    kith_iter_stop(&it);
}

WorldTest(gathered, its_accessors_refuse_a_batch_of_columns, EACH_STORAGE) {
    const char *advice = "is not gathered; set `gather`, or use kith_column or kith_single";
    SPAWN(1, Position_id);
    kith_iter it;
    start_loop(&it, QUERY(KITH_INOUT(Position)));
    expect_refusal(KITH_GATHERED(&it, Position, 0), KITH_ERR_TYPE, "kith_gathered:", advice);
    expect_refusal(KITH_GATHERED_MUT(&it, Position, 0), KITH_ERR_TYPE,
                   "kith_gathered_mut:", advice);
    kith_iter_stop(&it);
}

WorldTest(gathered, its_accessors_refuse_what_a_term_does_not_give, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, Velocity_id, Health_id);
    const char *reads = "only reads; give it KITH_WRITE";
    const char *selects = "only selects, and has no data";
    kith_iter it;
    start_loop(&it, GATHERING(KITH_IN(Position), KITH_HAS(Velocity), FROM(Health, entity),
                              KITH_NOT(Owned)));
    expect_refusal(KITH_GATHERED_MUT(&it, Position, 0), KITH_ERR_TYPE, "term 0, Position", reads);
    expect_refusal(KITH_GATHERED_MUT(&it, Health, 2), KITH_ERR_TYPE, "term 2, Health", reads);
    expect_refusal(KITH_GATHERED(&it, Velocity, 1), KITH_ERR_TYPE, "term 1, Velocity", selects);
    expect_refusal(KITH_GATHERED_MUT(&it, Velocity, 1), KITH_ERR_TYPE, selects);
    expect_refusal(KITH_GATHERED(&it, Owned, 3), KITH_ERR_TYPE, "term 3, Owned", selects);
    expect_refusal(KITH_GATHERED(&it, Health, 0), KITH_ERR_TYPE, "term 0 is Position, not Health");
    expect_refusal(KITH_GATHERED(&it, Health, 4), KITH_ERR_ARGUMENT, "query \"q\" has no term 4");
    kith_iter_stop(&it);
}

WorldTest(gathered, an_index_past_the_batch_is_refused_in_either_form, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(2, Position_id);
    for (int gather = 0; gather < 2; gather++) {
        kith_iter it;
        start_loop(&it, query_from(&(kith_query_desc){{KITH_IN(Position), FROM(Position, crowd[0])},
                                                      .name = "q",
                                                      .gather = gather}));
        expect_eq(kith_matched_at(&it, 0, 1), Position_id);
        expect_eq(kith_owner_at(&it, 1, 1), crowd[0]);
        expect_refusal(kith_matched_at(&it, 0, 2), KITH_ERR_ARGUMENT,
                       "kith_matched_at: query \"q\": the batch has no entity 2");
        expect_refusal(kith_owner_at(&it, 1, 2), KITH_ERR_ARGUMENT,
                       "kith_owner_at: query \"q\": the batch has no entity 2");
        kith_iter_stop(&it);
    }
}

static void expect_no_batch(const kith_iter *it) {
    const char *none = "there is no batch";
    expect_refusal(KITH_COLUMN(it, Position, 0), KITH_ERR_ARGUMENT, "kith_column:", none);
    expect_refusal(KITH_SINGLE(it, Position, 1), KITH_ERR_ARGUMENT, "kith_single:", none);
    expect_refusal(KITH_GATHERED(it, Position, 0), KITH_ERR_ARGUMENT, "kith_gathered:", none);
    expect_refusal(KITH_GATHERED_MUT(it, Position, 0), KITH_ERR_ARGUMENT,
                   "kith_gathered_mut:", none);
    expect_refusal(kith_matched(it, 0), KITH_ERR_ARGUMENT, "kith_matched:", none);
    expect_refusal(kith_owner(it, 1), KITH_ERR_ARGUMENT, "kith_owner:", none);
    expect_refusal(kith_matched_at(it, 0, 0), KITH_ERR_ARGUMENT, "kith_matched_at:", none);
    expect_refusal(kith_owner_at(it, 1, 0), KITH_ERR_ARGUMENT, "kith_owner_at:", none);
}

WorldTest(gathered, accessors_refuse_before_the_first_batch_and_after_the_last, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_iter it = kith_query_iter(world, GATHERING(KITH_INOUT(Position), FROM(Position, entity)));
    expect_no_batch(&it);
    expect(kith_next(&it) && !kith_next(&it));
    expect_no_batch(&it);
    expect(!kith_gathered(NULL, 0, Position_id) && !kith_gathered_mut(NULL, 0, Position_id));
    expect(!kith_matched_at(NULL, 0, 0) && !kith_owner_at(NULL, 0, 0));
}

WorldTest(gathered, accessors_refuse_a_loop_that_was_unwound_whatever_has_happened_since,
          EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    SPAWN(2, Position_id, Velocity_id);
    for (int gather = 0; gather < 2; gather++) {
        const kith_query_desc desc = {{KITH_INOUT(Position), FROM(Position, entity)},
                                      .gather = gather};
        kith_query *query = query_from(&desc);
        kith_iter unwound;
        start_loop(&unwound, query);
        expect_ok(kith_unwind(world));
        expect_no_batch(&unwound);
        kith_query_free(query);
        expect_ok(kith_gc(world));
        expect_no_batch(&unwound);

        kith_iter successor;
        start_loop(&successor, query_from(&desc));
        expect_no_batch(&unwound);
        expect_refusal(kith_next(&unwound), KITH_ERR_ARGUMENT, "has been closed");
        expect_eq(kith_owner_at(&successor, 1, 0), entity);
        kith_iter_stop(&successor);
    }
}
