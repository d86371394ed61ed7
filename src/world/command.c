#include "world/command.h"

const char *kithi_call_name(kithi_call call) {
    static const char names[][sizeof "kith_object_release"] = {
#define NAME_OF(call, name) name,
        KITHI_CALLS(NAME_OF)
#undef NAME_OF
    };
    return names[call];
}

bool kithi_command_removes(const kithi_types *types, const kithi_command *command) {
    if (!kithi_call_sets(command->call))
        return command->call == KITHI_REMOVE || command->call == KITHI_DETACH ||
               command->call == KITHI_DESTROY;
    return kithi_is_pair(command->id) && kithi_known_type(types, command->id)->desc.exclusive;
}

void kithi_discard_spawn(const kithi_spawn *spawn) {
    for (size_t i = 0; i < spawn->value_count; i++)
        kithi_discard_values(&spawn->values[i], spawn->count);
}

static void reset_index(kithi_heap *heap, kithi_queue_index *index) {
    kithi_map_clear(heap, &index->map);
    index->last_seen = NULL;
}

void kithi_queue_forget_applied(kithi_heap *heap, kithi_queue *queue) {
    if (!queue->first) queue->end = &queue->first;
    reset_index(heap, &queue->losers);
    reset_index(heap, &queue->values);
}

void kithi_queue_reset(kithi_heap *heap, kithi_queue *queue) {
    queue->first = NULL;
    kithi_queue_forget_applied(heap, queue);
    queue->may_remove_anything = queue->has_removals = false;
    kithi_arena_rewind(&queue->arena, queue->arena.start);
}

void kithi_queue_free(kithi_store *store, kithi_queue *queue) {
    for (const kithi_command *command = queue->first; command; command = command->next) {
        kithi_value value = kithi_value_of_command(&store->types, command);
        kithi_discard_values(&value, 1);
        if (kithi_call_spawns(command->call)) kithi_discard_spawn(command->spawn);
    }
    kithi_arena_free(&store->heap, &queue->arena);
    kithi_map_free(&store->heap, &queue->losers.map);
    kithi_map_free(&store->heap, &queue->values.map);
}
