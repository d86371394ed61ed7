/* Events that a program emits. */
#include "support/support.h"

#include <setjmp.h>

static void listen_to(kith_id id) {
    OBSERVER(.id = id, .events = KITH_ON_EMIT, .fn = log_event);
}

RelationTest(emit, observers_get_the_value_and_nothing_changes, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Health_id);
    const uint64_t hash = kith_world_hash(world);
    watch(ANY_ID);
    listen_to(ANY_ID);
    const kith_id ids[] = {Health_id, Owned_id, Wide_id, Mesh_id, PAIR(Owes, entity)};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        apply(kith_emit(world, entity, ids[i], NUMBER(7)));
        expect_events(EMITTED(entity, ids[i], 7));
        expect_eq(ledger.live, 0);
    }
    apply(kith_emit(world, KITH_GLOBAL, Frozen_id, NULL));
    apply(kith_emit(world, entity, Wide_id, NULL));
    expect_events(EMITTED(KITH_GLOBAL, Frozen_id, 0), EMITTED(entity, Wide_id, INITIAL_NUMBER));
    expect_eq(kith_world_hash(world), hash);
    expect(kith_event_value(world) == NULL);
}

WorldTest(emit, a_value_that_cannot_be_copied_is_moved, EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Health_id);
    listen_to(Unique_id);
    expect_error(kith_emit(world, entity, Unique_id, NUMBER(2)), KITH_ERR_TYPE, "kith_emit_move");
    Owned value;
    owned_make(&value, 3);
    apply(kith_emit_move(world, entity, Unique_id, &value));
    expect_events(EMITTED(entity, Unique_id, 3));
    expect_eq(ledger.live, 0);
}

RelationTest(emit, an_object_can_only_be_the_target_of_a_shared_type, EACH_TIMING) {
    const kith_entity mesh = object_of(Mesh_id, 1);
    listen_to(PAIR(Mesh, KITH_ANY_OBJECT));
    expect_error(APPLIED(kith_emit(world, mesh, Frozen_id, NULL)), KITH_ERR_TYPE, "is an object");
    expect_error(APPLIED(kith_emit(world, KITH_GLOBAL, PAIR(Likes, mesh), NULL)), KITH_ERR_TYPE,
                 "is an object");
    expect_error(APPLIED(kith_emit(world, KITH_GLOBAL, PAIR(Mesh, KITH_GLOBAL), NULL)),
                 KITH_ERR_TYPE, "not an object");
    apply(kith_emit(world, KITH_GLOBAL, PAIR(Mesh, mesh), NUMBER(2)));
    expect_events(EMITTED(KITH_GLOBAL, PAIR(Mesh, mesh), 2));
}

static void set_owned(kith_entity entity) {
    expect_ok(kith_set(world, entity, Owned_id, NUMBER(9)));
}

WorldTest(emit, the_value_outlasts_a_change_to_its_source, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = SPAWN(1, Owned_id);
    react(KITH_ON_EMIT, Owned_id, set_owned);
    listen_to(Owned_id);
    apply(kith_emit(world, entity, Owned_id, kith_get(world, entity, Owned_id)));
    expect_events(EMITTED(entity, Owned_id, 1));
}

RelationTest(emit, one_whose_entity_or_target_has_died_is_dropped, ONCE) {
    const kith_entity *crowd = SPAWN_CROWD(2, Health_id);
    listen_to(ANY_ID);
    kith_defer_begin(world);
    expect_ok(kith_emit(world, crowd[0], Owned_id, NUMBER(1)));
    expect_ok(kith_destroy(world, crowd[0]));
    expect_ok(kith_emit(world, crowd[0], Owned_id, NUMBER(2)));
    expect_ok(kith_emit(world, crowd[1], PAIR(Owes, crowd[0]), NUMBER(3)));
    expect_no_events();
    expect_ok(kith_defer_end(world));
    expect_events(EMITTED(crowd[0], Owned_id, 1));
    expect_eq(ledger.live, 0);
}

static kith_entity awaited;

static void emit_to_both(kith_entity entity) {
    expect_ok(kith_emit(world, awaited, Health_id, NUMBER(1)));
    expect_ok(kith_emit(world, entity, Health_id, NUMBER(2)));
}

WorldTest(emit, events_keep_their_order_behind_one_that_waits_for_a_spawn, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    react(KITH_ON_EMIT, Frozen_id, emit_to_both);
    listen_to(Health_id);
    kith_defer_begin(world);
    expect_ok(kith_emit(world, entity, Frozen_id, NULL));
    awaited = kith_create(world);
    expect_ok(kith_defer_end(world));
    expect_events(EMITTED(awaited, Health_id, 1), EMITTED(entity, Health_id, 2));
}

static void emit_again(kith_entity entity) {
    (void)kith_emit(world, entity, Owned_id, NUMBER(1));
}

WorldTest(emit, an_echo_ends_at_the_limit_and_loses_no_value, ONCE) {
    react(KITH_ON_EMIT, Owned_id, emit_again);
    emit_again(KITH_GLOBAL);
    expect_report(KITH_ERR_LIMIT, "kith_emit");
    expect_eq(ledger.live, 0);
}

static jmp_buf landing;

static void jump(kith_entity entity) {
    (void)entity;
    longjmp(landing, 1);
}

WorldTest(emit, a_jump_out_of_the_observer_loses_no_value, EACH_TIMING) {
    react(KITH_ON_EMIT, Wide_id, jump);
    if (!setjmp(landing)) apply(kith_emit(world, KITH_GLOBAL, Wide_id, NUMBER(1)));
    expect_eq(ledger.live, 1);
    expect_ok(kith_unwind(world));
    expect(ledger.live == 0 && kith_event_value(world) == NULL);
}

WorldTest(emit, a_world_that_is_freed_drops_the_events_in_its_queue, ONCE) {
    kith_world *other = kith_world_new(NULL);
    const kith_id type = kith_register(other, kith_type_info(world, Wide_id));
    kith_defer_begin(other);
    expect_ok(kith_emit(other, KITH_GLOBAL, type, NUMBER(1)));
    expect_eq(ledger.live, 1);
    kith_world_free(other);
    expect_eq(ledger.live, 0);
}
