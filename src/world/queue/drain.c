#include "world/queue/drain.h"

#include "base/arithmetic.h"
#include "storage/change/fast_path.h"
#include "storage/rows/capacity.h"
#include "storage/tables/edges.h"
#include "storage/tables/move.h"
#include "world/change/execute.h"
#include "world/change/observed.h"
#include "world/errors/report.h"
#include "world/queue/postpone.h"
#include "world/queue/queue.h"
#include "world/queue/undo.h"

#include <kith/observer.h>

/* ---- Coalescing ---- */

/* A loop tends to queue the same move for one entity after another. Such commands are applied
 * together, a column at a time, with the result that they would have one by one. */

/* `b` may be NULL. */
KITHI_HOT bool are_alike(const kithi_command *a, const kithi_command *b) {
    return b && a->call == b->call && a->id == b->id;
}

/* Enough to pay for the set-up, and few enough to stay in the cache. */
enum { MOST_COALESCED = 256 };

/* NULL if the command cannot take an entity from the table at once. */
KITHI_HOT kithi_table *destination(const kithi_store *store, const kithi_table *from,
                                   const kithi_command *command) {
    return command->call == KITHI_REMOVE
               ? kithi_ready_table_without(store, from,
                                           kithi_table_column_inline(from, command->id))
               : kithi_ready_table_with(from, command->id);
}

/* Whether the commands like `first` go through all of a table in its order, which leaves no holes
 * to fill. If so, `*after` is the command that follows. */
static bool takes_whole_table(kithi_command *first, const kithi_table *from,
                              kithi_command **after) {
    const kith_entity *entity = kithi_row_entities(&from->rows);
    const kith_entity *const end = entity + from->rows.count;
    kithi_command *command = first;
    for (; entity != end && are_alike(first, command) && command->entity == *entity; entity++)
        command = command->next;
    *after = command;
    return entity == end;
}

static uint32_t move_some(kithi_store *store, const kithi_command *first, kithi_table *from,
                          kithi_table *to) {
    const size_t room = kithi_min(to->rows.capacity - to->rows.count, MOST_COALESCED);
    kith_entity entities[MOST_COALESCED];
    uint32_t count = 0;
    for (const kithi_command *command = first; count < room && are_alike(first, command);
         command = command->next) {
        const kithi_record *record = kithi_current_record(&store->entities, command->entity);
        if (!record || kithi_record_table(record) != from->number) break;
        entities[count++] = command->entity;
    }
    return count < 2 ? 0 : kithi_move_entities(store, entities, count, from, to);
}

/* Moves the values of the commands, if they have any, to the table's rows from `row` on. */
static kithi_command *deliver(kithi_command *command, const kithi_table *to, uint32_t row) {
    const kithi_column *column = kithi_table_column(to, command->id);
    for (const uint32_t end = to->rows.count; row < end; row++, command = command->next) {
        if (command->value)
            kithi_make_value(column->type, kithi_cell(column, row), command->value, true);
    }
    return command;
}

/* `first` adds or removes a quiet id of a table type, on an entity of `from`. Returns the first
 * command that it has not applied, which may be `first`. It needs no memory. */
static KITHI_NOINLINE kithi_command *coalesce(kithi_store *store, kithi_command *first,
                                              kithi_table *from) {
    kithi_table *to = destination(store, from, first);
    if (!to) return first;
    const uint32_t row = to->rows.count;
    kithi_command *after = NULL;
    if (from->rows.count > to->rows.capacity - row || !takes_whole_table(first, from, &after))
        return move_some(store, first, from, to) ? deliver(first, to, row) : first;

    kithi_move_table(store, from, to,
                     row == 0 && !kithi_rows_are_packed(&from->rows) &&
                         !kithi_rows_are_packed(&to->rows));
    return first->value ? deliver(first, to, row) : after;
}

/* ---- Fusing ---- */

/* Several adds on one entity, or several removals, move it once. Passing through a table would
 * leave no trace in its rows, since the entity would come and go as its last row. */

/* Where a command that follows `first` would take the entity from a table; NULL if it does not
 * fuse. Values with hooks are dropped in the order of the calls. */
KITHI_HOT kithi_table *next_stop(const kithi_store *store, const kithi_command *first,
                                 const kithi_command *command, const kithi_table *table) {
    if (!command || command->entity != first->entity) return NULL;
    const bool removes = first->call == KITHI_REMOVE;
    if (removes ? command->call != KITHI_REMOVE : !kithi_call_brings_a_value(command->call))
        return NULL;
    const kithi_type *type = kithi_quiet_type(store, command->id);
    return !type || (removes && type->has_hooks) ? NULL : destination(store, table, command);
}

/* As coalesce(). */
static KITHI_NOINLINE kithi_command *fuse(kithi_store *store, kithi_command *first,
                                          kithi_table *from) {
    kithi_table *to = from;
    kithi_command *end = first;
    for (kithi_table *next; (next = next_stop(store, first, end, to)); end = end->next) {
        to = next;
        /* The collector and `changed` queries see the table as used, as by single moves. */
        to->gained_at = store->clock;
        to->rows.peak = (uint32_t)kithi_max(to->rows.peak, to->rows.count + 1);
    }
    if (end == first) return first;
    const uint32_t row = to->rows.count;
    kithi_move_entities(store, &first->entity, 1, from, to);
    for (const kithi_command *command = first; command != end; command = command->next) {
        if (!command->value) continue;
        const kithi_column *column = kithi_table_column_inline(to, command->id);
        kithi_make_value(column->type, kithi_cell(column, row), command->value, true);
    }
    return end;
}

