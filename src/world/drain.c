#include "world/drain.h"

#include "base/arithmetic.h"
#include "world/change.h"
#include "world/execute.h"
#include "world/report.h"
#include "world/vet.h"

/* A run is long enough to pay for its set-up, and short enough to stay in the cache. */
enum { LONGEST_RUN = 256 };

static bool apply_to_value(kith_world *world, const kithi_command *command, kithi_value *value) {
    const kithi_call call = command->call;
    kithi_change change;
    if (call > KITHI_REMOVE ||
        !kithi_is_simple_change(world, command->entity, command->id, &change))
        return kithi_execute(world, command, value);
    change.value = *value;
    const bool succeeded = call == KITHI_REMOVE ? kithi_apply_remove(world, &change)
                                                : kithi_apply_put(world, &change, call);
    *value = change.value;
    return succeeded;
}

/* It takes over the command's values. */
static bool apply(kith_world *world, const kithi_command *command) {
    if (kithi_call_spawns(command->call)) return kithi_execute_spawn(world, command->spawn);
    kithi_value value = kithi_value_of_command(&kithi_store_of(world)->types, command);
    const bool succeeded = apply_to_value(world, command, &value);
    kithi_discard_values(&value, 1);
    /* By its turn, what a call removes may have gone, which is nobody's mistake. */
    return succeeded || world->fault.code == KITHI_FAULT_MISSING;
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
static kithi_command *apply_run_of_moves(kithi_store *store, kithi_command *first) {
    if (!are_alike(first, first->next) ||
        (first->call != KITHI_REMOVE && !kithi_call_brings_a_value(first->call)) ||
        !kithi_simple_type(store, first->id))
        return first;
    const kithi_record *record = kithi_living_record(&store->entities, first->entity);
    kithi_table *from = record ? kithi_table_of(store, record) : NULL;
    kithi_table *to = from ? known_destination(store, from, first) : NULL;
    if (!to) return first;

    kith_entity entities[LONGEST_RUN];
    uint32_t count = 0;
    for (const kithi_command *command = first; count < LONGEST_RUN && are_alike(first, command);
         command = command->next) {
        record = kithi_current_record(&store->entities, command->entity);
        if (!record || record->table != from->number) break;
        entities[count++] = command->entity;
    }
    /* Growth, which can fail, is left to the single call. */
    count = (uint32_t)kithi_min(count, to->rows.capacity - to->rows.count);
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

kith_status kithi_drain(kith_world *world) {
    kithi_queue *queue = &world->queue;
    kithi_store *store = kithi_store_of(world);
    kith_status first_failure = KITH_OK;
    while (queue->first) {
        kithi_command *command = queue->first;
        queue->first = apply_run_of_moves(store, command);
        if (queue->first != command) continue;

        queue->first = command->next;
        if (apply(world, command)) continue;
        kithi_queue_forget_applied(queue);
        const kith_status status = kithi_report(world, kithi_call_name(command->call));
        if (first_failure == KITH_OK) first_failure = status;
    }
    kithi_queue_reset(queue);
    return first_failure;
}
