/* Clones and prefabs. */
#include "support/support.h"

#include <string.h>

static kith_entity applied_clone(kith_entity original) {
    begin_changes();
    const kith_entity copy = clone_of(original);
    expect_ok(end_changes());
    return copy;
}

RelationTest(clone, it_has_its_own_values_the_same_parent_and_no_name, EACH_STORAGE | EACH_TIMING) {
    const kith_entity fleet = node(KITH_NULL, "fleet");
    const kith_entity ship = SPAWN(7, Wide_id, Frozen_id, KITH_DISABLED, PAIR(ChildOf, fleet));
    const kith_entity boat = node(fleet, NULL);
    expect_ok(kith_set_name(world, ship, "ship"));
    const kith_entity copy = applied_clone(ship);
    expect_children(fleet, ship, boat, copy);
    expect(kith_name(world, copy) == NULL);
    expect_eq(kith_find(world, "fleet/ship"), ship);

    expect_ok(kith_destroy(world, ship));
    expect_eq(number_of(copy, Wide_id), 7);
    expect_eq(kith_ids(world, copy, NULL, 0), 4);
}

WorldTest(clone, descendants_keep_their_names_and_their_order, EACH_TIMING) {
    const kith_entity ship = kith_create(world);
    const kith_entity stern = node(KITH_NULL, "stern");
    const kith_entity flag = node(node(ship, "bow"), "flag");
    expect_ok(kith_set_parent(world, stern, ship));
    const kith_entity copy = applied_clone(ship);
    expect_children(copy, kith_find_in(world, copy, "bow"), kith_find_in(world, copy, "stern"));
    expect(kith_find_in(world, copy, "bow/flag") != KITH_NULL);
    expect_eq(kith_find_in(world, ship, "bow/flag"), flag);
    expect_eq(stats().entities, 8);
}

RelationTest(clone, pairs_into_the_tree_point_into_the_copy, EACH_STORAGE | EACH_TIMING) {
    const kith_entity port = kith_create(world);
    const kith_entity ship = kith_create(world);
    const kith_entity gun = SPAWN(1, PAIR(ChildOf, ship), PAIR(Owes, ship));
    const kith_entity fan = SPAWN(2, PAIR(Likes, ship));
    expect_ok(kith_add(world, gun, PAIR(Owes, port), NUMBER(3)));
    expect_ok(kith_add(world, gun, PAIR(Owes, gun), NUMBER(4)));
    expect_ok(kith_add(world, ship, PAIR(Follows, gun), NUMBER(5)));

    const kith_entity copy = applied_clone(ship);
    const kith_entity new_gun = children_of(copy).entities[0];
    expect_targets(new_gun, Owes_id, copy, port, new_gun);
    expect_eq(number_of(new_gun, PAIR(Owes, copy)), 1);
    expect_eq(number_of(new_gun, PAIR(Owes, port)), 3);
    expect_eq(number_of(new_gun, PAIR(Owes, new_gun)), 4);
    expect_eq(number_of(copy, PAIR(Follows, new_gun)), 5);
    expect_targets(fan, Likes_id, ship);
}

/* Runs of like children alternate with odd ones, and some rows are out of their order. */
RelationTest(clone, each_child_of_a_wide_tree_has_its_own_values_and_its_place, EACH_STORAGE) {
    enum { CHILDREN = 200 };
    const kith_entity ship = kith_create(world);
    kith_entity last = ship;
    for (int i = 0; i < CHILDREN; i++) {
        const kith_entity part = SPAWN(i, Position_id, Owned_id, PAIR(ChildOf, ship));
        if (i % 7 == 0) expect_ok(kith_add(world, part, PAIR(Follows, last), NUMBER(i)));
        if (i % 30 == 3) expect_ok(kith_add(world, last, Frozen_id, NULL));
        last = part;
    }
    expect_ok(kith_remove(world, children_of(ship).entities[2], Frozen_id));

    const kith_entity copy = clone_of(ship);
    const Listing parts = children_of(copy);
    expect_eq(parts.count, CHILDREN);
    for (int i = 0; i < CHILDREN; i++) {
        const kith_entity before = i ? parts.entities[i - 1] : copy;
        expect_eq(number_of(parts.entities[i], Position_id), i);
        expect_eq(number_of(parts.entities[i], Owned_id), i);
        expect_eq(number_of(parts.entities[i], PAIR(Follows, before)), i % 7 ? ABSENT : i);
    }
}

typedef struct Socket {
    uint64_t serial;
    kith_entity ends[2];
} Socket;

typedef struct Wiring {
    kith_entity owner;
    Socket sockets[2];
} Wiring;

static kith_id register_wiring(void) {
    const kith_member in_socket[] = {
        {.name = "serial", .kind = KITH_U64, .offset = offsetof(Socket, serial)},
        {.name = "ends", .kind = KITH_ENTITY, .offset = offsetof(Socket, ends), .count = 2}};
    const kith_id socket =
        TYPE(.name = "Socket", .size = sizeof(Socket), .members = in_socket, .member_count = 2);
    const kith_member in_wiring[] = {
        {.name = "owner", .kind = KITH_ENTITY, .offset = offsetof(Wiring, owner)},
        {"sockets", KITH_STRUCT, offsetof(Wiring, sockets), .count = 2, .type = socket}};
    return TYPE(.name = "Wiring", .size = sizeof(Wiring), .members = in_wiring, .member_count = 2);
}

static void expect_wiring(const Wiring *actual, Wiring expected) {
    expect(actual != NULL && memcmp(actual, &expected, sizeof expected) == 0);
}

