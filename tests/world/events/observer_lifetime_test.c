/* Making, replacing and freeing observers, and what they may not do. */
#include "support/support.h"

static kith_observer *tracer(const char *name, kith_id id, char mark) {
    return OBSERVER(.name = name, .id = id, .events = KITH_ON_ADD, .fn = trace_observer,
                    .ctx = letter(mark));
}

#define expect_addition(id, expected) (SPAWN(0, id), expect_trace(expected))

WorldTest(observer_lifetime, they_run_in_the_order_of_their_making, EACH_STORAGE) {
    tracer(NULL, ANY_ID, 'a');
    kith_observer *second = tracer(NULL, Health_id, 'b');
    tracer(NULL, PAIR(Health, KITH_ANY), 'c');
    tracer(NULL, ANY_ID, 'd');
    tracer(NULL, Health_id, 'e');
    expect_addition(Health_id, "abcde");
    kith_observer_free(second);
    tracer(NULL, Health_id, 'f');
    expect_addition(Health_id, "acdef");
}

WorldTest(observer_lifetime, a_name_made_again_replaces_it_in_its_place, EACH_STORAGE) {
    char name[] = "first";
    const kith_observer *first = tracer(name, Position_id, 'a');
    name[0] = 'w';
    tracer(name, Health_id, 'b');
    expect(tracer("first", Health_id, 'A') == first);
    expect_addition(Health_id, "Ab");
    expect_addition(Position_id, "");
}

WorldTest(observer_lifetime, a_freed_name_is_a_new_observer, ONCE) {
    kith_observer *first = tracer("first", Health_id, 'a');
    tracer("second", Health_id, 'b');
    kith_observer_free(first);
    kith_observer_free(NULL);
    tracer("first", Health_id, 'A');
    expect_addition(Health_id, "bA");
}

static kith_observer *doomed[3];

static void free_the_doomed(kith_entity entity) {
    (void)entity;
    trace('x');
    for (size_t i = 0; i < COUNT_OF(doomed); i++) kith_observer_free(doomed[i]);
}

WorldTest(observer_lifetime, one_that_is_freed_in_a_callback_is_not_called_again,
          EACH_STORAGE | EACH_TIMING) {
    doomed[0] = tracer(NULL, Health_id, 'a');
    doomed[1] = react(KITH_ON_ADD, Health_id, free_the_doomed);
    doomed[2] = tracer(NULL, Health_id, 'b');
    tracer(NULL, Health_id, 'c');
    apply(kith_spawn_many(world, &(kith_value){.id = Health_id}, 1, 2, NULL));
    expect_trace("axcc");
    expect_addition(Health_id, "c");
}

WorldTest(observer_lifetime, one_that_is_freed_hears_nothing_of_the_queue, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Health_id);
    kith_observer *observer = watch(Health_id);
    kith_defer_begin(world);
    expect_ok(kith_set(world, entity, Health_id, NUMBER(2)));
    expect_ok(kith_destroy(world, entity));
    kith_observer_free(observer);
    expect_ok(kith_defer_end(world));
    expect_no_events();
}

static void replace_self(kith_world *from, kith_event kind, kith_entity entity, kith_id id,
                         void *ctx) {
    trace_observer(from, kind, entity, id, ctx);
    tracer("self", id, 'A');
    for (int i = 0; i < 40; i++) watch(Velocity_id);
}

WorldTest(observer_lifetime, a_callback_may_replace_itself_and_make_more, EACH_STORAGE) {
    OBSERVER(.name = "self", .id = Health_id, .events = KITH_ON_ADD, .fn = replace_self,
             .ctx = letter('a'));
    tracer(NULL, Health_id, 'b');
    expect_addition(Health_id, "ab");
    expect_addition(Health_id, "Ab");
    SPAWN(0, Velocity_id);
    expect_eq(skip_events(), 40);
}

