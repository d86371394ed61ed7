/* Pairs, one at a time, and the traits of their relations. */
#include "support/support.h"

RelationTest(pair, each_target_has_its_own_value_beside_the_plain_one, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *targets = create_crowd(3);
    const kith_entity bob = SPAWN(9, Owes_id);
    for (int i = 0; i < 3; i++) apply(kith_add(world, bob, PAIR(Owes, targets[i]), NUMBER(i)));
    apply(kith_remove(world, bob, PAIR(Owes, targets[1])));

    expect_eq(number_of(bob, Owes_id), 9);
    expect_eq(number_of(bob, PAIR(Owes, targets[0])), 0);
    expect_eq(number_of(bob, PAIR(Owes, targets[1])), ABSENT);
    expect_eq(number_of(bob, PAIR(Owes, targets[2])), 2);
    expect_eq(ledger.live, 3);
}

RelationTest(pair, adding_twice_keeps_the_value_and_setting_overwrites_it,
             EACH_STORAGE | EACH_TIMING) {
    const kith_id debt = PAIR(Owes, kith_create(world));
    const kith_entity bob = SPAWN(1, debt);
    expect_error(APPLIED(kith_add(world, bob, debt, NUMBER(2))), KITH_ERR_EXISTS, "Owes");
    expect_eq(number_of(bob, debt), 1);
    apply(kith_set(world, bob, debt, NUMBER(3)));
    expect_eq(number_of(bob, debt), 3);
    apply(kith_set(world, bob, debt, NULL));
    expect_eq(number_of(bob, debt), INITIAL_NUMBER);
}

WorldTest(pair, the_typed_shorthands_add_set_and_get_one, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bob = kith_create(world);
    const kith_entity eve = kith_create(world);
    apply(KITH_ADD_PAIR(world, bob, Position, eve, {1, 2}));
    expect_eq(KITH_GET_PAIR(world, bob, Position, eve)->y, 2);
    apply(KITH_SET_PAIR(world, bob, Position, eve, {3, 4}));
    expect_eq(KITH_GET_PAIR(world, bob, Position, eve)->y, 4);
    expect(KITH_GET_PAIR(world, bob, Position, bob) == NULL);
}

RelationTest(pair, a_value_may_be_copied_from_the_storage_that_grows, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *targets = create_crowd(40);
    const kith_entity bob = SPAWN(7, PAIR(Owes, targets[0]));
    for (int i = 1; i < 40; i++) {
        const void *previous = kith_get(world, bob, PAIR(Owes, targets[i - 1]));
        apply(kith_add(world, bob, PAIR(Owes, targets[i]), previous));
    }
    expect_eq(number_of(bob, PAIR(Owes, targets[39])), 7);
}

RelationTest(pair, an_entity_may_be_its_own_target, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bob = kith_create(world);
    apply(kith_add(world, bob, PAIR(Owes, bob), NULL));
    expect_targets(bob, Owes_id, bob);
    expect_sources(bob, Owes_id, bob);
    apply(kith_destroy(world, bob));
    expect_eq(ledger.live, 0);
}

RelationTest(pair, a_wildcard_removes_all_that_it_matches, EACH_STORAGE | EACH_TIMING) {
    const kith_entity eve = kith_create(world);
    const kith_entity joe = kith_create(world);
    const kith_entity bob = SPAWN(1, Owes_id, PAIR(Owes, eve), PAIR(Owes, joe), PAIR(Likes, eve));
    apply(kith_remove(world, bob, PAIR(Owes, KITH_ANY_TARGET)));
    expect_targets(bob, KITH_ANY_TYPE, eve);
    expect_error(kith_remove(world, bob, PAIR(Owes, KITH_ANY_TARGET)), KITH_ERR_MISSING, "Owes");

    expect(kith_has(world, bob, PAIR(Owes, KITH_ANY)));
    apply(kith_remove(world, bob, PAIR(Owes, KITH_ANY)));
    expect_eq(kith_ids(world, bob, NULL, 0), 1);
}

