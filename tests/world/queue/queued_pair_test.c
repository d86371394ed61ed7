/* Pairs and holds in the queue, whose targets may die before their turn. */
#include "support/support.h"

static int32_t *ensured_number(kith_entity entity, kith_id id) {
    int32_t *number = kith_ensure(world, entity, id);
    expect(number != NULL);
    return number;
}

static kith_entity begin_by_dooming(kith_entity entity) {
    kith_defer_begin(world);
    expect_ok(kith_destroy(world, entity));
    return entity;
}

RelationTest(queued_pair, a_new_entity_can_be_a_target_at_once, EACH_STORAGE) {
    kith_defer_begin(world);
    const kith_entity eve = kith_create(world);
    const kith_entity bob = SPAWN(1, PAIR(Owes, eve));
    const kith_entity mesh = object_of(Mesh_id, 2);
    expect_ok(kith_share(world, bob, mesh));
    expect_ok(kith_object_release(world, mesh));
    expect_sources(eve, Owes_id, KITH_NULL);
    expect_ok(kith_defer_end(world));
    expect_sources(eve, Owes_id, bob);
    expect_eq(number_of(bob, Mesh_id), 2);
}

RelationTest(queued_pair, a_pair_whose_target_has_died_is_skipped, EACH_STORAGE) {
    const kith_entity box = kith_create(world);
    const kith_entity bob = SPAWN(1, PAIR(Inside, box));
    kith_query *all = EVERYTHING();
    const kith_entity doomed = begin_by_dooming(kith_create(world));
    expect_ok(kith_add(world, bob, PAIR(Owes, doomed), NUMBER(2)));
    expect_ok(kith_set(world, bob, PAIR(Inside, doomed), NUMBER(3)));
    expect_ok(kith_add_all(world, all, PAIR(Owes, doomed), NUMBER(4)));
    const kith_entity joe = SPAWN(5, PAIR(Owes, doomed), Owned_id);
    expect_ok(kith_defer_end(world));

    expect_targets(bob, KITH_ANY_TYPE, box);
    expect_eq(number_of(joe, Owned_id), 5);
    expect_eq(ledger.live, 2);
}

RelationTest(queued_pair, a_source_dies_with_a_target_that_died_first, EACH_STORAGE) {
    const kith_entity *parts = create_crowd(2);
    const kith_entity below = node(parts[0], NULL);
    const kith_entity matched = SPAWN(1, Health_id);
    kith_query *healthy = QUERY(KITH_IN(Health));
    const kith_entity doomed = begin_by_dooming(kith_create(world));
    expect_ok(kith_add(world, parts[0], PAIR(PartOf, doomed), NULL));
    expect_ok(kith_set_parent(world, parts[1], doomed));
    expect_ok(kith_add_all(world, healthy, PAIR(PartOf, doomed), NUMBER(2)));
    const kith_entity unborn = SPAWN(3, Owned_id, PAIR(PartOf, doomed));
    const kith_entity its_child = SPAWN(4, Owned_id, PAIR(ChildOf, unborn));
    expect_ok(kith_spawn_many(world, &(kith_value){.id = PAIR(ChildOf, doomed)}, 1, 3, NULL));
    expect_ok(kith_defer_end(world));

    expect_dead(parts[0], parts[1], below, matched, unborn, its_child);
    expect_eq(stats().entities, 0);
    expect_eq(ledger.live, 0);
}

RelationTest(queued_pair, a_hold_of_an_object_that_has_died_is_skipped, ONCE) {
    const kith_entity holder = kith_create(world);
    const kith_entity mesh = begin_by_dooming(object_of(Mesh_id, 1));
    expect_ok(kith_share(world, holder, mesh));
    expect_ok(kith_link(world, holder, mesh));
    expect_ok(kith_object_release(world, mesh));
    expect_ok(kith_defer_end(world));
    expect(kith_alive(world, holder));
    expect_eq(kith_ids(world, holder, NULL, 0), 0);
}

RelationTest(queued_pair, calls_on_an_entity_that_died_in_a_cascade_are_dropped, EACH_STORAGE) {
    const kith_entity ship = kith_create(world);
    const kith_entity mast = node(ship, NULL);
    const kith_entity mesh = object_of(Mesh_id, 1);
    begin_by_dooming(ship);
    expect_ok(kith_set_name(world, mast, "mast"));
    expect_ok(kith_set_parent(world, mast, KITH_NULL));
    expect_ok(kith_enable(world, mast, false));
    expect_ok(kith_make_prefab(world, mast));
    expect_ok(kith_share(world, mast, mesh));
    expect_ok(kith_destroy(world, mast));
    expect_ok(kith_defer_end(world));
    expect_eq(stats().entities, 1);
}

