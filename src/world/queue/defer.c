#include "world/queue/defer.h"

#include "query/registry.h"
#include "world/change/apply.h"
#include "world/change/execute.h"
#include "world/events/observer.h"
#include "world/queue/drain.h"
#include "world/queue/queue.h"
#include "world/workers.h"

static bool is_deferred(const kith_world *world) {
    return world->is_force_deferred || world->defers || world->open_loops;
}

static kith_status apply_unless_deferred(kith_world *world, uint32_t depth) {
    if (is_deferred(world)) return KITH_OK;
    kithi_core *core = world->core;
    const kithi_queue *queue = &world->queue;
    kith_status status = KITH_OK;
    if (queue->first || queue->due || queue->in_hand.is_owned ||
        queue->arena.at.next != queue->arena.start.next) {
        world->is_force_deferred = world->is_queueing = true;
        status = kithi_drain(world, depth);
        world->is_force_deferred = false;
    }
    world->is_queueing = is_deferred(world);
    if (core->workers.queue_uses_their_memory) kithi_rewind_workers(&core->workers);
    if (!kithi_list_is_empty(&core->queries.freed))
        kithi_queries_bury(&core->store, &core->queries);
    return status;
}

void kithi_apply_reactions(kith_world *world) {
    world->is_force_deferred = false;
    apply_unless_deferred(world, 1);
}

static unsigned reset_for(const kith_observer *observer, const void *ctx) {
    (void)ctx;
    return observer->desc.events & KITH_ON_RESET;
}

KITHI_COLD kith_status kithi_conclude_reset(kith_world *world, const char *call, bool succeeded) {
    if (!succeeded) return kithi_report(world, call);
    kithi_raise_for_watchers(world, KITH_NULL, reset_for, NULL, false);
    return kithi_conclude_change(world, call, false, true);
}

kith_status kithi_end_forced_defer(kith_world *world, kithi_defer_mark mark) {
    world->is_force_deferred = false;
    kithi_rewind_defers(world, mark);
    return apply_unless_deferred(world, 0);
}

kith_status kithi_close_loops(kith_world *world, uint64_t first, uint64_t last) {
    kithi_drop_loops(world, first, last);
    return apply_unless_deferred(world, 0);
}

kith_status kithi_end_defer(kith_world *world) {
    world->defers--;
    return apply_unless_deferred(world, 0);
}

static bool queue(kith_world *world, const kithi_command *command, kithi_value *value) {
    if (kithi_queue_command(world, command, value)) return true;
    return command->id && !kithi_call_is_bulk(command->call) &&
           kithi_fail_reserving(world, command->entity, command->id);
}

kith_status kithi_submit(kith_world *world, kithi_command *command, kithi_value *value) {
    kithi_value bare = kithi_value_of_command(&kithi_store_of(world)->types, command);
    if (!value) value = &bare;
    command->id = value->id;
    const bool is_queued = world->is_queueing;
    const bool succeeded =
        is_queued ? queue(world, command, value) : kithi_execute(world, command, value);
    return kithi_conclude_change(world, kithi_call_name(command->call), is_queued, succeeded);
}
