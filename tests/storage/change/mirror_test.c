/* Symmetric relations. The fixture's validation sees that every pair has its mirror. */
#include "support/support.h"

static kith_entity ann, bob, eve, joe;

static void set_up(void) {
    register_symmetric_relations();
    ann = SPAWN(1, Health_id);
    bob = SPAWN(2, Health_id);
    eve = SPAWN(3, Health_id, Position_id);
    joe = SPAWN(4, Health_id, Position_id);
}

static void relate(kith_entity source, kith_id relation, kith_entity target) {
    expect_ok(kith_add(world, source, KITH_PAIR(relation, target), NULL));
}

#define CAME(entity, T, target) ADDED(entity, PAIR(T, target), 0)
#define WENT(entity, T, target) REMOVED(entity, PAIR(T, target), 0)

WorldTest(symmetric, a_type_that_cannot_be_symmetric_is_refused, ONCE) {
    const kith_type_desc descs[] = {{.name = "Owes", .symmetric = true, .size = 4},
                                    {.name = "Above", .symmetric = true, .acyclic = true},
                                    {.name = "Mesh", .symmetric = true, .shared = true}};
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        expect_refusal(kith_register(world, &descs[i]), KITH_ERR_ARGUMENT, "symmetric");
}

WorldTest(symmetric, both_halves_come_and_go_together, EACH_STORAGE | EACH_TIMING) {
    set_up();
    watch(PAIR(Knows, KITH_ANY));
    apply(kith_add(world, ann, PAIR(Knows, bob), NULL));
    expect_events(CAME(ann, Knows, bob), CAME(bob, Knows, ann));
    expect_error(APPLIED(kith_add(world, bob, PAIR(Knows, ann), NULL)), KITH_ERR_EXISTS, "Knows");
    apply(kith_remove(world, bob, PAIR(Knows, ann)));
    expect_events(WENT(bob, Knows, ann), WENT(ann, Knows, bob));
}

WorldTest(symmetric, a_pair_with_itself_is_one_pair, EACH_STORAGE | EACH_TIMING) {
    set_up();
    watch(PAIR(Weds, KITH_ANY));
    apply(kith_set(world, ann, PAIR(Weds, ann), NULL));
    expect_events(CAME(ann, Weds, ann));
    apply(kith_set(world, bob, PAIR(Weds, ann), NULL));
    expect_events(WENT(ann, Weds, ann), CAME(bob, Weds, ann), CAME(ann, Weds, bob));
}

static void expect_whole(kith_entity entity) {
    expect_targets(kith_target(world, entity, Weds_id), Weds_id, entity);
    trace('w');
}

WorldTest(symmetric, a_set_frees_both_former_partners, EACH_STORAGE | EACH_TIMING) {
    set_up();
    relate(ann, Weds_id, bob);
    relate(eve, Weds_id, joe);
    watch(PAIR(Weds, KITH_ANY));
    react(KITH_ON_ADD, PAIR(Weds, KITH_ANY), expect_whole);
    react(KITH_ON_REMOVE, PAIR(Weds, KITH_ANY), expect_whole);
    apply(kith_set(world, ann, PAIR(Weds, joe), NULL));
    claim_first(WENT(ann, Weds, bob), WENT(bob, Weds, ann), WENT(eve, Weds, joe),
                WENT(joe, Weds, eve));
    expect_events(CAME(ann, Weds, joe), CAME(joe, Weds, ann));
    expect_trace("wwwwww");
}

