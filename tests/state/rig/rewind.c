#include "rewind.h"

static bool by_saves;

void run_both_ways(void (*body)(void)) {
    for (int way = 0; way < 2; way++) {
        by_saves = way == 1;
        if (by_saves) restart_world();
        note("by %s", by_saves ? "a save" : "a snapshot");
        register_relations();
        body();
    }
}

Moment now(void) {
    return by_saves ? (Moment){.save = saved()} : (Moment){.snapshot = taken()};
}

void go_back_to(Moment moment) {
    expect_ok(moment.snapshot ? kith_snapshot_restore(moment.snapshot) : load(moment.save));
    expect_ok(kith_world_validate(world));
}

kith_snapshot *taken(void) {
    kith_snapshot *snapshot = kith_snapshot_new(world);
    expect(snapshot != NULL);
    expect_ok(kith_snapshot_take(snapshot));
    return snapshot;
}
