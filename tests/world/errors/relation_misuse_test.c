/* Null, stale and swapped arguments to the calls on relations, objects and names. */
#include "support/support.h"

static void expect_calls_on_entity_fail(kith_entity bad, kith_status status) {
    const kith_entity bob = kith_create(world);
    const kith_entity mesh = object_of(Mesh_id, 1);
    expect_error(APPLIED(kith_set_parent(world, bad, bob)), status, "kith_set_parent");
    expect_error(APPLIED(kith_set_parent(world, bad, KITH_NULL)), status, "kith_set_parent");
    expect_error(APPLIED(kith_enable(world, bad, true)), status, "kith_enable");
    expect_error(APPLIED(kith_make_prefab(world, bad)), status, "kith_make_prefab");
    expect_error(APPLIED(failure_if(!kith_clone(world, bad))), status, "kith_clone");
    expect_error(APPLIED(kith_set_name(world, bad, "bob")), status, "kith_set_name");
    expect_error(APPLIED(kith_object_release(world, bad)), status, "kith_object_release");
    expect_error(APPLIED(kith_share(world, bad, mesh)), status, "kith_share");
    expect_error(APPLIED(kith_share(world, bob, bad)), status, "kith_share");
    expect_error(APPLIED(kith_link(world, bad, mesh)), status, "kith_link");
    expect_error(APPLIED(kith_link(world, bob, bad)), status, "kith_link");
}

RelationTest(relation_misuse, a_dead_or_null_entity_is_refused, EACH_TIMING) {
    expect_calls_on_entity_fail(dead_entity(), KITH_ERR_DEAD);
    expect_calls_on_entity_fail(KITH_NULL, KITH_ERR_DEAD);
}

RelationTest(relation_misuse, an_id_in_place_of_an_entity_is_a_bad_argument, EACH_TIMING) {
    const kith_entity bob = kith_create(world);
    expect_calls_on_entity_fail(Likes_id, KITH_ERR_ARGUMENT);
    expect_error(APPLIED(kith_set_parent(world, bob, Likes_id)), KITH_ERR_ARGUMENT, "");
}

static void expect_additions_fail(kith_id id, kith_status status) {
    const kith_entity bob = kith_create(world);
    const kith_value value = {.id = id};
    kith_query *all = EVERYTHING();
    expect_error(APPLIED(kith_add(world, bob, id, NULL)), status, "kith_add");
    expect_error(APPLIED(kith_set(world, bob, id, NULL)), status, "kith_set");
    expect_error(APPLIED(failure_if(!kith_ensure(world, bob, id))), status, "kith_ensure");
    expect_error(APPLIED(failure_if(!kith_spawn(world, &value, 1))), status, "kith_spawn");
    expect_error(APPLIED(kith_spawn_many(world, &value, 1, 2, NULL)), status, "kith_spawn_many");
    expect_error(APPLIED(kith_add_all(world, all, id, NULL)), status, "kith_add_all");
    expect_error(APPLIED(kith_set_all(world, all, id, NULL)), status, "kith_set_all");
}

RelationTest(relation_misuse, a_dead_target_is_refused, EACH_STORAGE | EACH_TIMING) {
    const kith_entity bob = kith_create(world);
    const kith_entity dead = dead_entity();
    expect_additions_fail(PAIR(Owes, dead), KITH_ERR_DEAD);
    expect_additions_fail(PAIR(PartOf, KITH_GLOBAL + 1000000), KITH_ERR_DEAD);
    expect_error(APPLIED(kith_set_parent(world, bob, dead)), KITH_ERR_DEAD, LABEL(dead));
    expect_error(kith_remove(world, bob, PAIR(Owes, dead)), KITH_ERR_MISSING, "Owes");
}

RelationTest(relation_misuse, a_wildcard_cannot_be_added_or_read, EACH_TIMING) {
    const kith_entity bob = SPAWN(1, PAIR(Owes, KITH_GLOBAL));
    const kith_id wildcards[] = {PAIR(Owes, KITH_ANY), PAIR(Owes, KITH_ANY_TARGET),
                                 PAIR(Owes, KITH_ANY_ENTITY), PAIR(Owes, KITH_ANY_OBJECT),
                                 KITH_PAIR(KITH_ANY_TYPE, bob)};
    for (size_t i = 0; i < COUNT_OF(wildcards); i++) {
        expect_additions_fail(wildcards[i], KITH_ERR_ARGUMENT);
        expect_refusal(kith_get(world, bob, wildcards[i]), KITH_ERR_ARGUMENT, "kith_get");
    }
    expect_error(APPLIED(kith_set_parent(world, bob, KITH_ANY)), KITH_ERR_ARGUMENT, "");
}