RelationTest(pair, the_wildcard_type_spares_the_built_in_ones, EACH_STORAGE | EACH_TIMING) {
    const kith_entity eve = kith_create(world);
    const kith_entity bob =
        SPAWN(1, Owned_id, KITH_DISABLED, PAIR(Owes, eve), PAIR(Likes, eve), PAIR(ChildOf, eve));
    apply(kith_remove(world, bob, KITH_PAIR(KITH_ANY_TYPE, eve)));
    expect_eq(kith_ids(world, bob, NULL, 0), 3);
    apply(kith_remove(world, bob, KITH_PAIR(KITH_ANY_TYPE, KITH_ANY)));
    expect(!kith_has(world, bob, KITH_PAIR(KITH_ANY_TYPE, KITH_ANY)));
    expect(kith_has(world, bob, KITH_DISABLED));
    expect_children(eve, bob);
}

RelationTest(pair, a_second_exclusive_target_is_refused_by_add_and_taken_by_set,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity box = kith_create(world);
    const kith_entity bag = kith_create(world);
    const kith_entity coin = SPAWN(1, Inside_id, PAIR(Inside, box));
    expect_error(APPLIED(kith_add(world, coin, PAIR(Inside, bag), NULL)), KITH_ERR_EXISTS,
                 "Inside");
    expect_targets(coin, Inside_id, box);

    apply(kith_set(world, coin, PAIR(Inside, bag), kith_get(world, coin, PAIR(Inside, box))));
    expect_targets(coin, Inside_id, bag);
    expect_sources(box, Inside_id, KITH_NULL);
    expect_eq(number_of(coin, PAIR(Inside, bag)), 1);
    expect_eq(ledger.live, 2);
}

RelationTest(pair, a_spawn_cannot_give_two_exclusive_targets, EACH_STORAGE | EACH_TIMING) {
    const kith_value values[] = {{.id = PAIR(Inside, kith_create(world))},
                                 {.id = PAIR(Inside, kith_create(world))}};
    expect_error(APPLIED(kith_spawn_many(world, values, 2, 3, NULL)), KITH_ERR_EXISTS, "Inside");
    expect_eq(stats().entities, 2);
}

RelationTest(pair, an_acyclic_relation_takes_a_diamond_and_refuses_a_cycle,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity base = kith_create(world);
    const kith_entity left = SPAWN(0, PAIR(Needs, kith_create(world)));
    const kith_entity right = SPAWN(0, PAIR(Needs, base));
    const kith_entity top = SPAWN(0, PAIR(Needs, left), PAIR(Needs, right));
    apply(kith_add(world, left, PAIR(Needs, base), NULL));

    expect_error(APPLIED(kith_add(world, base, PAIR(Needs, top), NULL)), KITH_ERR_CYCLE, "Needs");
    expect_error(APPLIED(kith_set(world, top, PAIR(Needs, top), NULL)), KITH_ERR_CYCLE, "Needs");
    expect_targets(base, Needs_id, KITH_NULL);
    apply(kith_add(world, base, PAIR(Inside, top), NULL));
}

RelationTest(pair, a_refused_replacement_keeps_the_old_target, EACH_STORAGE | EACH_TIMING) {
    const kith_entity room = kith_create(world);
    const kith_entity box = SPAWN(1, PAIR(Inside, room));
    const kith_id closing = PAIR(Inside, SPAWN(2, PAIR(Inside, box)));
    expect_error(APPLIED(kith_add(world, box, closing, NULL)), KITH_ERR_EXISTS, "kith_add");
    expect_error(APPLIED(kith_set(world, box, closing, NULL)), KITH_ERR_CYCLE, "kith_set");
    expect_eq(number_of(box, PAIR(Inside, room)), 1);
}

