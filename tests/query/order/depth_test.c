/* Queries that visit targets before their sources. */
#include "support/support.h"

#define expect_order(query, ...) expect_sequence(visits_of(query), __VA_ARGS__)

static Listing visits_of(kith_query *query) {
    const Matches matches = matches_of(query);
    return (Listing){matches.entities, matches.count};
}

static kith_query *healthy_by_depth(kith_id relation) {
    return query_from(&(kith_query_desc){{KITH_IN(Health)}, .order_by_depth = relation});
}

/* Healthy entities, each the source of the next: the reverse of the order of their rows. */
static const kith_entity *spawn_chain(size_t length, kith_id relation) {
    const kith_entity *chain = SPAWN_CROWD(length, Health_id);
    for (size_t i = 1; i < length; i++) {
        expect_ok(kith_add(world, chain[i - 1], kith_pair(relation, chain[i]), NULL));
    }
    return chain;
}

WorldTest(depth, one_pass_carries_a_value_down_a_tree, EACH_STORAGE) {
    const kith_entity *chain = spawn_chain(5, ChildOf_id);
    kith_query *query = query_from(&(kith_query_desc){
        {KITH_INOUT(Health), {Health_id, .via = ChildOf_id}}, .order_by_depth = ChildOf_id});
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        Health *own = KITH_COLUMN_MUT(&it, Health, 0);
        for (size_t i = 0; i < it.count; i++) own[i].points += KITH_SINGLE(&it, Health, 1)->points;
    }
    expect_eq(number_of(chain[0], Health_id), 4 + 3 + 2 + 1);
}

RelationTest(depth, the_order_follows_every_change_of_structure, EACH_STORAGE | EACH_TIMING) {
    kith_query *query = healthy_by_depth(Inside_id);
    const kith_entity *chain = spawn_chain(3, Inside_id);
    expect_order(query, chain[2], chain[1], chain[0]);

    apply(kith_remove(world, chain[1], PAIR(Inside, KITH_ANY)));
    apply(kith_set(world, chain[2], PAIR(Inside, chain[0]), NULL));
    expect_order(query, chain[1], chain[0], chain[2]);
    apply(kith_enable(world, chain[0], false));
    expect_order(query, chain[1], chain[2]);
    apply(kith_destroy(world, chain[1]));
    expect_ok(kith_gc(world));
    expect_order(query, chain[2]);
    expect_ok(kith_world_clear(world));
    expect_no_matches(query);
}

WorldTest(depth, handles_that_return_after_a_reset_are_ordered_afresh, EACH_STORAGE) {
    kith_query *query = healthy_by_depth(ChildOf_id);
    const kith_entity *chain = spawn_chain(3, ChildOf_id);
    SPAWN_CROWD(200, Health_id);
    for (int run = 0; run < 2; run++) expect_eq(visits_of(query).count, 203);
    expect_ok(kith_world_reset(world));
    SPAWN_CROWD(2, Health_id);
    expect_order(query, chain[0], chain[1]);
}

WorldTest(depth, ancestors_that_do_not_match_count_too, EACH_STORAGE) {
    const kith_entity root = kith_create(world);
    const kith_entity deep = SPAWN(1, Health_id, PAIR(ChildOf, node(root, NULL)));
    const kith_entity shallow = SPAWN(2, Health_id, PAIR(ChildOf, root));
    expect_order(healthy_by_depth(ChildOf_id), shallow, deep);
}

RelationTest(depth, every_visit_of_a_target_comes_before_any_of_its_source, EACH_STORAGE) {
    const kith_entity *banks = create_crowd(2);
    const kith_entity *family = SPAWN_CROWD(2, PAIR(Owes, banks[0]), PAIR(Owes, banks[1]));
    expect_ok(kith_set_parent(world, family[1], family[0]));
    kith_query *query = query_from(
        &(kith_query_desc){{{.id = PAIR(Owes, KITH_ANY_TARGET)}}, .order_by_depth = ChildOf_id});
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        for (size_t i = 0; i < it.count; i++) expect_eq(it.entities[i], family[visits++ / 2]);
    }
    expect_eq(visits, 4);
}

WorldTest(depth, iterations_of_one_query_nest, EACH_STORAGE) {
    const kith_entity *chain = spawn_chain(3, ChildOf_id);
    kith_query *query = healthy_by_depth(ChildOf_id);
    size_t left = 3;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        expect_eq(it.entities[0], chain[left - 1]);
        left -= it.count;
        expect_ok(kith_set_parent(world, it.entities[0], KITH_NULL));
        expect_order(query, chain[2], chain[1], chain[0]);
    }
    expect_eq(left, 0);
}

static bool attempt_sort(size_t grants, Outage outage) {
    kith_query *query = healthy_by_depth(ChildOf_id);
    const kith_entity *chain = spawn_chain(3, ChildOf_id);
    heap_fail_after(grants, outage);
    kith_iter it = kith_query_iter(world, query);
    size_t visits = 0;
    while (kith_next(&it)) visits += it.count;
    const bool met_outage = heap_recover();
    if (it.status != KITH_OK) expect_error(it.status, KITH_ERR_MEMORY, "kith_");
    expect_eq(visits, it.status == KITH_OK ? 3 : 0);
    expect_order(query, chain[2], chain[1], chain[0]);
    return met_outage;
}

WorldTest(depth, a_loop_that_cannot_be_sorted_visits_nothing_and_says_why, EACH_STORAGE) {
    fail_each_allocation(attempt_sort);
}

RelationTest(depth, the_relation_is_exclusive_and_acyclic, ONCE) {
    const kith_id relations[] = {Follows_id, Needs_id, UNREGISTERED};
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        const kith_query_desc desc = {.order_by_depth = relations[i]};
        expect_refusal(kith_query_new(world, &desc), KITH_ERR_TYPE, "kith_query_new");
    }
}

WorldTest(depth, memory_does_not_grow_with_the_combinations_of_wildcards, ONCE) {
    enum { TARGETS = 100 };
    const kith_id knows = sparse_tag("Knows");
    const kith_entity source = SPAWN(1, Health_id);
    for (int i = 0; i < TARGETS; i++)
        expect_ok(kith_add(world, source, kith_pair(knows, kith_create(world)), NULL));
    const kith_term anyone = {.id = KITH_PAIR(knows, KITH_ANY_TARGET)};
    kith_query *query =
        query_from(&(kith_query_desc){{anyone, anyone}, .order_by_depth = ChildOf_id});

    const size_t before = stats().bytes_reserved;
    for (int run = 0; run < 3; run++) {
        size_t visits = 0;
        for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) visits += it.count;
        expect_eq(visits, (size_t)TARGETS * TARGETS);
    }
    /* The order and the journal take a few KiB, which is less than a byte for each combination. */
    expect(stats().bytes_reserved < before + (size_t)TARGETS * TARGETS);
}