WorldTest(symmetric, no_other_call_takes_a_partner_away, EACH_STORAGE) {
    set_up();
    relate(ann, Weds_id, bob);
    const kith_value to_ann = {.id = PAIR(Weds, ann)};
    const kith_value to_eve = {.id = PAIR(Weds, eve)};
    const uint64_t hash = kith_world_hash(world);
    const size_t tables = stats().tables;
    expect_error(kith_add(world, eve, to_ann.id, NULL), KITH_ERR_EXISTS, LABEL(bob), "exclusive");
    expect_eq(stats().tables, tables);
    expect_refusal(kith_spawn(world, &to_ann, 1), KITH_ERR_EXISTS, "exclusive");
    expect_refusal(kith_clone(world, bob), KITH_ERR_EXISTS, "exclusive");
    expect_error(kith_spawn_many(world, &to_eve, 1, 2, NULL), KITH_ERR_EXISTS, "only one");
    expect_error(kith_set_all(world, EVERYTHING(), to_eve.id, NULL), KITH_ERR_EXISTS, "only one");
    expect_eq(kith_world_hash(world), hash);
}

WorldTest(symmetric, a_wildcard_takes_the_mirrors_of_what_it_takes, EACH_STORAGE | EACH_TIMING) {
    set_up();
    relate(ann, Knows_id, bob);
    relate(ann, Knows_id, eve);
    relate(ann, Weds_id, bob);
    relate(bob, Knows_id, eve);
    relate(ann, Owned_id, bob);
    relate(bob, Owned_id, ann);
    watch(ANY_ID);
    apply(kith_remove(world, ann, KITH_PAIR(KITH_ANY_TYPE, bob)));
    expect_eq(skip_events(), 5);
    expect_targets(bob, KITH_ANY_TYPE, ann, eve);
    apply(kith_remove_all(world, EVERYTHING(), PAIR(Knows, KITH_ANY)));
    expect_event_set(WENT(ann, Knows, eve), WENT(eve, Knows, ann), WENT(bob, Knows, eve),
                     WENT(eve, Knows, bob));
}

WorldTest(symmetric, a_bulk_call_may_match_its_own_target, EACH_STORAGE | EACH_TIMING) {
    set_up();
    relate(ann, Knows_id, joe);
    apply(kith_add_all(world, EVERYTHING(), PAIR(Knows, ann), NULL));
    expect_targets(ann, Knows_id, ann, bob, eve, joe);
    expect_eq(number_of(ann, Health_id), 1);
}

WorldTest(symmetric, the_target_of_a_spawn_gains_each_newborn, EACH_STORAGE | EACH_TIMING) {
    set_up();
    relate(ann, Knows_id, ann); /* so that it leaves the table where they arrive */
    const kith_value values[] = {{.id = PAIR(Knows, ann)},
                                 {.id = Health_id, .data = kith_get(world, ann, Health_id)}};
    kith_entity born[2];
    watch(PAIR(Knows, KITH_ANY));
    apply(kith_spawn_many(world, values, 2, 2, born));
    expect_events(CAME(born[0], Knows, ann), CAME(born[1], Knows, ann), CAME(ann, Knows, born[0]),
                  CAME(ann, Knows, born[1]));
    expect_eq(number_of(born[1], Health_id), 1);
}

WorldTest(symmetric, a_clone_mirrors_the_pairs_that_leave_its_tree, EACH_STORAGE | EACH_TIMING) {
    set_up();
    expect_ok(kith_set_parent(world, bob, ann));
    relate(ann, Weds_id, bob);
    relate(ann, Knows_id, eve);
    relate(bob, Knows_id, eve);
    watch(PAIR(Knows, KITH_ANY));
    begin_changes();
    const kith_entity copy = clone_of(ann);
    expect_ok(end_changes());
    const kith_entity child = children_of(copy).entities[0];
    expect_targets(child, Weds_id, copy);
    expect_events(CAME(copy, Knows, eve), CAME(child, Knows, eve), CAME(eve, Knows, copy),
                  CAME(eve, Knows, child));
}

WorldTest(symmetric, a_death_takes_both_halves_and_may_take_both_ends, EACH_STORAGE | EACH_TIMING) {
    set_up();
    relate(ann, Twins_id, bob);
    relate(ann, Knows_id, eve);
    expect_error(APPLIED(kith_add(world, eve, PAIR(Twins, KITH_GLOBAL), NULL)), KITH_ERR_ARGUMENT,
                 "KITH_GLOBAL");
    watch(PAIR(Knows, KITH_ANY));
    apply(kith_destroy(world, bob));
    expect_dead(ann, bob);
    expect_event_set(WENT(ann, Knows, eve), WENT(eve, Knows, ann));
}

