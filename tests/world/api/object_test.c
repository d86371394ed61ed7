/* Objects, and the entities that hold them. */
#include "support/support.h"

RelationTest(object, a_write_through_one_holder_is_seen_by_all, EACH_TIMING) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity sharer = kith_create(world);
    const kith_entity linker = kith_create(world);
    apply(kith_share(world, sharer, mesh));
    apply(kith_link(world, linker, mesh));
    expect_eq(kith_shared_object(world, sharer, Mesh_id), mesh);
    expect_eq(kith_shared_object(world, linker, Mesh_id), KITH_NULL);

    ((Owned *)kith_get_mut(world, sharer, Mesh_id))->number = 2;
    expect_eq(number_of(linker, PAIR(Mesh, mesh)), 2);
    apply(kith_set(world, mesh, Mesh_id, NUMBER(3)));
    expect_eq(number_of(sharer, Mesh_id), 3);
    expect_eq(ledger.live, 1);
}

RelationTest(object, it_is_dropped_when_its_maker_and_its_last_holder_let_go, EACH_TIMING) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity *holders = create_crowd(2);
    apply(kith_share(world, holders[0], mesh));
    apply(kith_link(world, holders[0], mesh));
    apply(kith_share(world, holders[1], mesh));
    apply(kith_object_release(world, mesh));
    apply(kith_remove(world, holders[1], Mesh_id));
    apply(kith_remove(world, holders[0], Mesh_id));
    expect_eq(number_of(mesh, Mesh_id), 1);

    apply(kith_destroy(world, holders[0]));
    expect_dead(mesh);
    expect_eq(ledger.live, 0);
}

RelationTest(object, its_maker_keeps_it_alive_without_holders, EACH_TIMING) {
    const kith_entity mesh = kith_object_new(world, Mesh_id, NULL);
    const kith_entity holder = kith_create(world);
    apply(kith_share(world, holder, mesh));
    apply(kith_destroy(world, holder));
    expect_eq(number_of(mesh, Mesh_id), INITIAL_NUMBER);
    apply(kith_object_release(world, mesh));
    expect_dead(mesh);
}

RelationTest(object, a_second_release_takes_no_holders_reference, ONCE) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    expect_ok(kith_share(world, KITH_GLOBAL, mesh));
    expect_ok(kith_object_release(world, mesh));
    expect_error(kith_object_release(world, mesh), KITH_ERR_MISSING, "kith_object_release");
    expect_eq(number_of(KITH_GLOBAL, Mesh_id), 1);
}

RelationTest(object, destroying_it_takes_it_off_its_holders, EACH_TIMING) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity spare = object_of(Mesh_id, 2);
    const kith_entity holder = kith_create(world);
    expect_ok(kith_share(world, holder, mesh));
    expect_ok(kith_link(world, holder, mesh));
    expect_ok(kith_link(world, holder, spare));
    apply(kith_destroy(world, mesh));
    expect_eq(number_of(holder, Mesh_id), ABSENT);
    expect_targets(holder, Mesh_id, spare);
    expect_eq(ledger.live, 1);
}

RelationTest(object, an_entity_shares_one_of_a_type_and_links_any_number, EACH_TIMING) {
    const kith_entity first = object_of(Mesh_id, 1);
    const kith_entity second = object_of(Mesh_id, 2);
    const kith_entity holder = kith_create(world);
    apply(kith_share(world, holder, first));
    expect_error(APPLIED(kith_share(world, holder, second)), KITH_ERR_EXISTS, "kith_share", "Mesh");
    expect_sources(first, Mesh_id, KITH_NULL);

    apply(kith_link(world, holder, second));
    apply(kith_link(world, holder, first));
    expect_error(APPLIED(kith_link(world, holder, first)), KITH_ERR_EXISTS, "kith_link");
    expect_sequence(targets_of(holder, Mesh_id), second, first);
    expect_sources(first, Mesh_id, holder);
}

RelationTest(object, ensure_gives_the_value_of_a_hold_and_makes_none, EACH_TIMING) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity holder = kith_create(world);
    expect_error(APPLIED(failure_if(!kith_ensure(world, holder, Mesh_id))), KITH_ERR_TYPE, "Mesh");
    expect_ok(kith_share(world, holder, mesh));
    begin_changes();
    expect(kith_ensure(world, holder, Mesh_id) == kith_get(world, mesh, Mesh_id));
    expect_ok(end_changes());
}

RelationTest(object, an_exclusive_type_takes_one_link, EACH_TIMING) {
    const kith_entity holder = kith_create(world);
    const kith_entity other = object_of(Skin_id, 2);
    expect_ok(kith_link(world, holder, object_of(Skin_id, 1)));
    expect_error(APPLIED(kith_link(world, holder, other)), KITH_ERR_EXISTS, "Skin");
}