RelationTest(queued_pair, a_wildcard_removes_what_was_queued_before_it_and_not_after,
             EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    const kith_entity bob = kith_create(world);
    kith_defer_begin(world);
    expect_ok(kith_add(world, bob, Owes_id, NULL));
    expect_ok(kith_add(world, bob, PAIR(Owes, eve), NULL));
    expect_ok(kith_remove(world, bob, PAIR(Owes, KITH_ANY)));
    expect_ok(kith_add(world, bob, PAIR(Owes, bob), NULL));
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(bob, Owes_id), ABSENT);
    expect_targets(bob, Owes_id, bob);
}

RelationTest(queued_pair, a_value_written_after_a_wildcard_removal_arrives, EACH_STORAGE) {
    const kith_id debt = PAIR(Owes, kith_create(world));
    const kith_entity *debtors = SPAWN_CROWD(2, debt);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, debtors[0], PAIR(Owes, KITH_ANY_TARGET)));
    expect_ok(kith_set(world, debtors[0], debt, NUMBER(7)));
    expect_ok(kith_remove(world, debtors[1], KITH_PAIR(KITH_ANY_TYPE, KITH_ANY)));
    expect_eq(*ensured_number(debtors[1], debt), INITIAL_NUMBER);
    *ensured_number(debtors[1], debt) = 8;
    expect_eq(number_of(debtors[0], debt), 7);
    expect_eq(number_of(debtors[1], debt), 1);
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(debtors[0], debt), 7);
    expect_eq(number_of(debtors[1], debt), 8);
}

RelationTest(queued_pair, a_replaced_target_comes_back_with_a_new_value, EACH_STORAGE) {
    const kith_id in_box = PAIR(Inside, kith_create(world));
    const kith_id in_bag = PAIR(Inside, kith_create(world));
    const kith_entity *coins = SPAWN_CROWD(2, in_box);
    kith_defer_begin(world);
    for (int i = 0; i < 2; i++) expect_ok(kith_set(world, coins[i], in_bag, NUMBER(2)));
    expect_ok(kith_set(world, coins[0], in_box, NUMBER(3)));
    expect_eq(*ensured_number(coins[0], in_box), 3);
    expect_ok(kith_remove(world, coins[1], in_bag));
    expect_eq(*ensured_number(coins[1], in_box), INITIAL_NUMBER);
    expect_eq(number_of(coins[0], in_box), 3);
    expect_eq(number_of(coins[1], in_box), 1);
    expect_ok(kith_defer_end(world));

    expect_eq(number_of(coins[0], in_box), 3);
    expect_eq(number_of(coins[1], in_box), INITIAL_NUMBER);
    expect_no_matches(QUERY({.id = in_bag}));
}

RelationTest(queued_pair, ensure_adds_and_so_replaces_no_exclusive_target,
             EACH_STORAGE | EACH_TIMING) {
    const kith_id in_box = PAIR(Inside, kith_create(world));
    const kith_id in_bag = PAIR(Inside, kith_create(world));
    const kith_entity coin = SPAWN(1, in_box);
    expect_error(APPLIED(failure_if(!kith_ensure(world, coin, in_bag))), KITH_ERR_EXISTS,
                 "kith_ensure");
    expect_eq(number_of(coin, in_box), 1);
}

WorldTest(queued_pair, a_tag_that_a_call_on_the_tree_takes_off_can_be_set_back, ONCE) {
    const kith_entity root = kith_create(world);
    const kith_entity other = kith_create(world);
    const kith_entity hidden = SPAWN(0, PAIR(ChildOf, root), KITH_DISABLED);
    const kith_entity moved = node(root, NULL);
    kith_defer_begin(world);
    expect_ok(kith_set_parent(world, moved, other));
    expect_ok(kith_set(world, moved, PAIR(ChildOf, root), NULL));
    expect_ok(kith_enable(world, root, true));
    expect_ok(kith_set(world, hidden, KITH_DISABLED, NULL));
    expect_ok(kith_defer_end(world));
    expect_children(root, hidden, moved);
    expect(kith_has(world, hidden, KITH_DISABLED));
}

RelationTest(queued_pair, only_the_call_that_closes_a_cycle_fails, EACH_STORAGE) {
    const kith_entity a = kith_create(world);
    const kith_entity b = kith_create(world);
    kith_defer_begin(world);
    expect_ok(kith_add(world, a, PAIR(Inside, b), NULL));
    expect_ok(kith_add(world, b, PAIR(Inside, a), NULL));
    expect_ok(kith_add(world, b, PAIR(Likes, a), NULL));
    expect_error(kith_defer_end(world), KITH_ERR_CYCLE, "kith_add", LABEL(b));
    expect_targets(a, Inside_id, b);
    expect_sources(a, KITH_ANY_TYPE, b);
}
