/* `changed` terms: which writes they see, and what they skip. */
#include "support/support.h"

WorldTest(changed, the_first_run_visits_all_and_the_second_nothing, EACH_STORAGE) {
    kith_query *early = QUERY(KITH_CHANGED(Position));
    const kith_entity still = SPAWN(1, Position_id);
    const kith_entity moving = SPAWN(2, Position_id, Velocity_id);
    expect_changes(QUERY(KITH_CHANGED(Position)), still, moving);
    expect_changes(early, still, moving);
}

WorldTest(changed, it_sees_each_call_that_writes, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Owned_id, Position_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Owned));
    apply(kith_set(world, entity, Owned_id, NUMBER(2)));
    expect_changes(query, entity);
    apply(failure_if(!kith_get_mut(world, entity, Owned_id)));
    expect_changes(query, entity);
    apply(failure_if(!kith_ensure(world, entity, Owned_id)));
    expect_changes(query, entity);
    apply(kith_set_all(world, EVERYTHING(), Owned_id, NUMBER(3)));
    expect_changes(query, entity);

    Owned value;
    owned_make(&value, 4);
    apply(kith_set_move(world, entity, Owned_id, &value));
    expect_changes(query, entity);
}

RelationTest(changed, it_sees_writes_to_pairs, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bank = kith_create(world);
    const kith_entity debtor = SPAWN(1, PAIR(Owes, KITH_GLOBAL), PAIR(Owes, bank));
    kith_query *exact =
        SETTLED_QUERY({.id = PAIR(Owes, bank), .access = KITH_READ, .changed = true});
    kith_query *any =
        SETTLED_QUERY({.id = PAIR(Owes, KITH_ANY), .access = KITH_READ, .changed = true});
    apply(kith_set(world, debtor, PAIR(Owes, bank), NUMBER(2)));
    expect_changes(exact, debtor);
    expect_changes(any, debtor);
    changes_of(QUERY({.id = PAIR(Owes, KITH_ANY_TARGET)}));
    expect_changes(exact, debtor);
    expect_changes(any, debtor);
}

WorldTest(changed, it_sees_the_visits_of_a_query_that_writes, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, Velocity_id);
    SPAWN(2, PAIR(ChildOf, entity));
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position));
    const kith_query_desc writers[] = {
        {.terms = {KITH_INOUT(Position)}},
        {.terms = {KITH_IN(Velocity), {.id = Position_id}}},
        {.terms = {KITH_HAS(Velocity), MAYBE(Position)}},
        {.terms = {EITHER(Health), EITHER(Position)}},
        {.terms = {KITH_INOUT(Position)}, .order_by_depth = ChildOf_id},
        {.terms = {{.id = Position_id, .access = KITH_WRITE, .via = ChildOf_id}}},
        {.terms = {{.id = Position_id, .access = KITH_WRITE, .from = entity}}},
    };
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        note("writer %zu", i);
        kith_query *writer = query_from(&writers[i]);
        expect_no_changes(query);
        matches_of(writer);
        expect_changes(query, entity);
    }
}

WorldTest(changed, reading_and_writing_other_types_change_nothing, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, Velocity_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position), KITH_IN(Velocity));
    expect_eq(number_of(entity, Position_id), 1);
    expect_matches(QUERY(KITH_IN(Position), KITH_INOUT(Velocity)), entity);
    expect_matches(QUERY(KITH_HAS(Position), FROM(Position, entity)), entity);
    expect_eq(kith_query_count(world, QUERY(KITH_INOUT(Position))), 1);
    expect_ok(kith_set(world, entity, Velocity_id, NUMBER(2)));
    expect_no_changes(query);
}

WorldTest(changed, it_skips_the_tables_that_were_not_touched, EACH_TIMING) {
    const kith_entity still = SPAWN(1, Position_id);
    const kith_entity moving = SPAWN(2, Position_id, Velocity_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position));
    apply(kith_set(world, still, Position_id, NUMBER(3)));
    expect_sequence(changes_of(query), still);
    matches_of(QUERY(KITH_INOUT(Position), KITH_IN(Velocity)));
    expect_sequence(changes_of(query), moving);
    const kith_entity hurt = SPAWN(4, Position_id, Health_id);
    expect_sequence(changes_of(query), hurt);
}

WorldTest(changed, its_own_writes_are_news_only_to_others, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_query *reader = SETTLED_QUERY(KITH_CHANGED(Position));
    kith_query *writer = QUERY({.id = Position_id, .access = KITH_WRITE, .changed = true});
    expect_changes(writer, entity);
    expect_changes(reader, entity);
    expect_no_changes(writer);
    expect_no_changes(reader);
}

WorldTest(changed, a_write_behind_a_running_loop_shows_in_the_next, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_query *query = QUERY(KITH_CHANGED(Position));
    kith_query *writer = QUERY(KITH_INOUT(Position));
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        expect_ok(kith_set(world, entity, Position_id, NUMBER(2)));
    }
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        expect_matches(writer, entity);
    }
    expect_changes(query, entity);
}

WorldTest(changed, several_terms_mean_any_of_them, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, Velocity_id, Health_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position), KITH_CHANGED(Velocity),
                                      {.id = Health_id, .match = KITH_OPTIONAL, .changed = true});
    for (const kith_id *id = LIST_OF(kith_id, Position_id, Velocity_id, Health_id); *id; id++) {
        expect_ok(kith_set(world, entity, *id, NUMBER(2)));
        expect_changes(query, entity);
    }
}

