/* Observers with terms. The reference model has the random cases. */
#include "support/support.h"

#define TERM(...) \
    { .id = __VA_ARGS__ }

WorldTest(transition, an_entity_enters_and_exits_once_for_each_match, EACH_STORAGE | EACH_TIMING) {
    const kith_entity early = SPAWN(1, Position_id, Health_id);
    WATCH_MATCHES(KITH_HAS(Position), KITH_IN(Health), KITH_NOT(Frozen));
    const kith_entity entity = SPAWN(2, Position_id, Health_id);
    SPAWN(3, Position_id, Health_id, Frozen_id);
    apply(kith_set(world, entity, Health_id, NUMBER(4)));
    expect_events(ENTERED(entity));
    apply(kith_add(world, entity, Frozen_id, NULL));
    apply(kith_remove(world, entity, Health_id));
    apply(kith_remove(world, entity, Frozen_id));
    expect_events(EXITED(entity));
    apply(kith_add(world, entity, Health_id, NULL));
    apply(kith_remove(world, entity, ANY_ID));
    apply(kith_destroy(world, early));
    expect_events(ENTERED(entity), EXITED(entity), EXITED(early));
}

WorldTest(transition, it_lies_outside_the_other_events_which_the_terms_filter, EACH_STORAGE) {
    OBSERVER(.id = Health_id, ALL_EVENTS | KITH_ON_EMIT | KITH_ON_ENTER | KITH_ON_EXIT, log_event,
             OBSERVER_TERMS(KITH_HAS(Position)));
    const kith_entity entities[] = {SPAWN(1, Health_id), SPAWN(2, Health_id, Position_id)};
    for (size_t i = 0; i < 2; i++) {
        expect_ok(kith_set(world, entities[i], Health_id, NUMBER(3)));
        expect_ok(kith_emit(world, entities[i], Health_id, NUMBER(4)));
        expect_ok(kith_destroy(world, entities[i]));
    }
    const kith_entity heard = entities[1];
    expect_events(ADDED(heard, Health_id, 2), ENTERED(heard), OVERWRITTEN(heard, Health_id, 3),
                  EMITTED(heard, Health_id, 4), EXITED(heard), REMOVED(heard, Health_id, 3));
}

RelationTest(transition, replacing_a_target_keeps_a_wildcard_matched, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *leaders = create_crowd(2);
    const kith_entity entity = SPAWN(1, PAIR(Follows, leaders[0]));
    WATCH_MATCHES(TERM(PAIR(Follows, KITH_ANY_TARGET)));
    apply(kith_set(world, entity, PAIR(Follows, leaders[1]), NULL));
    expect_no_events();
    WATCH_MATCHES(TERM(PAIR(Follows, leaders[1])));
    apply(kith_set(world, entity, PAIR(Follows, leaders[0]), NULL));
    expect_events(EXITED(entity));
}

static kith_entity fan_of_a_family(kith_entity *parent) {
    *parent = node(KITH_NULL, NULL);
    const kith_entity fan =
        SPAWN(1, Health_id, PAIR(Likes, *parent), PAIR(Likes, node(*parent, NULL)));
    WATCH_MATCHES(TERM(PAIR(Likes, KITH_ANY_TARGET)));
    WATCH_MATCHES(KITH_HAS(Health), TERM(PAIR(Likes, KITH_ANY_TARGET), KITH_WITHOUT));
    return fan;
}

static bool attempt_death(size_t grants, Outage outage) {
    register_relations();
    kith_entity parent = KITH_NULL;
    const kith_entity fan = fan_of_a_family(&parent);
    expect_ok(kith_gc(world));
    heap_fail_after(grants, outage);
    const kith_status status = kith_destroy(world, parent);
    const bool met_outage = heap_recover();
    if (status != KITH_OK) {
        expect_error(status, KITH_ERR_MEMORY, "kith_destroy");
        expect_no_events();
        expect_ok(kith_destroy(world, parent));
    }
    expect_events(EXITED(fan), ENTERED(fan));
    return met_outage;
}

WorldTest(transition, losing_several_targets_is_one_or_without_memory_none, EACH_STORAGE) {
    fail_each_allocation(attempt_death);
}

RelationTest(transition, both_ends_of_a_symmetric_pair_have_theirs, EACH_STORAGE | EACH_TIMING) {
    register_symmetric_relations();
    const kith_entity *crowd = SPAWN_CROWD(3, Health_id);
    WATCH_MATCHES(KITH_HAS(Health), TERM(PAIR(Weds, KITH_ANY_TARGET), KITH_WITHOUT));
    apply(kith_add(world, crowd[0], PAIR(Weds, crowd[1]), NULL));
    expect_event_set(EXITED(crowd[0]), EXITED(crowd[1]));
    apply(kith_set(world, crowd[0], PAIR(Weds, crowd[2]), NULL));
    expect_events(EXITED(crowd[2]), ENTERED(crowd[1]));
    SPAWN(1, Health_id, PAIR(Weds, crowd[1]));
    expect_events(EXITED(crowd[1]));
}

RelationTest(transition, the_disabled_and_prefabs_match_only_if_named, EACH_STORAGE | EACH_TIMING) {
    const kith_entity root = SPAWN(1, Health_id);
    kith_observer *observer = WATCH_MATCHES(KITH_HAS(Health));
    expect_ok(kith_add(world, KITH_GLOBAL, Health_id, NULL));
    apply(kith_enable(world, root, false));
    apply(kith_enable(world, root, true));
    apply(kith_make_prefab(world, root));
    const kith_entity copy = clone_of(root);
    expect_events(EXITED(root), ENTERED(root), EXITED(root), ENTERED(copy));
    kith_observer_free(observer);
    WATCH_MATCHES(KITH_HAS(Health), TERM(KITH_DISABLED, KITH_OPTIONAL));
    apply(kith_enable(world, copy, false));
    expect_no_events();
    apply(kith_destroy(world, copy));
    expect_events(EXITED(copy));
}