/* It has two to the 64th paths. */
RelationTest(pair, the_search_for_a_cycle_ends_in_a_ladder_of_diamonds, EACH_STORAGE) {
    const kith_entity bottom = kith_create(world);
    kith_entity top = bottom;
    for (int i = 0; i < 64; i++) {
        const kith_entity left = SPAWN(0, PAIR(Needs, top));
        const kith_entity right = SPAWN(0, PAIR(Needs, top));
        top = SPAWN(0, PAIR(Needs, left), PAIR(Needs, right));
    }
    const kith_entity outsider = kith_create(world);
    SPAWN(0, PAIR(Needs, outsider));
    expect_ok(kith_add(world, outsider, PAIR(Needs, top), NULL));
    expect_error(kith_add(world, bottom, PAIR(Needs, top), NULL), KITH_ERR_CYCLE, "Needs");
}

RelationTest(pair, listings_have_an_item_for_each_pair, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    const kith_entity joe = kith_create(world);
    const kith_entity bob = SPAWN(1, Owes_id, PAIR(Owes, eve), PAIR(Owes, joe), PAIR(Likes, eve));
    const kith_entity hidden = SPAWN(2, PAIR(Owes, eve), PAIR(ChildOf, eve), KITH_DISABLED);
    expect_targets(bob, Owes_id, eve, joe);
    expect_targets(bob, KITH_ANY_TYPE, eve, eve, joe);
    expect_sources(eve, Owes_id, bob, hidden);
    expect_sources(eve, KITH_ANY_TYPE, bob, bob, hidden);
    expect_sources(joe, Likes_id, KITH_NULL);
}

RelationTest(pair, a_listing_fills_no_more_than_its_capacity, EACH_STORAGE) {
    const kith_entity eve = kith_create(world);
    const kith_entity *fans = SPAWN_CROWD(3, PAIR(Likes, eve), PAIR(ChildOf, eve));
    for (int i = 0; i < 3; i++) expect_ok(kith_add(world, eve, PAIR(Likes, fans[i]), NULL));
    kith_entity out[3][3] = {{0}};
    expect_eq(kith_targets(world, eve, Likes_id, out[0], 2), 3);
    expect_eq(kith_sources(world, eve, Likes_id, out[1], 2), 3);
    expect_eq(kith_children(world, eve, out[2], 2), 3);
    for (int i = 0; i < 3; i++) expect(out[i][1] != KITH_NULL && out[i][2] == KITH_NULL);
}

RelationTest(pair, sparse_targets_are_listed_in_the_order_of_their_adding, EACH_TIMING) {
    const kith_id visits = sparse_tag("Visits");
    const kith_entity *towns = create_crowd(3);
    const kith_entity bob = kith_create(world);
    for (int i = 3; i-- > 0;) apply(kith_add(world, bob, kith_pair(visits, towns[i]), NULL));
    apply(kith_remove(world, bob, kith_pair(visits, towns[2])));
    apply(kith_add(world, bob, kith_pair(visits, towns[2]), NULL));
    expect_sequence(targets_of(bob, visits), towns[1], towns[0], towns[2]);
}

WorldTest(pair, sparse_targets_keep_the_order_of_a_spawn_and_of_an_original, ONCE) {
    const kith_id visits = sparse_tag("Visits");
    const kith_entity *towns = create_crowd(3);
    const kith_entity bob = SPAWN(0, kith_pair(visits, towns[2]), kith_pair(visits, towns[1]));
    expect_ok(kith_add(world, bob, kith_pair(visits, towns[0]), NULL));
    expect_sequence(targets_of(bob, visits), towns[2], towns[1], towns[0]);
    expect_sequence(targets_of(clone_of(bob), visits), towns[2], towns[1], towns[0]);
}

RelationTest(pair, many_values_of_one_pair_are_read_at_once, EACH_STORAGE) {
    const kith_id debt = PAIR(Owes, kith_create(world));
    const kith_entity entities[] = {SPAWN(1, debt), SPAWN(2, Owes_id), dead_entity()};
    const void *values[3];
    expect_ok(kith_get_many(world, entities, 3, debt, values));
    expect_eq(number_in(values[0], debt), 1);
    expect(values[1] == NULL && values[2] == NULL);
}
