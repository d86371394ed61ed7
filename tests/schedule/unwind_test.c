/* A world goes on after a longjmp out of a callback, as a script's error makes, and after a
 * kith_unwind() that no jump came before. */
#include "support/support.h"

#include <setjmp.h>

static jmp_buf escape;
static bool is_armed;

/* Makes a call that a callback must jump out of, and unwinds. */
#define expect_escape(call) \
    do { \
        is_armed = true; \
        if (setjmp(escape) == 0) { \
            (void)(call); \
            fail_at(HERE, "%s returned", #call); \
        } \
        expect_ok(kith_unwind(world)); \
    } while (0)

static void spawn_and_throw_once(kith_entity entity) {
    (void)entity;
    if (!is_armed) return;
    is_armed = false;
    SPAWN(7, Wide_id);
    longjmp(escape, 1);
}

static void throwing_system(kith_iter *it) {
    trace_system(it);
    spawn_and_throw_once(KITH_NULL);
}

/* What the callback queued has arrived, and nothing is queued any more. */
static void expect_recovery(void) {
    expect_eq(kith_query_count(world, QUERY(KITH_HAS(Wide))), 1);
    expect_ok(kith_world_validate(world));
    expect_ok(kith_gc(world));
}

WorldTest(unwind, a_step_that_was_left_ends_and_the_next_is_whole, EACH_STORAGE) {
    SPAWN(1, Position_id);
    TRACER('a', .phase = KITH_PHASE_INPUT);
    SYSTEM(.fn = throwing_system, .ctx = letter('x'), .query.terms = {KITH_IN(Position)});
    TRACER('b', .phase = KITH_PHASE_LATE);
    expect_escape(kith_step(world, 0));
    expect_trace("ax");
    expect_recovery();
    expect_step("axb");
}

WorldTest(unwind, a_start_system_that_was_left_does_not_run_again, ONCE) {
    SYSTEM(.fn = throwing_system, .ctx = letter('x'), .phase = KITH_PHASE_START, .immediate = true);
    TRACER('s', .phase = KITH_PHASE_START);
    expect_escape(kith_play(world, 0));
    expect_trace("x");
    expect_recovery();
    expect_step("s");
}

WorldTest(unwind, an_addition_whose_observer_was_left_has_happened, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    react(KITH_ON_ADD, Owned_id, spawn_and_throw_once);
    expect_escape(APPLIED(kith_add(world, entity, Owned_id, NUMBER(1))));
    expect_recovery();
    expect_eq(number_of(entity, Owned_id), 1);
    expect_eq(ledger.live, 2);
}

WorldTest(unwind, a_destruction_whose_observer_was_left_can_be_made_again,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity root = SPAWN(1, Owned_id);
    const kith_entity child = SPAWN(2, Owned_id, PAIR(ChildOf, root));
    react(KITH_ON_REMOVE, Owned_id, spawn_and_throw_once);
    expect_escape(APPLIED(kith_destroy(world, root)));
    expect_recovery();
    expect_children(root, child);
    expect_ok(kith_destroy(world, root));
    expect_dead(root, child);
}

RelationTest(unwind, a_replacement_whose_observer_was_left_leaks_no_value,
             EACH_STORAGE | EACH_TIMING) {
    const kith_entity *rooms = create_crowd(2);
    const kith_entity bob = SPAWN(1, PAIR(Inside, rooms[0]));
    react(KITH_ON_REMOVE, PAIR(Inside, KITH_ANY), spawn_and_throw_once);
    expect_escape(APPLIED(kith_set(world, bob, PAIR(Inside, rooms[1]), NUMBER(2))));
    expect_recovery();
    expect_targets(bob, Inside_id, rooms[0]);
    expect_eq(ledger.live, 2);
}

WorldTest(unwind, a_bulk_call_whose_observer_was_left_leaks_nothing, EACH_STORAGE | EACH_TIMING) {
    SPAWN_CROWD(3, Position_id);
    kith_query *query = QUERY(KITH_HAS(Position));
    react(KITH_ON_ADD, Owned_id, spawn_and_throw_once);
    expect_escape(APPLIED(kith_add_all(world, query, Owned_id, NUMBER(1))));
    expect_recovery();
    expect_eq(ledger.live, 4);
}

WorldTest(unwind, the_rest_of_a_queue_that_was_left_is_applied_once, EACH_STORAGE) {
    react(KITH_ON_ADD, Health_id, spawn_and_throw_once);
    kith_defer_begin(world);
    const kith_entity before = SPAWN(1, Owned_id);
    const kith_entity thrower = SPAWN(2, Owned_id, Health_id);
    const kith_entity after = SPAWN(3, Owned_id);
    expect_escape(kith_defer_end(world));
    expect_recovery();
    expect_matches(QUERY(KITH_IN(Owned)), before, thrower, after);
}

static int throwing_compare(const void *a, const void *b, void *ctx) {
    (void)ctx;
    if (!is_armed) return number_in(b, Health_id) - number_in(a, Health_id);
    is_armed = false;
    longjmp(escape, 1);
}

WorldTest(unwind, a_sort_that_was_left_is_done_again, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(3, Health_id);
    kith_query *query =
        query_from(&(kith_query_desc){{KITH_IN(Health)}, .sort.compare = throwing_compare});
    expect_escape(changes_of(query));
    expect_ok(kith_destroy(world, crowd[1]));
    expect_sequence(changes_of(query), crowd[2], crowd[0]);

    const kith_entity greatest = SPAWN(9, Health_id);
    expect_escape(changes_of(query));
    expect_ok(kith_world_validate(world));
    expect_sequence(changes_of(query), greatest, crowd[2], crowd[0]);
}

/* ---- Unwinding with no jump ---- */

/* Frees all the memory that the call under way might still have been using. */
static void unwind_once(kith_entity entity) {
    (void)entity;
    if (!is_armed) return;
    is_armed = false;
    SPAWN(7, Wide_id);
    expect_ok(kith_unwind(world));
    expect_ok(kith_destroy_all(world, QUERY(KITH_HAS(Position))));
    expect_ok(kith_gc(world));
}

static void expect_cut_short(const char *call) {
    expect_report(KITH_ERR_BUSY, call, "an observer has called kith_unwind");
    expect(!is_armed && !kith_is_queueing(world));
    expect_recovery();
}

static kith_status add_by(size_t way, kith_entity original) {
    kith_entity crowd[300];
    switch (way) {
    case 0: return kith_add(world, SPAWN(1, Position_id), Owned_id, NUMBER(1));
    case 1: return kith_add_all(world, QUERY(KITH_HAS(Position)), Owned_id, NUMBER(1));
    case 2:
        return kith_spawn_many(world, (kith_value[]){{.id = Position_id}, {.id = Owned_id}}, 2,
                               COUNT_OF(crowd), crowd);
    case 3: return failure_if(!kith_clone(world, original));
    case 4: return kith_set(world, original, Owned_id, NUMBER(2));
    default:
        expect_ok(kith_mute_begin(world));
        return kith_mute_end(world,
                             (kith_addition[]){{original, Owned_id}, {KITH_GLOBAL, Owned_id}}, 2);
    }
}

WorldTest(unwind, inside_an_observer_of_a_change_that_is_made_it_ends_the_events,
          EACH_STORAGE | EACH_TIMING) {
    for (size_t way = 0; way < 6U - timing_is_queued(); way++) {
        note("way %zu", way);
        restart_world();
        SPAWN_CROWD(1000, Position_id);
        const kith_entity original = SPAWN(1, Position_id, Owned_id);
        SPAWN_CROWD(100, Owned_id, PAIR(ChildOf, original));
        react((kith_event)(KITH_ON_ADD | KITH_ON_SET), Owned_id, unwind_once);
        is_armed = true;
        expect_eq(APPLIED(add_by(way, original)), KITH_OK);
        expect_cut_short("kith_unwind");
        expect_eq(ledger.live, 1);
    }
}

static kith_status remove_by(size_t way, kith_entity root, kith_entity coin) {
    switch (way) {
    case 0: return kith_destroy(world, root);
    case 1: return kith_destroy_many(world, (kith_entity[]){coin, root}, 2);
    case 2: return kith_remove_all(world, EVERYTHING(), PAIR(Inside, KITH_ANY));
    case 3: return kith_remove(world, coin, ANY_ID);
    case 4: return kith_set(world, coin, PAIR(Inside, KITH_GLOBAL), NUMBER(2));
    default: return kith_world_clear(world);
    }
}

RelationTest(unwind, inside_an_observer_of_a_removal_it_makes_the_call_fail,
             EACH_STORAGE | EACH_TIMING) {
    for (size_t way = 0; way < 6U - timing_is_queued(); way++) {
        note("way %zu", way);
        restart_world();
        register_relations();
        const kith_entity root = kith_create(world);
        const kith_entity coin = SPAWN(1, PAIR(Inside, root));
        SPAWN_CROWD(1000, Position_id, PAIR(Inside, root));
        react(KITH_ON_REMOVE, PAIR(Inside, KITH_ANY), unwind_once);
        is_armed = true;
        expect_eq(APPLIED(remove_by(way, root, coin)), KITH_ERR_BUSY);
        expect_cut_short("kith_");
        expect_sources(root, Inside_id, coin);
        expect_eq(ledger.live, 2);
    }
}

static void unwind_and_go(kith_iter *it) {
    trace_system(it);
    expect_ok(kith_unwind(world));
    kith_system_free(kith_find_system(world, "leaver"));
    kith_system_free(kith_find_system(world, "next"));
    TRACER('n', .phase = KITH_PHASE_UPDATE);
}

WorldTest(unwind, inside_a_system_it_lets_the_step_go_on, ONCE) {
    TRACER('a', .phase = KITH_PHASE_INPUT);
    SYSTEM(.name = "leaver", .fn = unwind_and_go, .ctx = letter('x'));
    TRACER('y', .name = "next");
    TRACER('b', .phase = KITH_PHASE_LATE);
    expect_step("axb");
    expect_step("anb");
}

static void fail_in_each_batch(kith_iter *it) {
    kith_destroy(it->world, KITH_NULL);
}

typedef struct unwinder {
    kith_world *world;
    size_t reports;
} unwinder;

static void unwind_on_error(kith_status status, const char *message, void *ctx) {
    unwinder *host = ctx;
    host->reports++;
    expect_ok(kith_unwind(host->world));
    expect_ok(kith_gc(host->world));
    expect_eq(status, KITH_ERR_DEAD);
    expect(strstr(message, "kith_destroy") != NULL);
}

WorldTest(unwind, inside_the_report_of_a_work_items_error_it_ends_the_reports, ONCE) {
    unwinder host = {0};
    host.world =
        kith_world_new(&(kith_world_desc){.on_error = unwind_on_error, .error_ctx = &host});
    const kith_id tag = KITH_TAG(host.world, Marked);
    expect_ok(kith_spawn_many(host.world, &(kith_value){.id = tag}, 1, 3000, NULL));
    kith_query *query = KITH_QUERY(host.world, KITH_TERM(tag, KITH_WITH, KITH_FILTER));
    expect_ok(kith_query_run_parallel(host.world, query, fail_in_each_batch, NULL));
    expect_eq(host.reports, 1);
    expect_ok(kith_world_validate(host.world));
    kith_world_free(host.world);
}
