#include "world/drain.h"

#include "base/arithmetic.h"
#include "world/change.h"
#include "world/execute.h"
#include "world/postpone.h"
#include "world/report.h"
#include "world/vet.h"

#include <kith/observer.h>

/* A run is long enough to pay for its set-up, and short enough to stay in the cache. */
enum { LONGEST_RUN = 256 };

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

KITHI_HOT bool apply_simple(kith_world *world, const kithi_command *command, kithi_change *change) {
    if (command->call == KITHI_REMOVE)
        return kithi_apply_remove(world, change) || only_found_nothing(world);
    change->value.data = command->value;
    change->value.is_owned = true;
    const bool succeeded = kithi_apply_put(world, change, command->call);
    kithi_discard_values(&change->value, 1);
    return succeeded;
}

static bool are_alike(const kithi_command *a, const kithi_command *b) {
    return b && a->call == b->call && a->id == b->id;
}

/* The table that a command moves an entity of `from` to, if the edge is known; else NULL. */
static kithi_table *known_destination(const kithi_store *store, const kithi_table *from,
                                      const kithi_command *command) {
    if (command->call == KITHI_REMOVE) {
        const kithi_column *column = kithi_table_column(from, command->id);
        return column ? kithi_table_numbered(store, kithi_table_links_of(from, column)->without)
                      : NULL;
    }
    const kithi_map_entry *edge = kithi_map_find(&from->add_edges, command->id);
    return edge ? edge->pointer : NULL;
}

/* A loop tends to queue the same move for one entity after another. This applies such a run a
 * column at a time, and returns the command after it; `first` itself if there is no such run. */
static KITHI_NOINLINE kithi_command *apply_run_of_moves(kithi_store *store, kithi_command *first,
                                                        kithi_table *from) {
    kithi_table *to = known_destination(store, from, first);
    /* Growth, which can fail, is left to the single call. */
    const size_t room = to ? kithi_min(to->rows.capacity - to->rows.count, LONGEST_RUN) : 0;
    kith_entity entities[LONGEST_RUN];
    uint32_t count = 0;
    for (const kithi_command *command = first; count < room && are_alike(first, command);
         command = command->next) {
        const kithi_record *record = kithi_current_record(&store->entities, command->entity);
        if (!record || kithi_record_table(record) != from->number) break;
        entities[count++] = command->entity;
    }
    if (count < 2) return first;

    uint32_t row = to->rows.count;
    const kithi_column *column = kithi_table_column(to, first->id);
    kithi_command *command = first;
    for (count = kithi_move_entities(store, entities, count, from, to); count > 0;
         count--, command = command->next) {
        if (command->value)
            kithi_move_values(column->type, kithi_cell(column, row++), command->value, 1);
    }
    return command;
}

/* Applies the first command, or a run from it, and takes that off the queue. */
KITHI_HOT bool apply_first(kith_world *world, kithi_queue *queue) {
    kithi_store *store = kithi_store_of(world);
    kithi_command *command = queue->due;
    kithi_change change;
    const bool is_simple =
        (kithi_call_brings_a_value(command->call) || command->call == KITHI_REMOVE) &&
        kithi_is_simple_change(world, command->entity, command->id, &change);
    if (is_simple && !change.value.type->set && are_alike(command, command->next)) {
        queue->due = apply_run_of_moves(store, command, kithi_table_of(store, change.record));
        if (queue->due != command) return true;
    }
    queue->due = command->next;
    return is_simple ? apply_simple(world, command, &change) : apply_any(world, command);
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
    kithi_queue_make_due(kithi_heap_of(world), queue, 1);
    if (!is_the_first) drop_reactions(world, queue);
}

kith_status kithi_drain(kith_world *world, uint32_t depth) {
    kithi_queue *queue = &world->queue;
    kith_status first_failure = KITH_OK;
    bool has_run_away = false; /* since the last command of depth 0 */
    kithi_discard_values(&queue->in_hand, 1);
    kithi_queue_make_due(kithi_heap_of(world), queue, depth);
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
        if (KITHI_UNLIKELY(queue->first))
            kithi_queue_make_due(kithi_heap_of(world), queue, depth + 1);
    }
    kithi_queue_reset(kithi_heap_of(world), queue);
    return first_failure;
}
