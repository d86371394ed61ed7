#include "game/history.h"

static kith_snapshot **record_at(History *history, int place) {
    return &history->ring[(history->oldest + place) % HISTORY_LENGTH];
}

static void forget(kith_snapshot **record) {
    kith_snapshot_free(*record);
    *record = NULL;
}

static void pass_oldest(History *history) {
    history->oldest = (history->oldest + 1) % HISTORY_LENGTH;
    history->count--;
}

void history_record(History *history, kith_world *world) {
    /* A full ring takes its oldest snapshot again, and so allocates nothing. */
    if (history->count == HISTORY_LENGTH) pass_oldest(history);
    kith_snapshot **record = record_at(history, history->count);
    if (!*record) *record = kith_snapshot_new(world);
    if (kith_snapshot_take(*record) == KITH_OK) {
        history->count++;
    } else {
        forget(record);
    }

    while (history->count > 1 && kith_world_stats(world).bytes_reserved > HISTORY_BYTES) {
        forget(record_at(history, 0));
        pass_oldest(history);
    }
}

bool history_rewind(History *history) {
    if (history->count == 0) return false;
    kith_snapshot **record = record_at(history, history->count - 1);
    if (kith_snapshot_restore(*record) != KITH_OK) return false;
    forget(record);
    history->count--;
    return true;
}
