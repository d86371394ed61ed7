#include "world/drain.h"

#include "base/arithmetic.h"
#include "storage/single.h"
#include "world/execute.h"
#include "world/postpone.h"
#include "world/report.h"
#include "world/streak.h"
#include "world/vet.h"

#include <kith/observer.h>

/* By its turn, what a call removes may have gone, which is nobody's mistake. */
static bool only_found_nothing(const kith_world *world) {
    return world->fault.code == KITHI_FAULT_MISSING;
}

/* It takes over the command's values. */
static KITHI_NOINLINE bool apply_any(kith_world *world, const kithi_command *command) {
    if (kithi_call_spawns(command->call)) return kithi_execute_spawn(world, command->spawn);
    kithi_value *value = &world->queue.in_hand;
    *value = kithi_value_of_command(&kithi_store_of(world)->types, command);
    const bool succeeded = kithi_execute(world, command, value);
    kithi_discard_values(value, 1);
    return succeeded || only_found_nothing(world);
}

/* Applies the first command, or a streak from it, and takes that off the queue. */
KITHI_HOT bool apply_first(kith_world *world, kithi_queue *queue) {
    kithi_store *store = kithi_store_of(world);
    kithi_command *command = queue->due;
    const bool removes = command->call == KITHI_REMOVE;
    kithi_single one;
    const bool is_single = (removes || kithi_call_brings_a_value(command->call)) &&
                           kithi_find_single(store, command->entity, command->id, &one);
    if (is_single && !one.type->set && kithi_are_alike(command, command->next)) {
        queue->due = kithi_apply_streak(store, command, kithi_table_of(store, one.record));
        if (queue->due != command) return true;
    }
    queue->due = command->next;
    if (is_single &&
        (removes ? kithi_try_remove(store, one) : kithi_try_add(store, one, command->value, true)))
        return true;
    return apply_any(world, command);
}

/* Drops all that observers have queued, so that a runaway ends however it branches. */
static KITHI_COLD void drop_reactions(kith_world *world, kithi_queue *queue) {
    kithi_store *store = kithi_store_of(world);
    for (; queue->due && queue->due->depth; queue->due = queue->due->next) {
        const kithi_command *command = queue->due;
        const kithi_claimed claimed = kithi_claimed_by(command);
        for (size_t i = 0; i < claimed.count; i++)
            kithi_retire_handle(&store->entities, claimed.handles[i]);
        kithi_discard_command(&store->types, command);
    }
}

/* What the error callback then asks for starts afresh, unless it has already led to a runaway. */
static KITHI_COLD void end_runaway(kith_world *world, kithi_queue *queue, bool is_the_first) {
    const kithi_call call = queue->due->call;
    drop_reactions(world, queue);
    KITHI_FAIL(&world->fault, KITHI_FAULT_LIMIT, .text = "levels of observers that feed observers",
               .number = KITH_MAX_OBSERVER_DEPTH);
    kithi_report(world, kithi_call_name(call));
    kithi_queue_make_due(world->heap, queue, 1);
    if (!is_the_first) drop_reactions(world, queue);
}

kith_status kithi_drain(kith_world *world, uint32_t depth) {
    kithi_queue *queue = &world->queue;
    kith_status first_failure = KITH_OK;
    bool has_run_away = false; /* since the last command of depth 0 */
    kithi_discard_values(&queue->in_hand, 1);
    kithi_queue_make_due(world->heap, queue, depth);
    while (queue->due) {
        const kithi_call call = queue->due->call;
        depth = queue->due->depth;
        has_run_away &= depth > 0;
        if (KITHI_UNLIKELY(depth > KITH_MAX_OBSERVER_DEPTH)) {
            end_runaway(world, queue, !has_run_away);
            has_run_away = true;
            continue;
        }
        if (depth > 0 && kithi_postpone_first(kithi_store_of(world), queue)) continue;
        if (KITHI_UNLIKELY(!apply_first(world, queue))) {
            const kith_status status = kithi_report(world, kithi_call_name(call));
            if (first_failure == KITH_OK && depth == 0) first_failure = status;
        }
        if (KITHI_UNLIKELY(queue->first)) kithi_queue_make_due(world->heap, queue, depth + 1);
    }
    kithi_queue_reset(world->heap, queue);
    return first_failure;
}
