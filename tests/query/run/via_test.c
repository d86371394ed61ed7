/* Terms whose single value belongs to a target or to an object. */
#include "support/support.h"

/* Expects that every visit of `entity` sees this number, of this owner, in the first term. */
static void expect_single(kith_query *query, kith_entity entity, kith_entity owner,
                          int32_t number) {
    size_t visits = 0;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        for (size_t row = 0; row < it.count; row++) {
            if (it.entities[row] != entity) continue;
            const kith_id id = kith_matched(&it, 0);
            expect_eq(kith_owner(&it, 0), owner);
            expect_eq(id ? number_in(kith_single(&it, 0, id), id) : ABSENT, number);
            visits++;
        }
    }
    expect_eq(visits, 1);
}

RelationTest(via, each_source_reads_its_own_target, EACH_STORAGE) {
    const kith_id relations[] = {ChildOf_id, Follows_id, Inside_id};
    for (size_t r = 0; r < COUNT_OF(relations); r++) {
        const kith_entity *targets = SPAWN_CROWD(2, Owned_id);
        kith_entity sources[4];
        for (size_t i = 0; i < 4; i++)
            sources[i] = SPAWN(9, kith_pair(relations[r], targets[i % 2]));
        kith_query *query = QUERY({Owned_id, .via = relations[r]});
        expect_matches(query, sources[0], sources[1], sources[2], sources[3]);
        for (int i = 0; i < 4; i++) expect_single(query, sources[i], targets[i % 2], i % 2);
    }
}

WorldTest(via, children_still_read_a_parent_that_has_moved, EACH_STORAGE | EACH_TIMING) {
    const kith_entity parent = SPAWN(7, Owned_id);
    const kith_entity child = node(parent, NULL);
    kith_query *query = QUERY({Owned_id, .via = ChildOf_id});
    expect_single(query, child, parent, 7);
    apply(kith_add(world, parent, Health_id, NULL));
    apply(kith_add(world, parent, KITH_DISABLED, NULL));
    expect_single(query, child, parent, 7);
    apply(kith_remove(world, parent, Owned_id));
    expect_no_matches(query);
}

WorldTest(via, it_is_one_hop_and_absent_without_a_target, EACH_STORAGE) {
    const kith_entity root = SPAWN(7, Health_id);
    const kith_entity child = node(root, NULL);
    const kith_entity grandchild = node(child, NULL);
    expect_matches(QUERY({Health_id, KITH_WITHOUT, .via = ChildOf_id}), root, grandchild);
    kith_query *query = QUERY({Health_id, KITH_OPTIONAL, .via = ChildOf_id});
    expect_single(query, root, KITH_NULL, ABSENT);
    expect_single(query, child, root, 7);
    expect_single(query, grandchild, KITH_NULL, ABSENT);
}

RelationTest(via, a_pair_is_read_on_a_target_or_on_a_fixed_entity, EACH_STORAGE) {
    const kith_id debt = PAIR(Owes, kith_create(world));
    const kith_entity parent = SPAWN(7, debt);
    const kith_entity child = node(parent, NULL);
    expect_single(QUERY({debt, .via = ChildOf_id}), child, parent, 7);
    expect_single(QUERY({debt, .from = parent}), child, parent, 7);
}

RelationTest(via, a_shared_type_gives_the_value_of_each_holders_object, EACH_STORAGE) {
    const kith_entity meshes[] = {object_of(Mesh_id, 0), object_of(Mesh_id, 1)};
    const kith_entity *holders = SPAWN_CROWD(4, Health_id);
    for (int i = 0; i < 4; i++) expect_ok(kith_share(world, holders[i], meshes[i % 2]));
    kith_query *query = QUERY(KITH_IN(Mesh), KITH_IN(Health));
    for (int i = 0; i < 4; i++) expect_single(query, holders[i], meshes[i % 2], i % 2);
    expect_single(QUERY({Mesh_id, .via = ChildOf_id}), node(holders[1], NULL), meshes[1], 1);

    kith_iter it;
    start_loop(&it, query);
    expect_refusal(kith_column(&it, 0, Mesh_id), KITH_ERR_TYPE, "kith_column");
    kith_iter_stop(&it);
}

WorldTest(via, siblings_that_lie_together_are_one_batch_with_their_own_columns, EACH_STORAGE) {
    const kith_entity parents[] = {SPAWN(10, Health_id), kith_create(world), SPAWN(12, Health_id)};
    for (int i = 0; i < 9; i++) SPAWN(i, Position_id, PAIR(ChildOf, parents[i / 3]));
    SPAWN(9, Position_id);
    kith_query *query = QUERY(KITH_IN(Position), KITH_VIA(Health, ChildOf_id));
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        for (size_t row = 0; row < it.count; row++)
            expect_eq(KITH_COLUMN(&it, Position, 0)[row].x / 3 + 10,
                      KITH_SINGLE(&it, Health, 1)->points);
    }
    expect_eq(matches_of(query).count, 6);
    expect_eq(matches_of(query).batches, 2);
}

WorldTest(via, children_add_to_their_parents_value, EACH_STORAGE) {
    const kith_entity parent = SPAWN(0, Health_id);
    SPAWN_CROWD(5, PAIR(ChildOf, parent));
    kith_query *query = QUERY({Health_id, .access = KITH_WRITE, .via = ChildOf_id});
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        KITH_SINGLE_MUT(&it, Health, 0)->points += (int32_t)it.count;
    }
    expect_eq(number_of(parent, Health_id), 5);
}

#define expect_refused_term(status, ...) \
    expect_refusal(kith_query_new(world, &(kith_query_desc){.terms = {{__VA_ARGS__}}}), status, \
                   "kith_query_new")

RelationTest(via, it_names_an_exclusive_relation_and_does_not_go_with_from, ONCE) {
    expect_refused_term(KITH_ERR_TYPE, Health_id, .via = Likes_id);
    expect_refused_term(KITH_ERR_TYPE, Health_id, .via = UNREGISTERED);
    expect_refused_term(KITH_ERR_ARGUMENT, Health_id, .via = PAIR(ChildOf, KITH_GLOBAL));
    expect_refused_term(KITH_ERR_ARGUMENT, Health_id, .via = ChildOf_id, .from = KITH_GLOBAL);
}
