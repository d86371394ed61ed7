/* `changed` terms and the runs around them: those that write, stop, are narrowed or are open. */
#include "world/view.h"

#include "support/support.h"

enum { TABLES = 5 };

/* It is in tables in every variant, and so keeps its entities apart from the others. */
static kith_id table_tag(void) {
    return kith_register(world, &(kith_type_desc){.name = "Apart"});
}

/* Entities with a Position that no batch of columns holds two of. */
static const kith_entity *spawn_apart(void) {
    kith_entity *crowd = scratch(TABLES, sizeof *crowd);
    for (size_t i = 0; i < TABLES; i++) {
        crowd[i] = SPAWN(i, Position_id, Velocity_id, kith_pair(table_tag(), kith_create(world)));
        SPAWN(i, Position_id);
    }
    return crowd;
}

WorldTest(changed_run, a_types_first_query_hears_the_later_writes_of_the_loop_that_made_it,
          EACH_STORAGE) {
    const kith_entity *crowd = spawn_apart();
    for (int gather = 0; gather < 2; gather++) {
        kith_query *writer = query_from(
            &(kith_query_desc){{KITH_INOUT(Position), KITH_IN(Velocity)}, .gather = gather});
        kith_query *watcher = NULL;
        for (kith_iter it = kith_query_iter(world, writer); kith_next(&it);) {
            if (!watcher) watcher = SETTLED_QUERY(KITH_CHANGED(Position));
        }
        expect_changes(watcher, crowd[0], crowd[1], crowd[2], crowd[3], crowd[4]);
        kith_query_free(watcher);
    }
}

WorldTest(changed_run, a_run_inside_a_writing_loop_hears_of_the_batches_so_far, EACH_STORAGE) {
    spawn_apart();
    kith_query *watcher = SETTLED_QUERY(KITH_CHANGED(Position));
    kith_entity previous = KITH_NULL;
    kith_iter it = kith_query_iter(world, QUERY(KITH_INOUT(Position), KITH_IN(Velocity)));
    while (kith_next(&it)) {
        const Listing news = changes_of(watcher);
        expect(is_listed(news, it.entities[0]) && (!previous || is_listed(news, previous)));
        previous = it.entities[0];
    }
    expect_changes(watcher, previous);
}

static void run_narrowed(kith_query *query, kith_entity target, size_t expected) {
    size_t visits = 0;
    kith_iter it = kith_query_iter(world, query);
    expect_ok(kith_iter_set_target(&it, 1, target));
    while (kith_next(&it)) visits += it.count;
    expect_eq(visits, expected);
}

static void expect_no_change_lost_from(uint64_t clock) {
    restart_world();
    register_relations();
    note("from %llu", (unsigned long long)clock);
    const kith_entity *banks = create_crowd(2);
    const kith_entity ann = SPAWN(1, Position_id, PAIR(Owes, banks[0]));
    const kith_entity bob = SPAWN(2, Position_id, PAIR(Owes, banks[1]));
    kith_query *query =
        SETTLED_QUERY(KITH_CHANGED(Position), {PAIR(Owes, KITH_ANY), .access = KITH_READ});
    kithi_store_of(world)->clock = clock;
    for (int round = 0; round < 3; round++) {
        expect_ok(kith_set(world, ann, Position_id, NUMBER(round)));
        expect_ok(kith_remove(world, bob, Position_id));
        expect_ok(kith_add(world, bob, Position_id, NULL));
        for (int i = 0; i < 3; i++) {
            run_narrowed(query, banks[0], 1);
            expect_ok(kith_query_run(world, query, kith_iter_stop, NULL));
            run_narrowed(query, banks[1], 1);
        }
        expect_changes(query, ann, bob);
        run_narrowed(query, banks[0], 0);
    }
}

WorldTest(changed_run, stopped_and_narrowed_runs_lose_no_change_however_late_the_clock,
          EACH_STORAGE) {
    expect_no_change_lost_from(10);
    for (uint64_t ahead = 0; ahead < 8; ahead++) {
        expect_no_change_lost_from(INT32_MAX - ahead);
        expect_no_change_lost_from(UINT32_MAX - ahead);
    }
    expect_no_change_lost_from((uint64_t)1 << 40);
}

