/* Inheritance through KITH_IS_A in the calls on entities, and kith_instantiate(). */
#include "support/support.h"

#define IsA_id KITH_IS_A

static kith_id Armour_id; /* an Owned */
static kith_id Flying_id; /* a tag */

#define InheritTest(title, variants) \
    static void title##_body(void); \
    RelationTest(inherit, title, variants) { \
        Armour_id = OWNING_TYPE(.name = "Armour", .inheritable = true); \
        Flying_id = TYPE(.name = "Flying", .inheritable = true); \
        title##_body(); \
    } \
    static void title##_body(void)

static kith_entity instance_of(kith_entity prefab, kith_entity parent) {
    const kith_entity instance = kith_instantiate(world, prefab, parent);
    expect(instance != KITH_NULL);
    return instance;
}

static kith_entity applied_instance(kith_entity prefab, kith_entity parent) {
    begin_changes();
    const kith_entity instance = instance_of(prefab, parent);
    expect_ok(end_changes());
    return instance;
}

static int32_t ensured_number(kith_entity entity, kith_id id) {
    const void *value = kith_ensure(world, entity, id);
    expect(value != NULL);
    return number_in(value, id);
}

static kith_id register_move_only(void) {
    kith_type_desc desc = *kith_type_info(world, Unique_id);
    desc.name = "Socket";
    desc.id = KITH_NULL;
    desc.inheritable = true;
    return register_type(desc);
}

static void give_by_move(kith_entity entity, kith_id id, int32_t number) {
    Owned value;
    owned_make(&value, number);
    expect_ok(kith_add_move(world, entity, id, &value));
}

/* ---- Look-ups ---- */

InheritTest(every_look_up_sees_the_value_of_the_nearest_base, EACH_STORAGE) {
    const kith_entity unit = SPAWN(1, Armour_id, Flying_id);
    const kith_entity orc = SPAWN(2, Armour_id, PAIR(IsA, unit));
    const kith_entity chief = SPAWN(0, PAIR(IsA, orc));
    const kith_entity grok = SPAWN(0, PAIR(IsA, chief));
    const void *armour = kith_get(world, orc, Armour_id);
    const kith_lookup armours = kith_lookup_of(world, Armour_id);
    const kith_lookup flyers = kith_lookup_of(world, Flying_id);
    const void *many[3];
    expect_ok(kith_get_many(world, LIST_OF(kith_entity, grok, dead_entity()), 3, Armour_id, many));

    expect(kith_get(world, grok, Armour_id) == armour);
    expect(kith_lookup_get(&armours, grok) == armour && kith_lookup_get(&armours, orc) == armour);
    expect(many[0] == armour && !many[1] && !many[2]);
    expect(kith_has(world, grok, Flying_id) && kith_lookup_has(&flyers, grok));
    expect(!kith_get(world, grok, Flying_id) && !kith_lookup_get(&flyers, grok));
    expect(!kith_has(world, dead_entity(), Flying_id) && !kith_lookup_has(&flyers, dead_entity()));
    expect(!kith_has(world, kith_create(world), Flying_id));
}

InheritTest(owning_writing_and_listing_stop_at_the_entity, EACH_STORAGE) {
    const kith_entity orc = SPAWN(1, Armour_id);
    const kith_entity grok = SPAWN(0, PAIR(IsA, orc));
    expect(kith_owns(world, orc, Armour_id) && !kith_owns(world, grok, Armour_id));
    expect(kith_owns(world, grok, PAIR(IsA, KITH_ANY_TARGET)));
    expect(kith_get_mut(world, orc, Armour_id) && !kith_get_mut(world, grok, Armour_id));
    expect(!kith_has(world, grok, PAIR(Armour, KITH_ANY)) && !kith_has(world, grok, ANY_ID));
    expect_eq(kith_ids(world, grok, NULL, 0), 1);
}

InheritTest(pairs_and_types_that_do_not_ask_are_not_inherited, EACH_STORAGE) {
    const kith_entity orc = SPAWN(1, Health_id, KITH_PREFAB, PAIR(Armour, KITH_GLOBAL));
    const kith_entity grok = SPAWN(0, PAIR(IsA, orc));
    const kith_id ids[] = {Health_id, KITH_PREFAB, PAIR(Armour, KITH_GLOBAL), Armour_id};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const kith_lookup lookup = kith_lookup_of(world, ids[i]);
        expect(!kith_has(world, grok, ids[i]) && !kith_get(world, grok, ids[i]));
        expect(!kith_lookup_has(&lookup, grok));
    }
}

