/* Sizes at which a scan for each pair, or a stack frame for each level, would not end well. */
#include "support/support.h"

enum { MILLION = 1000000, MANY = 100000 };

static void expect_chain_dies_with_its_root(kith_id relation, size_t length, bool root_first) {
    const kith_entity *chain = create_crowd(length);
    for (size_t step = 1; step < length; step++) {
        const size_t i = root_first ? step : length - step;
        expect_ok(kith_add(world, chain[i], kith_pair(relation, chain[i - 1]), NULL));
    }
    expect_error(kith_add(world, chain[0], kith_pair(relation, chain[length - 1]), NULL),
                 KITH_ERR_CYCLE, "kith_add");
    expect_ok(kith_destroy(world, chain[0]));
    expect_eq(stats().entities, 0);
}

WorldTest(relation_scale, a_chain_a_million_deep_is_built_from_its_root_and_destroyed, ONCE) {
    expect_chain_dies_with_its_root(ChildOf_id, MILLION, true);
}

WorldTest(relation_scale, a_chain_a_million_deep_is_built_from_its_leaf_and_destroyed, ONCE) {
    expect_chain_dies_with_its_root(ChildOf_id, MILLION, false);
}

WorldTest(relation_scale, a_deep_chain_of_table_pairs_takes_its_tables_with_it, ONCE) {
    const kith_id hangs =
        TYPE(.name = "Hangs", .acyclic = true, .on_target_destroyed = KITH_CLEANUP_DESTROY);
    const size_t tables = stats().tables;
    expect_chain_dies_with_its_root(hangs, MANY, true);
    expect_chain_dies_with_its_root(hangs, MANY, false);
    expect_eq(stats().tables, tables);
}

WorldTest(relation_scale, a_deep_tree_is_cloned_disabled_and_visited_in_order, ONCE) {
    const kith_entity root = kith_create(world);
    kith_entity leaf = root;
    for (size_t i = 1; i < MANY; i++) leaf = node(leaf, "link");
    const kith_entity copy = clone_of(root);
    expect_ok(kith_enable(world, root, false));

    const Matches visits = matches_of(query_from(&(kith_query_desc){.order_by_depth = ChildOf_id}));
    expect_eq(visits.count, MANY);
    expect_eq(visits.entities[0], copy);
    for (size_t i = 1; i < MANY; i++) {
        expect_eq(kith_find_in(world, visits.entities[i - 1], "link"), visits.entities[i]);
    }
}

RelationTest(relation_scale, very_many_sources_come_and_go_one_by_one, EACH_STORAGE) {
    const kith_entity star = kith_create(world);
    const kith_entity *fans = SPAWN_CROWD(MANY, Health_id, PAIR(Follows, star));
    for (size_t i = 0; i < MANY; i += 2)
        expect_ok(kith_remove(world, fans[i], PAIR(Follows, star)));
    expect_eq(sources_of(star, Follows_id).count, MANY / 2);

    expect_ok(kith_destroy(world, star));
    expect_no_matches(QUERY({.id = PAIR(Follows, KITH_ANY)}));
    expect_numbered(fans, MANY, Health_id);
}

WorldTest(relation_scale, very_many_sparse_targets_come_and_go_one_by_one, EACH_TIMING) {
    const kith_id knows = sparse_tag("Knows");
    const kith_entity bob = kith_create(world);
    const kith_entity *others = create_crowd(MANY);
    const size_t tables = stats().tables;
    begin_changes();
    for (size_t i = 0; i < MANY; i++) {
        expect_ok(kith_add(world, bob, kith_pair(knows, others[i]), NULL));
    }
    for (size_t i = MANY; i > 0; i -= 4) {
        expect_ok(kith_remove(world, bob, kith_pair(knows, others[i - 1])));
        expect_ok(kith_destroy(world, others[i - 2]));
    }
    expect_ok(end_changes());

    const Listing known = targets_of(bob, knows);
    expect_eq(known.count, MANY / 2);
    for (size_t i = 0; i < known.count; i++)
        expect_eq(known.entities[i], others[i / 2 * 4 + i % 2]);
    expect_eq(stats().tables, tables);
}

static void meet_and_destroy_targets(kith_entity source, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const kith_entity target = node(KITH_NULL, "guest");
        begin_changes();
        expect_ok(kith_add(world, source, PAIR(Follows, target), NULL));
        SPAWN(1, Health_id, PAIR(PartOf, target), PAIR(ChildOf, target));
        expect_ok(kith_destroy(world, target));
        expect_ok(end_changes());
    }
}

RelationTest(relation_scale, targets_that_come_and_go_leave_tables_and_memory_flat,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity source = SPAWN(1, Position_id);
    QUERY({.id = PAIR(Follows, KITH_ANY_TARGET)}, MAYBE(Position));
    meet_and_destroy_targets(source, 100);
    const kith_stats before = stats();
    meet_and_destroy_targets(source, 10000);
    expect_eq(stats().tables, before.tables);
    expect_eq(stats().edges, before.edges);
    expect_eq(stats().bytes_reserved, before.bytes_reserved);
}

RelationTest(relation_scale, the_collector_gives_back_what_pairs_and_names_took, EACH_STORAGE) {
    enum { COUNT = 10000 };
    const kith_entity *crowd = create_crowd(COUNT);
    const size_t before = stats().bytes_reserved;
    for (size_t i = 1; i < COUNT; i++) {
        expect_ok(kith_add(world, crowd[i], PAIR(Owes, crowd[i - 1]), NULL));
        expect_ok(kith_set_name(world, crowd[i], LABEL(crowd[i])));
    }
    const size_t taken = stats().bytes_reserved - before;
    for (size_t i = 1; i < COUNT; i++) {
        expect_ok(kith_remove(world, crowd[i], PAIR(Owes, KITH_ANY)));
        expect_ok(kith_set_name(world, crowd[i], NULL));
    }
    expect_ok(kith_gc(world));
    expect(stats().bytes_reserved < before + taken / 10);
}