WorldTest(clone, entity_members_are_remapped_in_arrays_and_nested_structs,
          EACH_STORAGE | EACH_TIMING) {
    const kith_id wiring = register_wiring();
    const kith_entity port = kith_create(world);
    const kith_entity ship = kith_create(world);
    const kith_entity stale = dead_entity();
    const kith_entity gun = node(ship, "gun");
    const Wiring value = {ship, {{gun, {port, gun}}, {ship, {stale, ship}}}};
    expect_ok(kith_add(world, ship, wiring, &value));
    expect_ok(kith_add(world, gun, kith_pair(wiring, port), &value));

    const kith_entity copy = applied_clone(ship);
    const kith_entity new_gun = kith_find_in(world, copy, "gun");
    const Wiring remapped = {copy, {{gun, {port, new_gun}}, {ship, {stale, copy}}}};
    expect_wiring(kith_get(world, copy, wiring), remapped);
    expect_wiring(kith_get(world, new_gun, kith_pair(wiring, port)), remapped);
    expect_wiring(kith_get(world, ship, wiring), value);
}

WorldTest(clone, members_are_remapped_in_a_value_that_was_ensured_meanwhile,
          EACH_STORAGE | EACH_TIMING) {
    const kith_id wiring = register_wiring();
    const kith_entity ship = kith_create(world);
    expect_ok(kith_add(world, ship, wiring, &(Wiring){.owner = ship}));
    begin_changes();
    const kith_entity copy = clone_of(ship);
    ((Wiring *)kith_ensure(world, copy, wiring))->sockets[0].serial = 7;
    expect_ok(end_changes());
    expect_wiring(kith_get(world, copy, wiring), (Wiring){copy, {{.serial = 7}}});
}

WorldTest(clone, a_member_that_holds_no_handle_is_left_alone, EACH_STORAGE) {
    const kith_id wiring = register_wiring();
    const kith_entity ship = kith_create(world);
    const Wiring value = {KITH_NULL, {{0, {UINT64_MAX, KITH_GLOBAL}}, {0, {wiring | ship, 1}}}};
    expect_ok(kith_add(world, ship, wiring, &value));
    expect_wiring(kith_get(world, clone_of(ship), wiring), value);
}

RelationTest(clone, objects_are_held_and_not_copied, EACH_TIMING) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    const kith_entity ship = kith_create(world);
    expect_ok(kith_share(world, ship, mesh));
    expect_ok(kith_link(world, ship, mesh));
    expect_ok(kith_object_release(world, mesh));
    const kith_entity copy = applied_clone(ship);
    expect_ok(kith_destroy(world, ship));
    expect_eq(kith_shared_object(world, copy, Mesh_id), mesh);
    expect_sources(mesh, Mesh_id, copy);
    expect_eq(ledger.live, 1);
    expect_ok(kith_destroy(world, copy));
    expect_dead(mesh);
}

WorldTest(clone, a_copy_of_a_prefab_is_an_ordinary_tree, EACH_STORAGE | EACH_TIMING) {
    const kith_entity prefab = SPAWN(1, Health_id);
    SPAWN(2, Health_id, PAIR(ChildOf, prefab));
    expect_ok(kith_make_prefab(world, prefab));
    const kith_entity copy = applied_clone(prefab);
    expect_matches(QUERY(KITH_IN(Health)), copy, children_of(copy).entities[0]);
}

WorldTest(clone, a_transient_value_is_copied, EACH_TIMING) {
    const kith_id sprite = TYPE(.name = "Sprite", .size = sizeof(int32_t), .transient = true);
    expect_eq(number_of(applied_clone(SPAWN(7, sprite)), sprite), 7);
}

WorldTest(clone, a_move_only_value_anywhere_in_the_tree_fails_it_all, EACH_STORAGE | EACH_TIMING) {
    const kith_entity ship = SPAWN(1, Owned_id);
    expect_ok(kith_add(world, node(ship, NULL), PAIR(Unique, ship), NULL));
    expect_error(APPLIED(failure_if(!kith_clone(world, ship))), KITH_ERR_TYPE, "kith_clone",
                 "Unique");
    expect_eq(stats().entities, 2);
    expect_eq(ledger.live, 2);
}

static bool attempt_clone(size_t grants, Outage outage) {
    register_relations();
    const kith_entity ship = SPAWN(1, Owned_id);
    for (int i = 0; i < 10; i++) {
        const kith_entity part = SPAWN(2, Wide_id, PAIR(ChildOf, ship), PAIR(Owes, ship));
        expect_ok(kith_set_name(world, part, LABEL(part)));
        expect_ok(kith_add(world, ship, PAIR(Likes, part), NULL));
        expect_ok(kith_share(world, part, object_of(Mesh_id, i)));
    }
    const size_t entities = stats().entities;
    const size_t values = ledger.live;
    heap_fail_after(grants, outage);
    const kith_status status = APPLIED(failure_if(!kith_clone(world, ship)));
    const bool met_outage = heap_recover();
    if (status != KITH_OK) {
        expect_error(status, KITH_ERR_MEMORY, "kith_clone");
        expect_ok(kith_world_validate(world));
        expect_eq(ledger.live, values);
        applied_clone(ship);
    }
    expect_eq(stats().entities, entities + 11);
    return met_outage;
}

WorldTest(clone, a_tree_is_copied_whole_or_not_at_all, EACH_STORAGE | EACH_TIMING) {
    fail_each_allocation(attempt_clone);
}