InheritTest(the_global_entity_can_be_a_base_and_can_have_one, EACH_STORAGE) {
    expect_ok(kith_add(world, KITH_GLOBAL, PAIR(IsA, SPAWN(4, Armour_id)), NULL));
    expect_eq(number_of(SPAWN(0, PAIR(IsA, KITH_GLOBAL)), Armour_id), 4);
}

InheritTest(a_long_chain_takes_no_stack, ONCE) {
    const kith_entity first = SPAWN(9, Armour_id);
    kith_entity last = first;
    for (int i = 0; i < 200000; i++) last = instance_of(last, KITH_NULL);
    expect_eq(number_of(last, Armour_id), 9);
    expect_error(kith_add(world, first, PAIR(IsA, last), NULL), KITH_ERR_CYCLE, "KITH_IS_A");
    kith_defer_begin(world);
    expect_eq(ensured_number(last, Armour_id), 9);
    expect_ok(kith_defer_end(world));
}

WorldTest(inherit, a_shared_type_cannot_be_inheritable, ONCE) {
    const kith_type_desc desc = {.name = "Mesh", .size = 4, .shared = true, .inheritable = true};
    expect_refusal(kith_register(world, &desc), KITH_ERR_ARGUMENT, "Mesh", "inheritable");
}

/* ---- Changes ---- */

InheritTest(an_override_hides_the_base_until_it_is_removed, EACH_STORAGE | EACH_TIMING) {
    const kith_entity orc = SPAWN(1, Armour_id);
    const kith_entity grok = SPAWN(0, PAIR(IsA, orc));
    watch(Armour_id);
    apply(kith_set(world, grok, Armour_id, NUMBER(2)));
    expect_eq(number_of(orc, Armour_id), 1);
    apply(kith_set(world, orc, Armour_id, NUMBER(3)));
    expect_eq(number_of(grok, Armour_id), 2);
    apply(kith_remove(world, grok, Armour_id));
    expect_eq(number_of(grok, Armour_id), 3);
    apply(kith_add(world, grok, Armour_id, NULL));
    expect_events(ADDED(grok, Armour_id, 2), OVERWRITTEN(orc, Armour_id, 3),
                  REMOVED(grok, Armour_id, 2), ADDED(grok, Armour_id, INITIAL_NUMBER));
}

InheritTest(an_inherited_value_cannot_be_removed, EACH_STORAGE) {
    const kith_entity grok = SPAWN(0, PAIR(IsA, SPAWN(1, Armour_id)));
    expect_error(kith_remove(world, grok, Armour_id), KITH_ERR_MISSING, "Armour of its own");
    expect_eq(number_of(grok, Armour_id), 1);
}

InheritTest(a_queued_set_of_plain_bytes_never_writes_into_the_base, EACH_STORAGE) {
    const kith_id speed = TYPE(.name = "Speed", .size = sizeof(int32_t), .inheritable = true);
    const kith_entity orc = SPAWN(1, speed);
    const kith_entity grok = SPAWN(0, PAIR(IsA, orc));
    kith_defer_begin(world);
    expect_ok(kith_set(world, grok, speed, NUMBER(2)));
    expect_eq(number_of(grok, speed), 1);
    expect_ok(kith_defer_end(world));
    expect_eq(number_of(orc, speed), 1);
    expect_eq(number_of(grok, speed), 2);
}

InheritTest(bulk_calls_give_and_take_own_values, EACH_STORAGE | EACH_TIMING) {
    const kith_entity orc = SPAWN(1, Armour_id);
    const kith_entity *horde = SPAWN_CROWD(3, Health_id, PAIR(IsA, orc));
    kith_query *all = KITH_QUERY(world, {.id = Health_id});
    expect_ok(kith_set(world, horde[0], Armour_id, NUMBER(2)));
    apply(kith_add_all(world, all, Armour_id, NUMBER(3)));
    expect(number_of(horde[0], Armour_id) == 2 && number_of(horde[1], Armour_id) == 3);
    expect_ok(kith_remove(world, horde[2], Armour_id));
    apply(kith_set_all(world, all, Armour_id, NUMBER(4)));
    expect_eq(number_of(horde[2], Armour_id), 4);
    expect_ok(kith_remove(world, horde[2], Armour_id));
    apply(kith_remove_all(world, all, Armour_id));
    for (size_t i = 0; i < 3; i++) expect_eq(number_of(horde[i], Armour_id), 1);
}