RelationTest(changed_run, with_via_an_unrelated_change_of_structure_visits_nothing, EACH_STORAGE) {
    for (const kith_id *via = LIST_OF(kith_id, ChildOf_id, Inside_id); *via; via++) {
        const kith_entity parent = SPAWN(1, Health_id);
        const kith_entity child = SPAWN(2, Position_id, table_tag(), kith_pair(*via, parent));
        kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position), KITH_VIA(Health, *via));
        const kith_entity stranger = SPAWN(3, Health_id, Velocity_id);
        expect_ok(kith_add(world, parent, Frozen_id, NULL));
        expect_ok(kith_remove(world, stranger, Health_id));
        expect_ok(kith_destroy(world, stranger));
        expect_no_changes(query);

        expect_ok(kith_remove(world, parent, Health_id));
        expect_no_changes(query);
        expect_ok(kith_add(world, parent, Health_id, NULL));
        expect_changes(query, child);
    }
}

RelationTest(changed_run, with_any_type_an_unrelated_change_of_structure_visits_nothing,
             EACH_STORAGE) {
    const kith_entity idol = kith_create(world);
    SPAWN(1, Position_id, table_tag(), PAIR(Likes, idol));
    const kith_entity convert = SPAWN(2, Position_id);
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position),
                                      {KITH_PAIR(KITH_ANY_TYPE, idol), .access = KITH_FILTER});
    const kith_entity stranger = SPAWN(3, Velocity_id, PAIR(Likes, idol));
    expect_ok(kith_add(world, idol, Frozen_id, NULL));
    expect_ok(kith_destroy(world, stranger));
    expect_no_changes(query);
    expect_ok(kith_add(world, convert, PAIR(Owes, idol), NULL));
    expect_sequence(changes_of(query), convert);
}

WorldTest(changed_run, an_arrival_through_via_is_found_after_more_changes_than_the_journal_holds,
          EACH_STORAGE) {
    const kith_entity parent = kith_create(world);
    const kith_entity child = SPAWN(1, Position_id, PAIR(ChildOf, parent));
    kith_query *query = SETTLED_QUERY(KITH_CHANGED(Position), KITH_VIA(Health, ChildOf_id));
    expect_ok(kith_add(world, parent, Health_id, NULL));
    SPAWN_CROWD(1000, Health_id);
    expect_ok(kith_query_run(world, query, kith_iter_stop, NULL));
    expect_changes(query, child);
}

static void ignore_batch(kith_iter *it) {
    (void)it;
}

WorldTest(changed_run, the_writes_of_gathered_ordered_and_parallel_runs_are_heard, EACH_STORAGE) {
    const kith_entity *crowd = spawn_apart();
    kith_query *watcher = SETTLED_QUERY(KITH_CHANGED(Position));
    for (unsigned form = 0; form < 16; form++) {
        note("form %u", form);
        const bool writes = form & 8;
        kith_query *query = query_from(&(kith_query_desc){
            {{Position_id, .access = writes ? KITH_WRITE : KITH_READ}, KITH_IN(Velocity)},
            .order_by_depth = form & 1 ? ChildOf_id : KITH_NULL,
            .gather = form & 2});
        expect_ok((form & 4 ? kith_query_run_parallel : kith_query_run)(world, query, ignore_batch,
                                                                        NULL));
        const Listing news = changes_of(watcher);
        expect_eq(news.count, writes ? TABLES : 0);
        for (size_t i = 0; writes && i < TABLES; i++) expect(is_listed(news, crowd[i]));
    }
}

WorldTest(changed_run, a_gathered_write_through_via_is_heard_for_each_target, EACH_STORAGE) {
    const kith_entity *crowd = spawn_apart();
    for (size_t i = 1; i < TABLES; i += 2) node(crowd[i], NULL);
    kith_query *watcher = SETTLED_QUERY(KITH_CHANGED(Position));
    changes_of(
        query_from(&(kith_query_desc){{KITH_VIA_MUT(Position, ChildOf_id)}, .gather = true}));
    expect_set_at(HERE, changes_of(watcher), LIST_OF(kith_entity, crowd[1], crowd[3]));
}