RelationTest(observer_lifetime, it_outlives_its_target_and_ignores_the_next_in_that_slot,
             EACH_STORAGE) {
    const kith_entity target = kith_create(world);
    tracer(NULL, PAIR(Likes, target), 'a');
    expect_addition(PAIR(Likes, target), "a");
    expect_ok(kith_destroy(world, target));
    const kith_entity heir = kith_create(world);
    expect_eq(kith_entity_slot(heir), kith_entity_slot(target));
    expect_addition(PAIR(Likes, heir), "");
}

WorldTest(observer_lifetime, a_bad_descriptor_is_refused_and_replaces_nothing, ONCE) {
    const struct {
        kith_observer_desc desc;
        kith_status status;
    } cases[] = {
        {{"kept", Health_id, KITH_ON_ADD, .fn = NULL}, KITH_ERR_ARGUMENT},
        {{"kept", Health_id, 0, .fn = log_event}, KITH_ERR_ARGUMENT},
        {{"kept", Health_id, KITH_ON_EXIT << 1, .fn = log_event}, KITH_ERR_ARGUMENT},
        {{"kept", KITH_NULL, KITH_ON_ADD, .fn = log_event}, KITH_ERR_ARGUMENT},
        {{"kept", KITH_BAD_PAIR, KITH_ON_ADD, .fn = log_event}, KITH_ERR_ARGUMENT},
        {{"kept", kith_create(world), KITH_ON_ADD, .fn = log_event}, KITH_ERR_ARGUMENT},
        {{"kept", UNREGISTERED, KITH_ON_ADD, .fn = log_event}, KITH_ERR_TYPE},
    };
    tracer("kept", Health_id, 'a');
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        note("case %zu", i);
        expect_refusal(kith_observer_new(world, &cases[i].desc), cases[i].status,
                       "kith_observer_new");
    }
    expect_refusal(kith_observer_new(world, NULL), KITH_ERR_ARGUMENT, "kith_observer_new");
    expect(kith_observer_new(NULL, &cases[0].desc) == NULL);
    expect_addition(Health_id, "a");
}

static void overreach(kith_entity entity) {
    (void)entity;
    expect_error(kith_world_clear(world), KITH_ERR_BUSY, "kith_world_clear");
    expect_error(kith_gc(world), KITH_ERR_BUSY, "kith_gc");
    expect_error(kith_step(world, 0), KITH_ERR_BUSY, "kith_step");
    expect_error(kith_defer_end(world), KITH_ERR_ARGUMENT, "kith_defer_end");
    expect(!kith_gc_step(world, 0));
    trace('o');
}

WorldTest(observer_lifetime, a_callback_cannot_clear_collect_step_or_apply_the_queue, EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    react(KITH_ON_ADD, Health_id, overreach);
    react(KITH_ON_REMOVE, Health_id, overreach);
    apply(kith_add(world, entity, Health_id, NULL));
    apply(kith_destroy(world, entity));
    expect_trace("oo");
}

/* The fixture does the freeing, and checks that no event is left unclaimed. */
WorldTest(observer_lifetime, freeing_the_world_raises_nothing_and_takes_all_with_it, EACH_STORAGE) {
    const kith_entity root = SPAWN(1, Owned_id);
    const kith_entity child = SPAWN(2, Owned_id, PAIR(ChildOf, root));
    const kith_query_desc by_depth = {{KITH_IN(Owned)}, .order_by_depth = ChildOf_id};
    expect_matches(query_from(&by_depth), root, child);
    OBSERVER(.name = "mourner", .id = ANY_ID, .events = ALL_EVENTS, .fn = log_event);
    TRACER('a', .name = "once");
    SYSTEM(.name = "by depth", .query = by_depth, .fn = trace_system, .phase = KITH_PHASE_FIXED);
    expect_step("a");

    kith_defer_begin(world);
    kith_observer_free(watch(Owned_id));
    kith_system_free(TRACER('b', .query = by_depth));
    expect_ok(kith_set(world, root, Owned_id, NUMBER(3)));
}
