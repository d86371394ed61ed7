/* Every allocation is made to fail in turn. */
#include "state/rig/rig.h"

static void start_town(void) {
    register_relations();
    build_town();
}

/* Shakes the town, so that little of the memory that going back needs is still there. */
static Portrait move_on(void) {
    const kith_id sprite = transient_type("Sprite");
    shake_town();
    expect_ok(kith_add(world, kith_find(world, "exile"), sprite, NULL));
    expect_ok(kith_add(world, kith_find(world, "exile/camp"), sprite, NULL));
    expect_ok(kith_gc(world));
    return portrait();
}

/* Ends the outage, and claims the report of a call that failed of it. */
static bool failed(kith_status status, const char *call) {
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, call);
    expect(met_outage || status == KITH_OK);
    return status != KITH_OK;
}

static bool attempt_first_take(size_t grants, Outage outage) {
    start_town();
    heap_fail_after(grants, outage);
    kith_snapshot *snapshot = kith_snapshot_new(world);
    const kith_status status = snapshot ? kith_snapshot_take(snapshot) : kith_last_error(world);
    if (failed(status, "kith_snapshot_") && snapshot) {
        expect_error(kith_snapshot_restore(snapshot), KITH_ERR_MISSING, "kith_snapshot_restore");
    }
    return heap_recover();
}

WorldTest(state_outage, a_snapshot_whose_first_take_fails_holds_nothing, EACH_STORAGE) {
    fail_each_allocation(attempt_first_take);
}

static bool attempt_take(size_t grants, Outage outage) {
    start_town();
    const Portrait town = portrait();
    kith_snapshot *snapshot = taken();
    shake_town();
    SPAWN_CROWD(100, Wide_id);
    const Portrait shaken = portrait();
    heap_fail_after(grants, outage);
    const bool has_failed = failed(kith_snapshot_take(snapshot), "kith_snapshot_take");
    expect_portrait(shaken);
    expect_ok(kith_snapshot_restore(snapshot));
    expect_portrait(has_failed ? town : shaken);
    return heap_recover();
}

WorldTest(state_outage, a_failed_take_keeps_what_the_snapshot_held, EACH_STORAGE | EACH_HEAP) {
    fail_each_allocation(attempt_take);
}

static bool attempt_going_back(Moment then, size_t grants, Outage outage) {
    const Portrait town = portrait();
    const Portrait later = move_on();
    const size_t values = ledger.live;
    heap_fail_after(grants, outage);
    if (then.snapshot ? failed(kith_snapshot_restore(then.snapshot), "kith_snapshot_restore")
                      : failed(load(then.save), "kith_load")) {
        expect_portrait(later);
        expect_eq(ledger.live, values);
        go_back_to(then);
    }
    const Portrait back = portrait();
    expect(back.hash == town.hash && back.content == town.content && back.order == town.order);
    return heap_recover();
}

static bool attempt_restore(size_t grants, Outage outage) {
    start_town();
    return attempt_going_back((Moment){.snapshot = taken()}, grants, outage);
}

WorldTest(state_outage, a_failed_restore_changes_nothing_and_can_be_retried, EACH_STORAGE) {
    fail_each_allocation(attempt_restore);
}

static bool attempt_large_restore(size_t grants, Outage outage) {
    SPAWN_CROWD(3000, Position_id, Velocity_id);
    const kith_snapshot *crowded = taken();
    expect_ok(kith_world_clear(world));
    SPAWN(1, Position_id, Velocity_id);
    expect_ok(kith_gc(world));
    const size_t before = stats().bytes_reserved;

    heap_fail_after(grants, outage);
    if (!failed(kith_snapshot_restore(crowded), "kith_snapshot_restore")) return false;
    while (kith_gc_step(world, 0)) {
    }
    expect(stats().bytes_reserved < before + 2048);
    return true;
}

WorldTest(state_outage, the_collector_frees_what_a_failed_restore_has_grown, EACH_STORAGE) {
    fail_each_allocation(attempt_large_restore);
}

static bool attempt_load(size_t grants, Outage outage) {
    start_town();
    return attempt_going_back((Moment){.save = saved()}, grants, outage);
}

WorldTest(state_outage, a_failed_load_changes_nothing_and_can_be_retried, EACH_STORAGE) {
    fail_each_allocation(attempt_load);
}

static bool attempt_save(size_t grants, Outage outage) {
    start_town();
    Tape tape = {0};
    heap_fail_after(grants, outage);
    const bool has_failed = failed(save_to(&tape), "kith_save");
    expect(same_bytes(tape.bytes, has_failed ? (Bytes){0} : saved()));
    return heap_recover();
}

WorldTest(state_outage, a_failed_save_writes_nothing, EACH_STORAGE | EACH_HEAP) {
    fail_each_allocation(attempt_save);
}

static bool attempt_diff(size_t grants, Outage outage) {
    start_town();
    const kith_snapshot *snapshot = taken();
    kith_world *twin = loaded_twin(MIRRORED);
    shake_town();
    const uint64_t before = hash();
    size_t counts[] = {SIZE_MAX, SIZE_MAX};
    heap_fail_after(grants, outage);
    kith_status status = kith_snapshot_diff(world, snapshot, NULL, 0, &counts[0]);
    size_t last = 0;
    if (status == KITH_OK) status = kith_world_diff(world, twin, NULL, 0, &counts[++last]);
    const bool has_failed = failed(status, "_diff");
    expect_eq(counts[last], has_failed ? 0 : differences_from(snapshot).count);
    expect_eq(hash(), before);
    kith_world_free(twin);
    return heap_recover();
}

WorldTest(state_outage, a_failed_diff_counts_nothing, EACH_STORAGE) {
    fail_each_allocation(attempt_diff);
}

static bool attempt_snapshot_hash(size_t grants, Outage outage) {
    start_town();
    const uint64_t expected = hash();
    const kith_snapshot *snapshot = taken();
    shake_town();
    heap_fail_after(grants, outage);
    const uint64_t actual = kith_snapshot_hash(snapshot);
    if (!failed(failure_if(actual == 0), "kith_snapshot_hash")) expect_eq(actual, expected);
    return heap_recover();
}

WorldTest(state_outage, a_snapshots_hash_is_right_or_zero, EACH_STORAGE) {
    for (size_t grants = 0; attempt_snapshot_hash(grants, FAIL_ONCE); grants++) restart_world();
}
