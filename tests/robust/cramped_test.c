/* The limits that memory forbids reaching. This program's library is built with lower ones. */
#include "robust/rig/calls.h"
#include "robust/rig/cast.h"

enum { MOST_ENTITIES = KITHI_SLOT_LIMIT - 1 };

static struct {
    kith_entity items[MOST_ENTITIES];
    size_t count;
} fillers;

/* Spawns until that is refused. With `apart`, each has a table of its own. */
static void fill_up(bool apart, const char *cause) {
    kith_entity last = KITH_GLOBAL;
    fillers.count = 0;
    while ((last = kith_spawn(world, &(kith_value){.id = PAIR(Frozen, last)}, apart)))
        fillers.items[fillers.count++] = last;
    expect_heard(KITH_ERR_LIMIT, "kith_spawn", cause);
}

/* Makes room, a little at a time, until the call succeeds. Returns how often it was refused. */
static size_t squeeze(const Call *call, bool apart, const char *cause) {
    assemble_cast("");
    note("%s", call->name);
    expect_ok(kith_gc(world));
    fill_up(apart, cause);
    for (size_t refusals = 0;; refusals++) {
        const uint64_t hash = kith_world_hash(world);
        const size_t entities = stats().entities;
        begin_changes();
        const Result result = make_call(call, world);
        if (end_changes_after(result.status) == KITH_OK && !has_failed(result)) return refusals;

        expect_heard(KITH_ERR_LIMIT, name_in_reports(call), cause);
        expect_ok(kith_world_validate(world));
        expect_eq(stats().entities, entities);
        if (!uses_up_handles(call)) expect_eq(kith_world_hash(world), hash);
        expect(fillers.count > 0);
        expect_ok(kith_destroy(world, fillers.items[--fillers.count]));
        expect_ok(kith_gc(world));
    }
}

static bool is_tried(const Call *call) {
    return call->traits & (timing_is_queued() ? QUEUES : ALLOCATES);
}

WorldTest(cramped, only_calls_that_make_entities_meet_their_limit_and_change_nothing, EACH_TIMING) {
    for (const Call *call = calls; call < calls + call_count; call++) {
        if (!is_tried(call)) continue;
        const size_t refusals = squeeze(call, false, "the limit on entities is 199");
        expect_eq(refusals > 0, (call->traits & (SPAWNS | UNDOES)) != 0);
    }
}

WorldTest(cramped, a_call_that_needs_a_table_too_many_changes_nothing, EACH_TIMING) {
    size_t refused_calls = 0;
    for (const Call *call = calls; call < calls + call_count; call++) {
        if (is_tried(call)) refused_calls += squeeze(call, true, "the limit on tables is 64") > 0;
    }
    expect(refused_calls >= 10);
}

WorldTest(cramped, the_last_entity_can_be_made_saved_and_rolled_back_to, EACH_TIMING) {
    kith_snapshot *snapshot = kith_snapshot_new(world);
    const kith_value value = {.id = Owned_id};
    expect_error(APPLIED(kith_spawn_many(world, &value, 1, MOST_ENTITIES + 1, NULL)),
                 KITH_ERR_LIMIT, "entities");
    apply(kith_spawn_many(world, &value, 1, MOST_ENTITIES, NULL));
    const uint64_t hash = kith_world_hash(world);
    expect_ok(kith_snapshot_take(snapshot));
    expect_ok(load(saved()));
    expect_ok(kith_world_clear(world));
    expect_ok(kith_snapshot_restore(snapshot));
    expect_eq(kith_world_hash(world), hash);
    expect_refusal(kith_create(world), KITH_ERR_LIMIT, "entities");
}

static void create_until_refused(kith_iter *it) {
    while (kith_create(it->world)) continue;
}

WorldTest(cramped, a_work_item_makes_entities_up_to_the_limit, ONCE) {
    SPAWN(1, Position_id);
    kith_query_run_parallel(world, QUERY(KITH_IN(Position)), create_until_refused, NULL);
    expect_report(KITH_ERR_LIMIT, "kith_create", "entities");
    expect_eq(stats().entities, MOST_ENTITIES);
}
