/* A query by depth finds its values wherever they lie by now. */
#include "support/support.h"

enum { FAMILY = 7 };

/* A binary tree, and the query that carries a value down it. */
static kith_query *plant_tree(const kith_entity *nodes, size_t count) {
    for (size_t i = 1; i < count; i++)
        expect_ok(kith_set_parent(world, nodes[i], nodes[(i - 1) / 2]));
    return query_from(&(kith_query_desc){
        {KITH_INOUT(Health), {Health_id, KITH_OPTIONAL, .via = ChildOf_id}, MAYBE(Owned)},
        .order_by_depth = ChildOf_id});
}

static void expect_batch_in_place(const kith_iter *it) {
    const Health *own = KITH_COLUMN(it, Health, 0);
    for (size_t i = 0; i < it->count; i++) {
        const kith_entity entity = it->entities[i];
        const kith_entity parent = kith_parent(world, entity);
        expect(own + i == kith_get(world, entity, Health_id));
        expect_eq(kith_owner(it, 1), parent);
        expect(KITH_SINGLE(it, Health, 1) == (parent ? kith_get(world, parent, Health_id) : NULL));
        expect_eq(number_at(it, 2, Owned_id, i), number_of(entity, Owned_id));
    }
}

static void expect_runs_in_place(kith_query *query, size_t count) {
    for (int run = 0; run < 3; run++) {
        size_t visits = 0;
        for (kith_iter it = kith_query_iter(world, query); kith_next(&it); visits += it.count)
            expect_batch_in_place(&it);
        expect_eq(visits, count);
    }
}

WorldTest(moving_columns, it_follows_columns_that_the_collector_has_moved,
          EACH_STORAGE | EACH_HEAP) {
    enum { PEAK = 6000 };
    const size_t survivors[] = {FAMILY, 1100}; /* to one block, and to a block for each column */
    for (size_t i = 0; i < COUNT_OF(survivors); i++) {
        restart_world();
        const size_t count = survivors[i];
        const kith_entity *crowd = SPAWN_CROWD(PEAK, Health_id);
        expect_ok(kith_destroy_many(world, crowd + count, PEAK - count));
        kith_query *query = plant_tree(crowd, FAMILY);
        expect_runs_in_place(query, count);

        const void *before = kith_get(world, crowd[0], Health_id);
        for (int slices = 0; kith_gc_step(world, 0); slices++) expect(slices < 1000);
        expect(kith_get(world, crowd[0], Health_id) != before);
        expect_runs_in_place(query, count);
    }
}

static bool attempt_growth(size_t grants, Outage outage) {
    const kith_entity *crowd = SPAWN_CROWD(FAMILY, Health_id, Owned_id);
    kith_query *query = plant_tree(crowd, FAMILY);
    expect_runs_in_place(query, FAMILY);

    const kith_value values[] = {{.id = Health_id}, {.id = Owned_id}};
    heap_fail_after(grants, outage);
    const kith_status status = kith_spawn_many(world, values, COUNT_OF(values), 1000, NULL);
    const bool met_outage = heap_recover();
    if (status == KITH_OK) return met_outage;
    expect_error(status, KITH_ERR_MEMORY, "kith_spawn_many");
    expect_runs_in_place(query, FAMILY);
    return met_outage;
}

WorldTest(moving_columns, it_follows_columns_that_a_failed_growth_has_moved,
          EACH_STORAGE | EACH_HEAP) {
    fail_each_allocation(attempt_growth);
}

static bool attempt_first_runs(size_t grants, Outage outage) {
    const kith_entity *crowd = SPAWN_CROWD(FAMILY, Health_id);
    expect_ok(kith_add(world, crowd[3], Owned_id, NULL));
    kith_query *query = plant_tree(crowd, FAMILY);
    heap_fail_after(grants, outage);
    kith_iter it = kith_query_iter(world, query);
    size_t visits = 0;
    for (; kith_next(&it); visits += it.count) expect_batch_in_place(&it);
    const bool met_outage = heap_recover();
    if (it.status != KITH_OK) expect_error(it.status, KITH_ERR_MEMORY, "kith_");
    expect_eq(visits, it.status == KITH_OK ? FAMILY : 0);
    expect_runs_in_place(query, FAMILY);
    return met_outage;
}

WorldTest(moving_columns, a_first_run_without_memory_spoils_no_later_one, EACH_STORAGE) {
    fail_each_allocation(attempt_first_runs);
}

WorldTest(moving_columns, its_writes_count_as_changes, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(2, Health_id);
    expect_ok(kith_add(world, crowd[1], Owned_id, NULL));
    kith_query *query = plant_tree(crowd, 2);
    kith_query *changed = QUERY(KITH_CHANGED(Health));
    for (int round = 0; round < 2; round++) {
        expect_runs_in_place(query, 2);
        expect_changes(changed, crowd[0], crowd[1]);
    }
}

RelationTest(moving_columns, a_run_with_far_more_batches_than_entities_visits_them_all,
             EACH_STORAGE) {
    const kith_entity *banks = create_crowd(3);
    const kith_entity debtor =
        SPAWN(1, PAIR(Owes, banks[0]), PAIR(Owes, banks[1]), PAIR(Owes, banks[2]));
    kith_query *query = query_from(
        &(kith_query_desc){{{.id = PAIR(Owes, KITH_ANY_TARGET)}}, .order_by_depth = ChildOf_id});
    for (int run = 0; run < 3; run++) {
        size_t visits = 0;
        for (kith_iter it = kith_query_iter(world, query); kith_next(&it); visits++)
            expect_eq(it.entities[0], debtor);
        expect_eq(visits, 3);
    }
}
