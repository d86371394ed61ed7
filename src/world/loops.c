#include "world/loops.h"

#include "query/changes/tracker.h"
#include "query/registry.h"
#include "world/table_events.h"

kithi_cursor *kithi_spare_cursor(kith_world *world) {
    if (KITHI_UNLIKELY(world->open_loops == world->cursors.count)) {
        kithi_cursor *cursor =
            KITHI_ARRAY_RESERVE(world->heap, &world->cursors, world->cursors.count + 1)
                ? kithi_alloc_zeroed(world->heap, sizeof *cursor)
                : NULL;
        if (!kithi_allocated(&world->fault, cursor != NULL)) return NULL;
        kithi_cursor_init(cursor, world->heap);
        world->cursors.items[world->cursors.count++] = cursor;
    }
    return world->cursors.items[world->open_loops];
}

bool kithi_reserve_first_loop(kith_world *world) {
    kithi_cursor *cursor = kithi_spare_cursor(world);
    return cursor && kithi_arena_take(world->heap, &cursor->walker.arena, 1, 1);
}

bool kithi_has_loop_over(const kith_world *view, const kith_query *query) {
    for (size_t i = 0; i < view->open_loops; i++) {
        if (view->cursors.items[i]->query == query) return true;
    }
    return false;
}

/* An order must stand still while a loop goes through it. Work items share it, so the first of a
 * parallel run brings it up to date for all. */
static bool refresh_order(kith_world *world, kith_query *query, kithi_cursor *cursor) {
    kithi_core *core = world->core;
    if (kithi_has_loop_over(&core->view, query)) return true;
    if (world->role != KITHI_WORKER_VIEW) return kithi_refresh_order(&core->store, query, cursor);

    kithi_lock(&core->workers.monitor);
    const bool is_fresh = query->order->parallel_run == core->workers.runs ||
                          kithi_refresh_order(&core->store, query, cursor);
    if (is_fresh) query->order->parallel_run = core->workers.runs;
    kithi_unlock(&core->workers.monitor);
    return is_fresh;
}

static bool start(kith_world *world, const kithi_request *request, kithi_cursor *cursor) {
    kithi_store *store = kithi_store_of(world);
    kith_query *query = request->query;
    const bool is_ordered = query->order && !request->ignores_order;
    cursor->walker.is_spent = false;
    kithi_settle_tables(store);
    if (!query->cache.is_built && world->role != KITHI_WORKER_VIEW)
        kithi_want_cache(store, &world->core->queries, query);
    if (is_ordered && !refresh_order(world, query, cursor)) return false;

    /* The loops around this one may have written already. */
    for (size_t i = 0; query->plan.changed && i < world->open_loops; i++)
        kithi_note_writes(world->cursors.items[i], true);
    if (query->tracker) return kithi_begin_tracked_run(store, query, cursor, request->narrowing);

    kithi_reset_walker(&cursor->walker, store);
    if (request->effort) cursor->walker.effort = request->effort;
    bool has_work = kithi_prepare_cursor_again(cursor, query, request->purpose, request->narrowing);
    if (query->plan.changed)
        has_work &= kithi_begin_changed_run(&cursor->changes, store, query, cursor->fixed_present,
                                            cursor->narrowing->terms || cursor->narrowing->vars);
    if (has_work && is_ordered) kithi_give_index(cursor);
    return (!has_work || is_ordered || kithi_choose_driver(cursor)) && kithi_start_cursor(cursor);
}

bool kithi_fail_run(kith_world *world, const kithi_cursor *cursor) {
    return KITHI_FAIL(&world->fault,
                      cursor->walker.is_spent ? KITHI_FAULT_EFFORT : KITHI_FAULT_MEMORY);
}

kithi_cursor *kithi_start_run(kith_world *world, const kithi_request *request) {
    kithi_cursor *cursor = kithi_spare_cursor(world);
    return cursor && (start(world, request, cursor) || kithi_fail_run(world, cursor)) ? cursor
                                                                                      : NULL;
}

uint64_t kithi_open_loop(kith_world *world) {
    world->is_queueing = true;
    return world->cursors.items[world->open_loops++]->block.shown.ticket = ++world->tickets;
}

void kithi_pause_loops(kith_world *world) {
    for (size_t i = 0; i < world->open_loops; i++) {
        struct kith_block *shown = &world->cursors.items[i]->block.shown;
        shown->end = shown->next;
    }
}

void kithi_drop_loops(kith_world *world, uint64_t first, uint64_t last) {
    kithi_cursor **cursors = world->cursors.items;
    size_t kept = world->open_loops;
    while (kept > 0 && cursors[kept - 1]->block.shown.ticket >= first) kept--;
    for (size_t i = kept; i < world->open_loops; i++) {
        kithi_cursor *cursor = cursors[i];
        if (cursor->block.shown.ticket > last) {
            cursors[i] = cursors[kept];
            cursors[kept++] = cursor;
        } else {
            kithi_note_writes(cursor, false);
            cursor->block.shown.ticket = 0;
        }
    }
    world->open_loops = kept;
}