InheritTest(the_instances_of_a_dead_base_keep_only_their_own, EACH_STORAGE | EACH_TIMING) {
    const kith_entity unit = SPAWN(0, Flying_id);
    const kith_entity orc = SPAWN(1, Armour_id, PAIR(IsA, unit));
    const kith_entity grok = SPAWN(0, PAIR(IsA, orc));
    const kith_entity chief = SPAWN(2, Armour_id, PAIR(IsA, orc));
    watch(Armour_id);
    apply(kith_destroy(world, orc));
    expect_events(REMOVED(orc, Armour_id, 1));
    expect(kith_alive(world, grok) && !kith_target(world, grok, KITH_IS_A));
    expect(!kith_has(world, grok, Armour_id) && !kith_has(world, grok, Flying_id));
    expect_eq(number_of(chief, Armour_id), 2);
}

/* ---- kith_ensure() ---- */

InheritTest(ensuring_starts_from_a_copy_of_the_inherited_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity orc = SPAWN(7, Armour_id);
    const kith_entity *horde = SPAWN_CROWD(40, PAIR(IsA, orc)); /* the storage has to grow */
    const size_t copies = ledger.copies;
    begin_changes();
    for (size_t i = 0; i < 40; i++) ((Owned *)kith_ensure(world, horde[i], Armour_id))->number++;
    expect_ok(end_changes());
    for (size_t i = 0; i < 40; i++) expect_eq(number_of(horde[i], Armour_id), 8);
    expect_eq(number_of(orc, Armour_id), 7);
    expect_eq(ledger.copies - copies, 40);
    expect_eq(ensured_number(kith_create(world), Armour_id), INITIAL_NUMBER);
}

InheritTest(ensuring_follows_the_bases_that_the_queue_brings, EACH_STORAGE | EACH_TIMING) {
    const kith_entity orc = SPAWN(1, Armour_id);
    const kith_entity *crowd = SPAWN_CROWD(4, PAIR(IsA, orc));
    const kith_entity loner = kith_create(world);
    const kith_entity chief = SPAWN(5, Armour_id, PAIR(IsA, orc));
    begin_changes();
    const kith_entity elf = SPAWN(2, Armour_id);
    expect_ok(kith_set(world, crowd[0], PAIR(IsA, elf), NULL));
    expect_ok(kith_remove(world, crowd[1], PAIR(IsA, orc)));
    expect_ok(kith_remove(world, crowd[2], PAIR(IsA, KITH_ANY_TARGET)));
    expect_ok(kith_add(world, loner, PAIR(IsA, crowd[0]), NULL));
    expect_ok(kith_remove(world, chief, Armour_id));
    expect_eq(ensured_number(loner, Armour_id), 2);
    expect_eq(ensured_number(crowd[1], Armour_id), INITIAL_NUMBER);
    expect_eq(ensured_number(crowd[2], Armour_id), INITIAL_NUMBER);
    expect_eq(ensured_number(chief, Armour_id), 1);
    expect_eq(ensured_number(SPAWN(0, PAIR(IsA, elf)), Armour_id), 2);

    const kith_entity twin = clone_of(instance_of(instance_of(orc, KITH_NULL), KITH_NULL));
    expect_ok(kith_set(world, orc, Armour_id, NUMBER(3)));
    expect_eq(ensured_number(twin, Armour_id), 3);
    expect_eq(ensured_number(crowd[3], Armour_id), 3);
    expect_ok(end_changes());
    expect_eq(number_of(chief, Armour_id), 1);
}

InheritTest(ensuring_ends_though_queued_bases_form_a_cycle, ONCE) {
    const kith_entity hen = kith_create(world);
    const kith_entity egg = SPAWN(0, PAIR(IsA, hen));
    kith_defer_begin(world);
    expect_ok(kith_add(world, hen, PAIR(IsA, egg), NULL));
    expect_eq(ensured_number(egg, Armour_id), INITIAL_NUMBER);
    expect_error(kith_defer_end(world), KITH_ERR_CYCLE, "KITH_IS_A");
}

InheritTest(a_move_only_value_is_inherited_but_not_ensured, EACH_STORAGE | EACH_TIMING) {
    const kith_id socket = register_move_only();
    const kith_entity server = kith_create(world);
    give_by_move(server, socket, 7);
    const kith_entity client = applied_instance(server, KITH_NULL);
    expect_eq(number_of(client, socket), 7);
    begin_changes();
    expect_refusal(kith_ensure(world, client, socket), KITH_ERR_TYPE, "Socket", "copy hook");
    give_by_move(client, socket, 8);
    expect_ok(end_changes());
    expect_eq(number_of(client, socket), 8);
}