/* ---- Draining ---- */

/* By its turn, what a call removes may have gone, which is nobody's mistake. */
static bool only_found_nothing(const kith_world *world) {
    return world->fault.code == KITHI_FAULT_MISSING;
}

/* kithi_try_spawn() copies values, which only for plain bytes is as good as taking them over. */
static bool try_spawn(kithi_store *store, const kithi_spawn *spawn) {
    kith_value values[KITHI_FEW_VALUES];
    if (spawn->count > 1 || spawn->value_count > KITHI_FEW_VALUES) return false;
    for (size_t i = 0; i < spawn->value_count; i++) {
        const kithi_value *value = &spawn->values[i];
        if (value->type->has_hooks) return false;
        values[i] = (kith_value){.id = value->id, .data = value->data};
    }
    return kithi_try_spawn(store, values, spawn->value_count, *spawn->claimed) != KITH_NULL;
}

KITHI_HOT kithi_try try_observed(kith_world *world, const kithi_command *command) {
    if (command->call == KITHI_DESTROY) return kithi_try_observed_destroy(world, command->entity);
    if (command->call == KITHI_REMOVE)
        return kithi_try_observed_remove(world, command->entity, command->id);
    return kithi_call_brings_a_value(command->call)
               ? kithi_try_observed_put(world, command->call, command->entity, command->id,
                                        command->value, true)
               : KITHI_NOT_TRIED;
}

/* Applies a command that has no quiet fast path, and takes over its values. */
static KITHI_NOINLINE bool apply_any(kith_world *world, const kithi_command *command) {
    if (kithi_call_spawns(command->call))
        return try_spawn(kithi_store_of(world), command->spawn) ||
               kithi_execute_spawn(world, command->spawn);
    const kithi_try tried = try_observed(world, command);
    if (tried) return tried == KITHI_DONE;
    kithi_value *value = &world->queue.in_hand;
    *value = kithi_value_of_command(&kithi_store_of(world)->types, command);
    const bool succeeded = kithi_execute(world, command, value);
    kithi_discard_values(value, 1);
    return succeeded || only_found_nothing(world);
}

/* Applies the first command, with any that coalesce with it, and takes them off the queue. */
KITHI_HOT bool apply_first(kith_world *world, kithi_queue *queue) {
    kithi_store *store = kithi_store_of(world);
    kithi_command *command = queue->due;
    const bool removes = command->call == KITHI_REMOVE;
    kithi_fast_args one;
    const bool is_fast = (removes || kithi_call_brings_a_value(command->call)) &&
                         kithi_has_fast_path(store, command->entity, command->id, &one);
    const kithi_command *next = command->next;
    if (is_fast && !one.type->set && next &&
        (next->entity == command->entity || are_alike(command, next)) && !queue->waiting.first) {
        queue->due = (next->entity == command->entity ? fuse : coalesce)(
            store, command, kithi_table_of(store, one.record));
        if (queue->due != command) return true;
    }
    queue->due = command->next;
    if (is_fast && (removes ? kithi_try_remove(store, one)
                            : kithi_try_add_inline(store, one, command->value, true)))
        return true;
    return apply_any(world, command);
}

/* Puts what has been queued since the last time in front of what is due. */
static KITHI_NOINLINE void take_over(kith_world *world, uint32_t depth) {
    kithi_undo_sets(world);
    kithi_queue_make_due(world->heap, &world->queue, depth);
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

/* A loop that the error callback leaves open is closed, before the entities change under it. */
static KITHI_COLD kith_status report(kith_world *world, kithi_call call) {
    const kith_status status = kithi_report(world, kithi_call_name(call));
    kithi_drop_loops(world, 0, UINT64_MAX);
    kithi_force_defer(world); /* it may have called kith_unwind() */
    return status;
}

/* What the error callback then asks for starts afresh, unless it has already led to a runaway. */
static KITHI_COLD void end_runaway(kith_world *world, kithi_queue *queue, bool is_the_first) {
    const kithi_call call = queue->due->call;
    drop_reactions(world, queue);
    KITHI_FAIL(&world->fault, KITHI_FAULT_LIMIT, .text = "levels of observers that feed observers",
               .number = KITH_MAX_OBSERVER_DEPTH);
    report(world, call);
    take_over(world, 1);
    if (!is_the_first) drop_reactions(world, queue);
}

kith_status kithi_drain(kith_world *world, uint32_t depth) {
    kithi_queue *queue = &world->queue;
    kith_status first_failure = KITH_OK;
    bool has_run_away = false; /* since the last command of depth 0 */
    kithi_discard_values(&queue->in_hand, 1);
    take_over(world, depth);
    for (;;) {
        if (KITHI_UNLIKELY(queue->waiting.first)) kithi_resume(world);
        if (!queue->due) break;
        const kithi_call call = queue->due->call;
        depth = queue->due->depth;
        has_run_away &= depth > 0;
        if (KITHI_UNLIKELY(depth > KITH_MAX_OBSERVER_DEPTH)) {
            end_runaway(world, queue, !has_run_away);
            has_run_away = true;
            continue;
        }
        if (depth > 0 && kithi_postpone_first(world)) continue;
        if (KITHI_UNLIKELY(!apply_first(world, queue))) {
            const kith_status status = report(world, call);
            if (first_failure == KITH_OK && depth == 0) first_failure = status;
        }
        if (KITHI_UNLIKELY(queue->first)) take_over(world, depth + 1);
    }
    kithi_queue_reset(world->heap, queue);
    return first_failure;
}