WorldTest(symmetric, a_queued_call_follows_one_at_the_other_end, EACH_STORAGE) {
    set_up();
    relate(ann, Knows_id, bob);
    relate(eve, Weds_id, joe);
    kith_defer_begin(world);
    expect_ok(kith_remove(world, bob, PAIR(Knows, ann)));
    expect_ok(kith_set(world, ann, PAIR(Knows, bob), NULL));
    expect_ok(kith_remove(world, joe, PAIR(Weds, eve)));
    kith_ensure(world, eve, PAIR(Weds, joe));
    expect_ok(kith_defer_end(world));
    expect_targets(bob, Knows_id, ann);
    expect_targets(joe, Weds_id, eve);
}

static void trace_health(kith_entity entity) {
    trace((char)('0' + number_of(entity, Health_id)));
}

WorldTest(symmetric, the_observer_of_a_mirror_does_not_see_a_later_set, EACH_STORAGE) {
    set_up();
    react(KITH_ON_ADD, PAIR(Knows, KITH_ANY), trace_health);
    kith_defer_begin(world);
    relate(ann, Knows_id, bob);
    expect_ok(kith_set(world, bob, Health_id, NUMBER(9)));
    expect_ok(kith_defer_end(world));
    expect_trace("12");
    expect_eq(number_of(bob, Health_id), 9);
}

WorldTest(symmetric, frames_that_swap_partners_allocate_nothing, EACH_STORAGE) {
    set_up();
    size_t requests = 0;
    for (int frame = 0; frame < 400; frame++) {
        if (frame == 100) requests = heap.requests;
        expect_ok(kith_set(world, ann, PAIR(Weds, frame % 2 ? bob : eve), NULL));
        expect_ok(kith_set(world, joe, PAIR(Weds, frame % 2 ? eve : bob), NULL));
        expect_ok(kith_step(world, 1.0F / 60));
    }
    expect_eq(heap.requests, requests);
}

enum { CROWD = 40, STEPS = 6 };

static kith_status take_step(int step, kith_query *everything) {
    const kith_value values[] = {{.id = PAIR(Knows, ann)}, {.id = PAIR(Knows, bob)}};
    switch (step) {
    case 0: return kith_set(world, ann, PAIR(Weds, joe), NULL);
    case 1: return kith_spawn_many(world, values, 2, CROWD, NULL);
    case 2: return kith_add_all(world, everything, PAIR(Knows, eve), NULL);
    case 3: return failure_if(!kith_clone(world, bob));
    case 4: return kith_remove(world, ann, ANY_ID);
    default: return kith_remove_all(world, everything, PAIR(Knows, KITH_ANY));
    }
}

static bool attempt_steps(size_t grants, Outage outage) {
    set_up();
    relate(ann, Weds_id, bob);
    relate(eve, Weds_id, joe);
    kith_query *everything = EVERYTHING();
    heap_fail_after(grants, outage);
    for (int step = 0; step < STEPS; step++) {
        const Heap armed = heap;
        heap_recover();
        const uint64_t hash = kith_world_hash(world);
        heap.grants_left = armed.grants_left;
        heap.refusals_left = armed.refusals_left;
        const kith_status status = take_step(step, everything);
        if (status == KITH_OK) continue;
        expect(heap_recover());
        expect_error(status, KITH_ERR_MEMORY, "kith_");
        expect_eq(kith_world_hash(world), hash);
        return true;
    }
    return heap_recover();
}

WorldTest(symmetric, a_call_that_runs_out_of_memory_changes_neither_half, EACH_STORAGE) {
    fail_each_allocation(attempt_steps);
}