/* ---- kith_instantiate() ---- */

InheritTest(an_instance_inherits_what_it_can_and_copies_the_rest, EACH_STORAGE | EACH_TIMING) {
    const kith_entity yard = kith_create(world);
    const kith_entity fleet = kith_create(world);
    const kith_entity ship =
        SPAWN(7, Armour_id, Flying_id, Wide_id, PAIR(Armour, yard), PAIR(ChildOf, yard));
    const kith_entity gun = SPAWN(8, Armour_id, PAIR(ChildOf, ship), PAIR(Owes, ship));
    expect_ok(kith_set_name(world, ship, "ship"));
    expect_ok(kith_set_name(world, gun, "gun"));
    expect_ok(kith_make_prefab(world, ship));

    for (int i = 0; i < 2; i++) { /* the second finds the tables of the first */
        const kith_entity parent = i ? fleet : KITH_NULL;
        const kith_entity copy = applied_instance(ship, parent);
        const kith_entity new_gun = kith_find_in(world, copy, "gun");
        expect(kith_parent(world, copy) == parent && !kith_name(world, copy));
        expect_targets(copy, KITH_IS_A, ship);
        expect_targets(new_gun, KITH_IS_A, gun);
        expect(kith_get(world, copy, Armour_id) == kith_get(world, ship, Armour_id));
        expect(kith_get(world, new_gun, Armour_id) == kith_get(world, gun, Armour_id));
        expect_eq(number_of(copy, Wide_id), 7);
        expect_eq(number_of(copy, PAIR(Armour, yard)), 7);
        expect_eq(number_of(new_gun, PAIR(Owes, copy)), 8);
        expect_eq(kith_ids(world, copy, NULL, 0), 3 + i);
    }
}

InheritTest(like_children_each_have_their_own_base, EACH_STORAGE) {
    const kith_entity ship = kith_create(world);
    const kith_entity *guns = SPAWN_CROWD(5, Armour_id, Health_id, PAIR(ChildOf, ship));
    const Listing copies = children_of(instance_of(ship, KITH_NULL));
    for (size_t i = 0; i < 5; i++) expect_targets(copies.entities[i], KITH_IS_A, guns[i]);
    expect_numbered(copies.entities, 5, Armour_id);
    expect_numbered(copies.entities, 5, Health_id);
}

InheritTest(an_instance_does_not_take_after_earlier_ones, EACH_STORAGE) {
    const kith_entity orc = SPAWN(1, Armour_id, Health_id);
    const kith_id *tags = register_tags(6);
    expect_ok(kith_remove(world, instance_of(orc, KITH_NULL), Health_id));
    for (size_t i = 0; i < 6; i++) {
        const kith_entity grok = instance_of(orc, KITH_NULL);
        expect(kith_ids(world, grok, NULL, 0) == 2 && kith_owns(world, grok, Health_id));
        expect_ok(kith_add(world, grok, i % 2 ? tags[i] : Armour_id, NULL));
        instance_of(orc, KITH_NULL);
    }
    expect_ok(kith_add(world, orc, Position_id, NUMBER(2)));
    expect_eq(number_of(instance_of(orc, KITH_NULL), Position_id), 2);
}

InheritTest(a_variant_of_a_variant_sees_edits_to_each, EACH_STORAGE | EACH_TIMING) {
    const kith_entity unit = kith_create(world);
    const kith_entity sword = SPAWN(1, Armour_id, PAIR(ChildOf, unit));
    begin_changes();
    const kith_entity orc = instance_of(unit, KITH_NULL);
    expect_ok(kith_make_prefab(world, orc));
    const kith_entity grok = instance_of(orc, KITH_NULL);
    expect_ok(end_changes());
    const kith_entity blade = children_of(grok).entities[0];
    expect_targets(grok, KITH_IS_A, orc);
    expect_targets(blade, KITH_IS_A, children_of(orc).entities[0]);
    expect(!kith_has(world, blade, KITH_PREFAB));

    expect_ok(kith_set(world, sword, Armour_id, NUMBER(2)));
    expect_eq(number_of(blade, Armour_id), 2);
    expect_ok(kith_set(world, children_of(orc).entities[0], Armour_id, NUMBER(3)));
    expect_eq(number_of(blade, Armour_id), 3);
}

InheritTest(a_clone_copies_inheritable_values_and_keeps_the_base, EACH_STORAGE) {
    const kith_entity orc = SPAWN(0, Flying_id);
    const kith_entity copy = clone_of(SPAWN(2, Armour_id, PAIR(IsA, orc)));
    expect(kith_owns(world, copy, Armour_id) && !kith_owns(world, copy, Flying_id));
    expect_targets(copy, KITH_IS_A, orc);
}