WorldTest(transition, an_inherited_value_does_not_count, ONCE) {
    const kith_id armour = TYPE(.name = "Armour", .size = sizeof(Health), .inheritable = true);
    const kith_entity base = SPAWN(1, armour);
    WATCH_MATCHES(TERM(armour));
    const kith_entity instance = kith_instantiate(world, base, KITH_NULL);
    expect_no_events();
    expect_ok(kith_set(world, instance, armour, NULL));
    expect_events(ENTERED(instance));
}

static bool attempt_announcement(size_t grants, Outage outage) {
    const kith_entity *old = SPAWN_CROWD(2, Position_id, Health_id);
    WATCH_MATCHES(KITH_HAS(Position), TERM(Health_id, KITH_ANY_OF), TERM(Owned_id, KITH_ANY_OF),
                  KITH_NOT(Frozen));
    expect_ok(kith_mute_begin(world));
    const kith_entity first = SPAWN(1, Position_id, Health_id);
    const kith_entity second = SPAWN(1, Position_id, Health_id, Frozen_id);
    expect_ok(kith_add(world, old[0], Owned_id, NULL));
    expect_ok(kith_add(world, old[1], Frozen_id, NULL));
    const kith_addition additions[] = {
        {first, Position_id}, {second, Position_id}, {old[0], Owned_id}, {second, Health_id},
        {old[1], Frozen_id},  {first, Health_id},    {second, Frozen_id}};
    expect_ok(kith_gc(world));
    heap_fail_after(grants, outage);
    expect_ok(kith_mute_end(world, additions, COUNT_OF(additions)));
    expect_events(ENTERED(first), EXITED(old[1]));
    return heap_recover();
}

WorldTest(transition, muted_additions_count_as_one_call_even_without_memory, EACH_STORAGE) {
    fail_each_allocation(attempt_announcement);
}

static kith_observer *doomed[2];

static void free_the_doomed(kith_world *from, kith_event kind, kith_entity entity, kith_id id,
                            void *ctx) {
    log_event(from, kind, entity, id, ctx);
    for (size_t i = 0; i < COUNT_OF(doomed); i++) kith_observer_free(doomed[i]);
}

WorldTest(transition, an_observer_may_free_itself_and_the_next, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    for (int round = 0; round < 2; round++) {
        doomed[0] =
            OBSERVER(.events = KITH_ON_ENTER, free_the_doomed, OBSERVER_TERMS(KITH_HAS(Health)));
        doomed[1] = WATCH_MATCHES(KITH_HAS(Health));
        kith_observer *last = WATCH_MATCHES(KITH_HAS(Health));
        if (round == 0) expect_ok(kith_add(world, entity, Health_id, NULL));
        const kith_entity heard = round == 0 ? entity : SPAWN(1, Health_id);
        expect_events(ENTERED(heard), ENTERED(heard));
        kith_observer_free(last);
    }
}

static void unwind(kith_world *from, kith_event kind, kith_entity entity, kith_id id, void *ctx) {
    (void)kind, (void)entity, (void)id, (void)ctx;
    expect_ok(kith_unwind(from));
}

WorldTest(transition, unwinding_at_an_exit_fails_the_call, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Health_id);
    OBSERVER(.events = KITH_ON_EXIT, unwind, OBSERVER_TERMS(KITH_HAS(Health), KITH_NOT(Owned)));
    expect_error(kith_add(world, entity, Owned_id, NUMBER(1)), KITH_ERR_BUSY, "kith_unwind");
    expect_error(kith_destroy(world, entity), KITH_ERR_BUSY, "kith_unwind");
    expect(kith_alive(world, entity) && ledger.live == 0);
}

RelationTest(transition, terms_that_look_beyond_the_entity_are_refused, ONCE) {
    const struct {
        kith_term term;
        const char *words;
    } cases[] = {
        {{Health_id, .via = KITH_CHILD_OF},
         "term 0: an observer's term is about the entity itself"},
        {{Health_id, .from = KITH_GLOBAL}, "`from`"},
        {TERM(PAIR(Likes, KITH_VAR(0))), "variable"},
        {TERM(KITH_PAIR(KITH_EQUALS, KITH_GLOBAL)), "KITH_EQUALS"},
        {{Health_id, .changed = true}, "`changed`"},
        {{Health_id, .match = KITH_MATCH_MAX_ENUM}, "kith_match"},
        {{Health_id, .access = KITH_ACCESS_MAX_ENUM}, "kith_access"},
        {TERM(Health_id, KITH_WITHOUT), "at least one"},
    };
    kith_observer_desc desc = {.events = KITH_ON_ENTER, log_event};
    expect_refusal(kith_observer_new(world, &desc), KITH_ERR_ARGUMENT, "need `terms`");
    desc.term_count = 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        desc.terms = &cases[i].term;
        expect_refusal(kith_observer_new(world, &desc), KITH_ERR_ARGUMENT, cases[i].words);
    }
    desc.terms = scratch(KITH_MAX_TERMS + 1, sizeof *desc.terms);
    desc.term_count = KITH_MAX_TERMS + 1;
    expect_refusal(kith_observer_new(world, &desc), KITH_ERR_LIMIT, "terms is 16");
}
