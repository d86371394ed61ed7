/* Null arguments, and calls at the wrong time. */
#include "state/rig/rig.h"

/* In a folder that does not exist, so that not even a broken guard leaves a file. */
#define NOWHERE "no such folder/game.kith"

static kith_snapshot *snapshot;
static Bytes save;

static kith_status take(kith_world *through) {
    (void)through;
    return kith_snapshot_take(snapshot);
}

static kith_status restore(kith_world *through) {
    (void)through;
    return kith_snapshot_restore(snapshot);
}

static kith_status save_stream(kith_world *through) {
    const kith_stream out = stream_on(scratch(1, sizeof(Tape)));
    return kith_save(through, &out);
}

static kith_status load_stream(kith_world *through) {
    Tape tape = {.bytes = save};
    const kith_stream in = stream_on(&tape);
    const kith_status status = kith_load(through, &in);
    expect_eq(tape.read, 0);
    return status;
}

static kith_status save_file(kith_world *through) {
    return kith_save_file(through, NOWHERE);
}

static kith_status load_file(kith_world *through) {
    return kith_load_file(through, NOWHERE);
}

static kith_status make_snapshot(kith_world *through) {
    return kith_snapshot_new(through) ? KITH_OK : kith_last_error(through);
}

static kith_status hash_world(kith_world *through) {
    return kith_world_hash(through) ? KITH_OK : kith_last_error(through);
}

static kith_status diff_worlds(kith_world *through) {
    return kith_world_diff(through, through, NULL, 0, &(size_t){0});
}

static kith_status diff_snapshot(kith_world *through) {
    return kith_snapshot_diff(through, snapshot, NULL, 0, &(size_t){0});
}

static const struct {
    const char *name;
    kith_status (*make)(kith_world *through);
} calls[] = {
    {"kith_snapshot_take", take},         {"kith_snapshot_restore", restore},
    {"kith_save", save_stream},           {"kith_load", load_stream},
    {"kith_save_file", save_file},        {"kith_load_file", load_file},
    {"kith_snapshot_new", make_snapshot}, {"kith_world_hash", hash_world},
    {"kith_world_diff", diff_worlds},     {"kith_snapshot_diff", diff_snapshot},
};

/* The calls after these only read, and work while changes are queued. */
enum { EXCLUSIVE_CALLS = 6 };

static Portrait prepare(void) {
    snapshot = taken();
    save = saved();
    SPAWN(1, Position_id);
    return portrait();
}

static void expect_busy(const char *word) {
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const kith_status status = calls[i].make(world);
        if (i < EXCLUSIVE_CALLS) expect_error(status, KITH_ERR_BUSY, calls[i].name, word);
        if (i >= EXCLUSIVE_CALLS) expect_ok(status);
    }
}

WorldTest(state_misuse, an_open_queue_makes_them_busy, ONCE) {
    const Portrait before = prepare();
    kith_defer_begin(world);
    expect_busy("");
    expect_ok(kith_defer_end(world));
    expect_portrait(before);
    expect_ok(kith_snapshot_restore(snapshot));
    expect_eq(stats().entities, 0);
}

WorldTest(state_misuse, the_refusal_names_the_query_that_is_open, ONCE) {
    prepare();
    kith_iter it;
    start_loop(&it, query_from(&(kith_query_desc){{KITH_IN(Position)}, .name = "movers"}));
    expect_busy("movers");
    kith_iter_stop(&it);
}

static void busy_system(kith_iter *it) {
    (void)it;
    expect_busy("");
    trace('s');
}

static void busy_reaction(kith_entity entity) {
    (void)entity;
    expect_busy("");
    trace('o');
}

WorldTest(state_misuse, they_are_busy_in_a_system_and_in_an_observer, ONCE) {
    prepare();
    SYSTEM(.fn = busy_system);
    expect_step("s");
    react(KITH_ON_ADD, Health_id, busy_reaction);
    SPAWN(1, Health_id);
    expect_trace("o");
}

static void call_in_item(kith_iter *it) {
    expect_eq(calls[*(size_t *)it->ctx].make(it->world), KITH_ERR_BUSY);
}

WorldTest(state_misuse, all_are_busy_in_a_parallel_item, EACH_STORAGE) {
    const Portrait before = prepare();
    kith_query *query = QUERY(KITH_INOUT(Position));
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        note("%s", calls[i].name);
        kith_query_run_parallel(world, query, call_in_item, &i);
        expect_report(KITH_ERR_BUSY, calls[i].name);
    }
    expect_portrait(before);
}

WorldTest(state_misuse, a_snapshot_that_was_never_taken_is_missing, ONCE) {
    const Portrait before = prepare();
    snapshot = kith_snapshot_new(world);
    expect_error(restore(world), KITH_ERR_MISSING, "kith_snapshot_restore");
    expect_error(diff_snapshot(world), KITH_ERR_MISSING, "kith_snapshot_diff");
    expect_refusal(kith_snapshot_hash(snapshot), KITH_ERR_MISSING, "kith_snapshot_hash");
    expect_portrait(before);
}

WorldTest(state_misuse, a_null_world_or_snapshot_fails_in_silence, ONCE) {
    snapshot = NULL;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        note("%s", calls[i].name);
        expect_eq(calls[i].make(NULL), KITH_ERR_ARGUMENT);
    }
    expect_eq(kith_replace_file(NULL, NOWHERE, "x", 1), KITH_ERR_ARGUMENT);
    expect_eq(kith_snapshot_hash(NULL), 0);
    kith_snapshot_free(NULL);
}

WorldTest(state_misuse, any_other_null_is_reported, ONCE) {
    const kith_stream both = stream_on(scratch(1, sizeof(Tape)));
    const kith_status bad = KITH_ERR_ARGUMENT;
    expect_error(kith_save(world, NULL), bad, "kith_save");
    expect_error(kith_save(world, &(kith_stream){.read = both.read}), bad, "kith_save");
    expect_error(kith_load(world, NULL), bad, "kith_load");
    expect_error(kith_load(world, &(kith_stream){.write = both.write}), bad, "kith_load");
    expect_error(kith_save_file(world, NULL), bad, "kith_save_file");
    expect_error(kith_load_file(world, NULL), bad, "kith_load_file");
    expect_error(kith_replace_file(world, NULL, "x", 1), bad, "kith_replace_file");
    expect_error(kith_replace_file(world, NOWHERE, NULL, 1), bad, "kith_replace_file");

    size_t counts[] = {1, 1, 1, 1};
    expect_error(kith_world_diff(world, NULL, NULL, 0, counts), bad, "kith_world_diff");
    expect_error(kith_world_diff(world, world, NULL, 1, counts + 1), bad, "kith_world_diff");
    expect_error(kith_snapshot_diff(world, NULL, NULL, 0, counts + 2), bad, "kith_snapshot_diff");
    expect_error(kith_snapshot_diff(world, taken(), NULL, 1, counts + 3), bad, "snapshot_diff");
    expect_error(kith_world_diff(world, world, NULL, 0, NULL), bad, "kith_world_diff");
    expect_error(kith_snapshot_diff(world, taken(), NULL, 0, NULL), bad, "kith_snapshot_diff");
    for (size_t i = 0; i < COUNT_OF(counts); i++) expect_eq(counts[i], 0);
}