InheritTest(observers_hear_only_of_what_an_instance_owns, EACH_STORAGE | EACH_TIMING) {
    const kith_entity orc = SPAWN(1, Armour_id, Health_id);
    watch(ANY_ID);
    watch(PAIR(IsA, KITH_ANY_TARGET));
    const kith_entity grok = applied_instance(orc, KITH_NULL);
    expect_events(ADDED(grok, Health_id, 1), ADDED(grok, PAIR(IsA, orc), 0));
}

InheritTest(a_prefab_can_be_instantiated_inside_itself, EACH_TIMING) {
    const kith_entity tree = kith_create(world);
    const kith_entity branch = node(tree, "branch");
    const kith_entity twig = applied_instance(tree, branch);
    expect_children(branch, twig);
    expect_eq(stats().entities, 4);
}

InheritTest(the_parent_must_be_a_living_entity, EACH_TIMING) {
    const kith_entity orc = kith_create(world);
    const kith_entity mesh = object_of(Mesh_id, 1);
    expect_refusal(kith_instantiate(world, orc, dead_entity()), KITH_ERR_DEAD, "kith_instantiate");
    begin_changes();
    const kith_status status = failure_if(!kith_instantiate(world, orc, mesh));
    expect_error(end_changes_after(status), KITH_ERR_TYPE, "kith_instantiate", "be a parent");
    expect_sources(orc, KITH_IS_A, KITH_NULL);
}

InheritTest(a_queued_instance_dies_with_its_parent, ONCE) {
    const kith_entity orc = kith_create(world);
    kith_defer_begin(world);
    const kith_entity camp = kith_create(world);
    const kith_entity fort = kith_create(world);
    expect_ok(kith_destroy(world, camp));
    const kith_entity lost = instance_of(orc, camp);
    const kith_entity guard = instance_of(orc, fort);
    expect_ok(kith_defer_end(world));
    expect_dead(lost);
    expect_children(fort, guard);
}

static bool attempt_instance(size_t grants, Outage outage) {
    register_relations();
    Armour_id = OWNING_TYPE(.name = "Armour", .inheritable = true);
    const kith_entity ship = SPAWN(1, Armour_id);
    SPAWN_CROWD(10, Armour_id, Wide_id, PAIR(ChildOf, ship), PAIR(Owes, ship));
    const size_t values = ledger.live;
    begin_changes();
    heap_fail_after(grants, outage);
    const kith_entity copy = kith_instantiate(world, ship, ship);
    const Owned *armour = copy ? kith_ensure(world, copy, Armour_id) : NULL;
    if (armour) expect_eq(armour->number, 1);
    const kith_status status = end_changes();
    const bool met_outage = heap_recover();
    expect(met_outage || (armour && status == KITH_OK));
    if (!armour) expect_report(KITH_ERR_MEMORY, "kith_");
    if (status != KITH_OK) expect_report(KITH_ERR_MEMORY, "kith_");

    const bool is_made = kith_alive(world, copy);
    expect_eq(stats().entities, is_made ? 22 : 11);
    expect_eq(ledger.live - values, is_made ? 20U + kith_owns(world, copy, Armour_id) : 0);
    return met_outage;
}

WorldTest(inherit, an_instance_is_made_whole_or_not_at_all, EACH_STORAGE | EACH_TIMING) {
    fail_each_allocation(attempt_instance);
}

/* ---- Work items ---- */

static void breed_and_arm(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        const kith_entity orc = it->entities[i];
        const Owned *armour = kith_get(it->world, orc, Armour_id);
        kith_instantiate(it->world, kith_target(it->world, orc, KITH_IS_A), orc);
        kith_set(it->world, orc, Armour_id, NUMBER(armour->number + 1));
    }
}

InheritTest(work_items_read_override_and_instantiate, EACH_STORAGE) {
    const kith_entity base = SPAWN(1, Armour_id);
    const kith_entity *horde = SPAWN_CROWD(20, Health_id, PAIR(IsA, base));
    expect_ok(
        kith_query_run_parallel(world, KITH_QUERY(world, KITH_IN(Health)), breed_and_arm, NULL));
    for (size_t i = 0; i < 20; i++) {
        expect_eq(number_of(horde[i], Armour_id), 2);
        expect_eq(number_of(children_of(horde[i]).entities[0], Armour_id), 1);
    }
}