WorldTest(relation_misuse, the_global_entity_cannot_be_cloned, EACH_TIMING) {
    expect_error(APPLIED(failure_if(!kith_clone(world, KITH_GLOBAL))), KITH_ERR_ARGUMENT,
                 "kith_clone");
}

RelationTest(relation_misuse, look_ups_answer_no_in_silence, EACH_STORAGE) {
    const kith_entity entities[] = {kith_create(world), dead_entity(), KITH_NULL,
                                    KITH_GLOBAL + 1000000};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        expect_targets(entities[i], Owes_id, KITH_NULL);
        expect_sources(entities[i], KITH_ANY_TYPE, KITH_NULL);
        expect_children(entities[i], KITH_NULL);
        expect(!kith_parent(world, entities[i]));
        expect(!kith_name(world, entities[i]));
        expect(!kith_shared_object(world, entities[i], Mesh_id));
    }
    expect_ok(kith_last_error(world));
}

static void expect_calls_on_type_fail(kith_id type, kith_status status) {
    expect_refusal(kith_target(world, KITH_GLOBAL, type), status, "kith_target");
    expect_refusal(kith_targets(world, KITH_GLOBAL, type, NULL, 0), status, "kith_targets");
    expect_refusal(kith_sources(world, KITH_GLOBAL, type, NULL, 0), status, "kith_sources");
    expect_refusal(kith_shared_object(world, KITH_GLOBAL, type), status, "kith_shared_object");
    expect_refusal(kith_object_new(world, type, NULL), status, "kith_object_new");
}

RelationTest(relation_misuse, a_relation_is_a_registered_plain_id, ONCE) {
    expect_calls_on_type_fail(UNREGISTERED, KITH_ERR_TYPE);
    expect_calls_on_type_fail(KITH_NULL, KITH_ERR_ARGUMENT);
    expect_calls_on_type_fail(KITH_GLOBAL, KITH_ERR_ARGUMENT);
    expect_calls_on_type_fail(PAIR(Mesh, KITH_GLOBAL), KITH_ERR_ARGUMENT);
}

RelationTest(relation_misuse, a_null_path_or_a_null_array_with_room_is_reported, ONCE) {
    const kith_entity eve = kith_create(world);
    const kith_entity bob = SPAWN(0, PAIR(ChildOf, eve));
    expect_refusal(kith_find(world, NULL), KITH_ERR_ARGUMENT, "kith_find");
    expect_refusal(kith_find_in(world, eve, NULL), KITH_ERR_ARGUMENT, "kith_find_in");
    expect_refusal(kith_targets(world, bob, ChildOf_id, NULL, 1), KITH_ERR_ARGUMENT,
                   "kith_targets");
    expect_refusal(kith_sources(world, eve, ChildOf_id, NULL, 1), KITH_ERR_ARGUMENT,
                   "kith_sources");
    expect_refusal(kith_children(world, eve, NULL, 1), KITH_ERR_ARGUMENT, "kith_children");
}

RelationTest(relation_misuse, a_null_world_changes_nothing_and_has_nothing, ONCE) {
    const kith_entity bob = kith_create(world);
    expect_eq(kith_set_parent(NULL, bob, KITH_NULL), KITH_ERR_ARGUMENT);
    expect_eq(kith_enable(NULL, bob, true), KITH_ERR_ARGUMENT);
    expect_eq(kith_make_prefab(NULL, bob), KITH_ERR_ARGUMENT);
    expect_eq(kith_set_name(NULL, bob, "bob"), KITH_ERR_ARGUMENT);
    expect_eq(kith_object_release(NULL, bob), KITH_ERR_ARGUMENT);
    expect_eq(kith_share(NULL, bob, bob), KITH_ERR_ARGUMENT);
    expect_eq(kith_link(NULL, bob, bob), KITH_ERR_ARGUMENT);
    expect_eq(kith_iter_set_target(NULL, 0, bob), KITH_ERR_ARGUMENT);
    expect(!kith_clone(NULL, bob));
    expect(!kith_object_new(NULL, Mesh_id, NULL));
    expect(!kith_shared_object(NULL, bob, Mesh_id));
    expect(!kith_target(NULL, bob, Likes_id));
    expect(!kith_targets(NULL, bob, Likes_id, NULL, 0));
    expect(!kith_sources(NULL, bob, Likes_id, NULL, 0));
    expect(!kith_parent(NULL, bob));
    expect(!kith_children(NULL, bob, NULL, 0));
    expect(!kith_name(NULL, bob));
    expect(!kith_find(NULL, "bob"));
    expect(!kith_find_in(NULL, bob, "bob"));
}
