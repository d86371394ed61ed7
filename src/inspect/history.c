#include "inspect/history.h"

#include "inspect/call.h"

#include <stdlib.h>

bool kithi_history_init(kithi_history *history, uint32_t length) {
    *history = (kithi_history){.ring = calloc((size_t)length + 1, sizeof *history->ring),
                               .length = length};
    return history->ring != NULL;
}

void kithi_history_free(kithi_history *history) {
    for (size_t i = 0; history->ring && i <= history->length; i++)
        kith_snapshot_free(history->ring[i]);
    free(history->ring);
}

const kith_snapshot *kithi_history_at(kithi_history *history, kith_world *world, uint64_t frame) {
    kith_snapshot **kept = &history->ring[frame % (history->length + 1)];
    if (frame != history->frame) return *kept;
    if (!*kept) *kept = kith_snapshot_new(world);
    return kith_snapshot_take(*kept) == KITH_OK ? *kept : NULL;
}

static void keep_frame(kith_world *world, void *ctx) {
    kithi_history *history = ctx;
    const bool is_kept = kithi_history_at(history, world, history->frame) != NULL;
    snprintf(history->problem, sizeof history->problem, "%s",
             is_kept ? "" : kithi_rpc_cause(world));
    if (!is_kept) history->first = history->frame + 1;
}

bool kithi_history_go_on(kithi_history *history, kith_world *world) {
    if (history->is_paused && !history->owes_step) return false;
    history->owes_step = false;
    if (history->length) kith_try(world, keep_frame, history);
    history->last = ++history->frame;
    if (history->last - history->first > history->length)
        history->first = history->last - history->length;
    return true;
}