RelationTest(object, holds_make_no_tables, ONCE) {
    const kith_entity *holders = create_crowd(100);
    object_of(Mesh_id, 0);
    const size_t tables = stats().tables;
    for (size_t i = 0; i < 100; i++) {
        expect_ok(kith_share(world, holders[i], object_of(Mesh_id, (int32_t)i)));
        expect_ok(kith_link(world, holders[i], object_of(Skin_id, 0)));
    }
    expect_eq(stats().tables, tables);
    expect_numbered(holders, 100, Mesh_id);
}

RelationTest(object, it_is_counted_and_listed_but_never_matched, ONCE) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    expect_eq(stats().entities, 1);
    expect_eq(kith_entities(world, NULL, 0), 1);
    expect_no_matches(EVERYTHING());
    expect_no_matches(QUERY(KITH_IN(Mesh)));
    expect_ok(kith_destroy_all(world, EVERYTHING()));
    expect(kith_alive(world, mesh));
}

RelationTest(object, it_carries_nothing_but_its_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity bob = kith_create(world);
    expect_error(APPLIED(kith_add(world, mesh, Health_id, NULL)), KITH_ERR_TYPE, "kith_add");
    expect_error(APPLIED(kith_add(world, mesh, PAIR(Likes, bob), NULL)), KITH_ERR_TYPE, "kith_add");
    expect_error(APPLIED(kith_add(world, bob, PAIR(Likes, mesh), NULL)), KITH_ERR_TYPE, "kith_add");
    expect_error(APPLIED(kith_set(world, mesh, Skin_id, NULL)), KITH_ERR_TYPE, "kith_set");
    expect_error(APPLIED(kith_remove(world, mesh, Mesh_id)), KITH_ERR_TYPE, "kith_remove");
    expect_error(APPLIED(kith_set_parent(world, mesh, bob)), KITH_ERR_TYPE, "kith_set_parent");
    expect_error(APPLIED(kith_set_parent(world, bob, mesh)), KITH_ERR_TYPE, "kith_set_parent");
    expect_error(APPLIED(kith_set_name(world, mesh, "cube")), KITH_ERR_TYPE, "kith_set_name");
    expect_error(APPLIED(kith_enable(world, mesh, false)), KITH_ERR_TYPE, "kith_enable");
    expect_error(APPLIED(kith_make_prefab(world, mesh)), KITH_ERR_TYPE, "kith_make_prefab");
    expect_error(APPLIED(kith_link(world, mesh, mesh)), KITH_ERR_TYPE, "kith_link");
    expect_error(APPLIED(failure_if(!kith_clone(world, mesh))), KITH_ERR_TYPE, "kith_clone");
    expect_eq(kith_ids(world, mesh, NULL, 0), 1);
}

RelationTest(object, a_shared_type_is_never_given_by_value, EACH_TIMING) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity holder = kith_create(world);
    kith_query *all = EVERYTHING();
    expect_ok(kith_share(world, holder, mesh));
    const kith_id ids[] = {Mesh_id, PAIR(Mesh, mesh), PAIR(Mesh, holder)};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const kith_value value = {.id = ids[i]};
        expect_error(APPLIED(kith_add(world, holder, ids[i], NULL)), KITH_ERR_TYPE, "Mesh");
        expect_error(APPLIED(kith_set(world, holder, ids[i], NULL)), KITH_ERR_TYPE, "Mesh");
        expect_error(APPLIED(kith_set_all(world, all, ids[i], NULL)), KITH_ERR_TYPE, "Mesh");
        expect_error(APPLIED(kith_spawn_many(world, &value, 1, 1, NULL)), KITH_ERR_TYPE, "Mesh");
    }
    expect_eq(number_of(mesh, Mesh_id), 1);
}

RelationTest(object, only_a_shared_type_has_objects, EACH_TIMING) {
    const kith_entity bob = SPAWN(1, Health_id);
    expect_error(APPLIED(failure_if(!kith_object_new(world, Health_id, NULL))), KITH_ERR_TYPE,
                 "kith_object_new", "Health");
    expect_refusal(kith_shared_object(world, bob, Health_id), KITH_ERR_TYPE, "kith_shared_object");
    expect_error(APPLIED(kith_share(world, bob, bob)), KITH_ERR_TYPE, "kith_share");
    expect_error(APPLIED(kith_link(world, bob, bob)), KITH_ERR_TYPE, "kith_link");
    expect_error(APPLIED(kith_object_release(world, bob)), KITH_ERR_TYPE, "kith_object_release");
}

RelationTest(object, a_value_may_be_copied_from_another_object, EACH_TIMING) {
    kith_entity mesh = object_of(Mesh_id, 7);
    for (int i = 0; i < 40; i++) {
        begin_changes();
        mesh = kith_object_new(world, Mesh_id, kith_get(world, mesh, Mesh_id));
        expect_ok(end_changes());
    }
    expect_eq(number_of(mesh, Mesh_id), 7);
}
