/* Every allocation of every call fails in turn, once and from then on. */
#include "base/arena.h"
#include "robust/rig/calls.h"
#include "robust/rig/cast.h"

enum { MOST_CALLS = 200 };

/* What a call that fails must leave as it was. */
typedef struct State {
    uint64_t hash;
    size_t entities, types, queries, systems, values, events;
} State;

static size_t events;
static size_t refusals[MOST_CALLS];
static bool arenas_are_full;

void *__real_kithi_arena_take(kithi_heap *from, kithi_arena *arena, size_t size, size_t align);
void *__wrap_kithi_arena_take(kithi_heap *from, kithi_arena *arena, size_t size, size_t align);

/* One block serves many pieces of an arena, but any of them could be the one that needs the next.
 * So each counts as an allocation, except a lone handle: a selection looks for its room first. */
void *__wrap_kithi_arena_take(kithi_heap *from, kithi_arena *arena, size_t size, size_t align) {
    if (arenas_are_full && size != sizeof(kith_entity)) {
        const kith_allocator allocator = heap_allocator(false);
        void *block = allocator.alloc(1, 1, allocator.ctx);
        if (!block) return NULL;
        allocator.free(block, 1, 1, allocator.ctx);
    }
    return __real_kithi_arena_take(from, arena, size, align);
}

static void count_event(kith_entity entity) {
    (void)entity;
    events++;
}

static State state(void) {
    const kith_stats held = stats();
    return (State){kith_world_hash(world),       held.entities, held.types, held.queries,
                   kith_systems(world, NULL, 0), ledger.live,   events};
}

static void expect_state(State expected, bool with_hash, bool with_events) {
    const State actual = state();
    kith_world_validate(world);
    expect_silence();
    expect_eq(actual.entities, expected.entities);
    expect_eq(actual.types, expected.types);
    expect_eq(actual.queries, expected.queries);
    expect_eq(actual.systems, expected.systems);
    expect_eq(actual.values, expected.values);
    if (with_hash) expect_eq(actual.hash, expected.hash);
    if (with_events) expect_eq(actual.events, expected.events);
}

static bool has_mixed_storage(void) {
    return storage_of_type(0) != storage_of_type(1);
}

/* Observes the worlds of mixed storage, and takes up the room that is spare. */
static void set_the_scene(void) {
    assemble_cast("");
    if (has_mixed_storage()) {
        react((kith_event)ALL_EVENTS, ANY_ID, count_event);
        react((kith_event)ALL_EVENTS, PAIR(ChildOf, KITH_ANY), count_event);
    }
    expect(kith_create(world));
    heap_fail_after(0, FAIL_FOR_GOOD);
    while (kith_create(world)) continue;
    heap_recover();
    expect_heard(KITH_ERR_MEMORY, "kith_create", "memory");
    expect_ok(kith_gc(world));
    events = 0;
}

static bool fails(const Call *call) {
    arenas_are_full = true;
    begin_changes();
    const Result result = make_call(call, world);
    const kith_status status = end_changes_after(result.status);
    arenas_are_full = false;
    if (status != KITH_OK) expect_text(kith_status_name(status), "KITH_ERR_MEMORY");
    return status != KITH_OK || has_failed(result);
}

/* Returns whether the call met the outage. */
static bool attempt(const Call *call, State goal, size_t grants, Outage outage) {
    set_the_scene();
    note("%s after %zu grants, failing %s", call->name, grants, outage ? "for good" : "once");
    const State before = state();
    const bool undoes = call->traits & UNDOES;
    const bool keeps_handles = !uses_up_handles(call);
    heap_fail_after(grants, outage);
    const bool failed = fails(call);
    const bool met_outage = heap_recover();
    if (failed && undoes && outage == FAIL_FOR_GOOD) {
        /* Undoing may need memory too, and then leaves the rest. */
        expect_eq(take_heard().status, KITH_ERR_MEMORY);
        return met_outage;
    }
    if (failed) {
        expect(met_outage);
        expect_heard(KITH_ERR_MEMORY, name_in_reports(call), "memory");
        expect_state(before, keeps_handles, !undoes);
        expect(!fails(call));
    }
    expect_silence();
    expect_state(goal, !(call->traits & TICKS) && (keeps_handles || !failed), !undoes);
    return met_outage;
}

static void starve_every_call(void) {
    /* Each timing takes one of the two mixes. */
    if (has_mixed_storage() && (storage_of_type(0) == KITH_STORAGE_SPARSE) == timing_is_queued())
        return;
    for (size_t i = 0; i < call_count; i++) {
        const Call *call = &calls[i];
        if (call->traits & REPORTS || (timing_is_queued() && !(call->traits & QUEUES))) continue;
        set_the_scene();
        note("%s", call->name);
        const size_t requests = heap.requests;
        expect(!fails(call));
        if (heap.requests == requests) continue;
        const State goal = state();
        for (Outage outage = FAIL_ONCE; outage <= FAIL_FOR_GOOD; outage++) {
            for (size_t grants = 0; attempt(call, goal, grants, outage); grants++) refusals[i]++;
        }
    }
}

Test(outage, a_call_that_runs_out_of_memory_changes_nothing_and_can_be_made_again) {
    expect(call_count <= MOST_CALLS);
    run_variants(starve_every_call, EACH_STORAGE | EACH_TIMING);
    size_t total = 0;
    for (size_t i = 0; i < call_count; total += refusals[i++]) {
        cr_expect((refusals[i] > 0) == ((calls[i].traits & ALLOCATES) != 0), "%s: %zu refusals",
                  calls[i].name, refusals[i]);
    }
    cr_log_info("%zu allocations failed", total);
}

static bool has_jettisoned;

/* What an engine might do on hearing that memory has run out. */
static void jettison(void) {
    heap_recover();
    has_jettisoned = !kith_is_queueing(world);
    if (!has_jettisoned) return;
    kith_world_clear(world);
    kith_gc(world);
}

WorldTest(outage, the_error_callback_may_empty_the_world_under_the_call_that_failed, ONCE) {
    for (const Call *call = calls; call < calls + call_count; call++) {
        bool met_outage = call->traits & ALLOCATES;
        for (size_t grants = 0; met_outage; grants++) {
            set_the_scene();
            note("%s after %zu grants", call->name, grants);
            on_next_report(jettison);
            heap_fail_after(grants, FAIL_FOR_GOOD);
            const bool failed = fails(call);
            met_outage = heap_recover();
            on_next_report(NULL);
            expect_silence();
            expect_ok(kith_world_validate(world));
            if (failed && has_jettisoned) expect_eq(stats().entities, 0);
        }
    }
}