WorldTest(changed, a_run_that_stops_early_uses_nothing_up, EACH_STORAGE) {
    const kith_entity still = SPAWN(1, Position_id);
    const kith_entity moving = SPAWN(2, Position_id, Velocity_id);
    kith_query *query = QUERY(KITH_CHANGED(Position));
    kith_iter it;
    start_loop(&it, query);
    kith_iter_stop(&it);
    expect_ok(kith_query_run(world, query, kith_iter_stop, NULL));
    start_loop(&it, query);
    expect_ok(kith_unwind(world));
    expect_changes(query, still, moving);
}

RelationTest(changed, a_run_for_one_target_hides_nothing_from_the_others, EACH_STORAGE) {
    const kith_entity *banks = create_crowd(2);
    SPAWN(1, Position_id, PAIR(Owes, banks[0]));
    const kith_entity other = SPAWN(2, Position_id, PAIR(Owes, banks[1]));
    kith_query *query = QUERY(KITH_CHANGED(Position), {.id = PAIR(Owes, KITH_ANY_TARGET)});
    kith_iter it = kith_query_iter(world, query);
    expect_ok(kith_iter_set_target(&it, 1, banks[0]));
    expect(kith_next(&it) && !kith_next(&it));
    expect_changes(query, other);
}

WorldTest(changed, it_keeps_the_order_of_depth, EACH_STORAGE) {
    const kith_entity child = SPAWN(1, Position_id, Velocity_id);
    const kith_entity root = SPAWN(2, Position_id, Health_id);
    expect_ok(kith_set_parent(world, child, root));
    kith_query *query =
        query_from(&(kith_query_desc){{KITH_CHANGED(Position)}, .order_by_depth = ChildOf_id});
    expect_sequence(changes_of(query), root, child);
    expect_no_changes(query);
    expect_ok(kith_set(world, child, Position_id, NUMBER(3)));
    expect_changes(query, child);
    expect_ok(kith_set_all(world, EVERYTHING(), Position_id, NUMBER(4)));
    expect_sequence(changes_of(query), root, child);
}

static void ignore_batch(kith_iter *it) {
    (void)it;
}

WorldTest(changed, a_query_that_runs_every_hundredth_step_misses_nothing, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(3, Position_id);
    kith_query *seldom = SETTLED_QUERY(KITH_CHANGED(Position));
    SYSTEM(.query.terms = {KITH_CHANGED(Position)}, .fn = ignore_batch);
    for (size_t i = 0; i < 3; i++) {
        expect_ok(kith_set(world, crowd[i], Position_id, NUMBER(9)));
        expect_ok(kith_add(world, crowd[i], Frozen_id, NULL));
        for (int step = 0; step < 100; step++) expect_ok(kith_step(world, 0));
        expect_changes(seldom, crowd[i]);
    }
}

RelationTest(changed, it_needs_one_value_or_the_entitys_own_pairs, ONCE) {
    const kith_term terms[] = {
        {PAIR(Owes, KITH_ANY), .changed = true, .access = KITH_FILTER, .via = ChildOf_id},
        {PAIR(Owes, KITH_ANY), .changed = true, .access = KITH_FILTER, .from = KITH_GLOBAL},
        {.id = Position_id, .changed = true, .match = KITH_WITHOUT},
        {.id = ANY_ID, .changed = true, .access = KITH_FILTER},
        {.id = KITH_PAIR(KITH_EQUALS, KITH_GLOBAL), .changed = true},
    };
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        note("term %zu", i);
        expect_refusal(kith_query_new(world, &(kith_query_desc){.terms = {terms[i]}}),
                       KITH_ERR_ARGUMENT, "kith_query_new", "changed");
    }
}

WorldTest(changed, bulk_calls_and_counting_refuse_it, EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_query *query = QUERY(KITH_CHANGED(Position));
    begin_changes();
    expect_refusal(kith_query_count(world, query), KITH_ERR_ARGUMENT, "changed");
    expect_error(kith_add_all(world, query, Health_id, NULL), KITH_ERR_ARGUMENT, "changed");
    expect_error(kith_set_all(world, query, Health_id, NULL), KITH_ERR_ARGUMENT, "changed");
    expect_error(kith_remove_all(world, query, Position_id), KITH_ERR_ARGUMENT, "changed");
    expect_error(kith_destroy_all(world, query), KITH_ERR_ARGUMENT, "changed");
    expect_ok(end_changes());
    expect_changes(query, entity);
}

WorldTest(changed, a_write_is_seen_though_the_query_ran_inside_its_batch, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position));
    kith_query *writer = QUERY(KITH_INOUT(Position));
    for (int stops_early = 0; stops_early < 2; stops_early++) {
        for (kith_iter it = kith_query_iter(world, writer); kith_next(&it);) {
            changes_of(query);
            KITH_COLUMN_MUT(&it, Position, 0)->x++;
            if (stops_early) kith_iter_stop(&it);
        }
        expect_changes(query, entity);
    }
}

static void count_visits(kith_iter *it) {
    *(size_t *)it->ctx += it->count;
}

WorldTest(changed, a_parallel_run_that_has_no_memory_uses_no_changes_up, ONCE) {
    SPAWN_CROWD(1000, Position_id);
    kith_query *query = QUERY(KITH_CHANGED(Position));
    size_t visits = 0;
    heap_fail_after(0, FAIL_FOR_GOOD);
    const kith_status status = kith_query_run_parallel(world, query, count_visits, &visits);
    expect(heap_recover());
    expect_error(status, KITH_ERR_MEMORY, "kith_query_run_parallel");
    expect_eq(kith_query_run_parallel(world, query, count_visits, &visits), KITH_OK);
    expect_eq(visits, 1000);
}
