/* The game's course: pausing, stepping, travelling through the history, and comparing frames. */
#include "inspect/history.h"
#include "inspect/methods/methods.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SMALL_WORLD = 4096,       /* slots: so many can be compared within a frame */
    MOST_DIFFERENCES = 100000 /* that can be paged through */
};

/* Types, their members and their constants are only ever added, so their sum tells of a change. */
static json_t *revision_of_types(kithi_rpc *rpc) {
    size_t count = 0;
    kith_id *types = kithi_rpc_all_types(rpc, &count);
    if (!types) return NULL;
    size_t sum = count;
    for (size_t i = 0; i < count; i++) {
        const kith_type_desc *type = kith_type_info(rpc->world, types[i]);
        sum += type->member_count + type->constant_count;
    }
    free(types);
    return json_sprintf("%" PRIx32 "-%" PRIu64, rpc->run, (uint64_t)sum);
}

static json_t *show_status(kithi_rpc *rpc) {
    const kithi_history *history = rpc->history;
    return json_pack("{so sb sb sI sI sI sI so so}", "world",
                     kithi_rpc_text(rpc, kith_world_name(rpc->world)), "read_only",
                     rpc->is_read_only, "paused", history->is_paused, "frame",
                     (json_int_t)history->frame, "first", (json_int_t)history->first, "last",
                     (json_int_t)history->last, "history", (json_int_t)history->length, "problem",
                     kithi_rpc_text(rpc, history->problem[0] ? history->problem : NULL), "revision",
                     revision_of_types(rpc));
}

static json_t *pause_game(kithi_rpc *rpc) {
    rpc->history->is_paused = true;
    return show_status(rpc);
}

static json_t *resume_game(kithi_rpc *rpc) {
    rpc->history->is_paused = false;
    return show_status(rpc);
}

static json_t *step_game(kithi_rpc *rpc) {
    rpc->history->is_paused = rpc->history->owes_step = true;
    return json_true();
}

/* Leaves `*frame` as it is if the parameter is absent. */
static bool read_frame(kithi_rpc *rpc, const char *key, uint64_t *frame) {
    const kithi_history *history = rpc->history;
    if (!history->length)
        return KITHI_RPC_FAIL(rpc, MISSING,
                              "there is no history; set kith_inspector_desc::history");
    return kithi_rpc_number(rpc, key, INT64_MAX, frame) &&
           ((*frame >= history->first && *frame <= history->last) ||
            KITHI_RPC_FAIL(rpc, MISSING,
                           "frame %" PRIu64 " is not in the history, which has %" PRIu64
                           " to %" PRIu64,
                           *frame, history->first, history->last));
}

static json_t *travel(kithi_rpc *rpc) {
    kithi_history *history = rpc->history;
    uint64_t frame = 0;
    if (!kithi_rpc_require(rpc, "frame") || !read_frame(rpc, "frame", &frame)) return NULL;
    if (frame != history->frame &&
        (!kithi_history_at(history, rpc->world, history->frame) ||
         kith_snapshot_restore(kithi_history_at(history, rpc->world, frame)) != KITH_OK))
        return NULL;
    history->frame = frame;
    return pause_game(rpc);
}

/* ---- What looks at the whole state ---- */

static bool can_take_time(kithi_rpc *rpc) {
    return rpc->history->is_paused || kith_slot_count(rpc->world) <= SMALL_WORLD ||
           KITHI_RPC_FAIL(rpc, BUSY,
                          "in a world of this size that would stall the game; pause it first");
}

static json_t *show_hash(kithi_rpc *rpc) {
    const uint64_t hash = can_take_time(rpc) ? kith_world_hash(rpc->world) : 0;
    return hash ? json_sprintf("%016" PRIx64, hash) : NULL;
}

static json_t *describe_difference(kithi_rpc *rpc, const kith_difference *difference) {
    return json_pack("{so so so so so}", "entity", kithi_rpc_ref(rpc, difference->entity), "type",
                     kithi_rpc_text(rpc, difference->type), "target",
                     kithi_rpc_ref(rpc, difference->target), "member",
                     kithi_rpc_text(rpc, difference->member), "text",
                     kithi_rpc_text(rpc, difference->text));
}

static bool list_differences(kithi_rpc *rpc, const uint64_t frames[2], kithi_rpc_page *page,
                             size_t *count) {
    if (page->from > MOST_DIFFERENCES)
        return KITHI_RPC_FAIL(rpc, LIMIT, "`from` can be %d at most", MOST_DIFFERENCES);
    const kith_snapshot *first = kithi_history_at(rpc->history, rpc->world, frames[0]);
    const kith_snapshot *second =
        first ? kithi_history_at(rpc->history, rpc->world, frames[1]) : NULL;
    const size_t end = (size_t)(page->from + page->limit);
    kith_difference *found = second ? kithi_rpc_alloc(rpc, end, sizeof *found) : NULL;
    const bool is_listed =
        found && kith_snapshots_diff(first, second, found, end, count) == KITH_OK;
    for (size_t i = (size_t)page->from; is_listed && i < end && i < *count; i++)
        kithi_rpc_append(&page->items, describe_difference(rpc, &found[i]));
    free(found);
    return is_listed;
}

static json_t *compare_frames(kithi_rpc *rpc) {
    uint64_t frames[] = {0, rpc->history->frame};
    kithi_rpc_page page;
    if (!kithi_rpc_require(rpc, "first") || !read_frame(rpc, "first", &frames[0]) ||
        !read_frame(rpc, "second", &frames[1]) || !can_take_time(rpc) ||
        !kithi_rpc_begin_page(rpc, &page))
        return NULL;
    size_t count = 0;
    if (!list_differences(rpc, frames, &page, &count)) kithi_rpc_append(&page.items, NULL);
    const uint64_t next = page.from + page.limit;
    json_t *result = kithi_rpc_end_page(&page, next < count && next <= MOST_DIFFERENCES ? next : 0);
    kithi_rpc_put(&result, "count", json_integer((json_int_t)count));
    return result;
}

const kithi_method kithi_time_methods[] = {
    {"status", .answer = show_status},
    {"hash", .answer = show_hash},
    {"diff", compare_frames, .params = {"first", "second", "from", "limit"}},
    {"pause", pause_game, .changes = true},
    {"resume", resume_game, .changes = true},
    {"step", step_game, .changes = true},
    {"goto", travel, {"frame"}, .changes = true},
    {0},
};
