#include "world/command.h"

const char *kithi_call_name(kithi_call call) {
    static const char names[][sizeof "kith_destroy_all"] = {
        [KITHI_ADD] = "kith_add",
        [KITHI_SET] = "kith_set",
        [KITHI_SET_MOVE] = "kith_set_move",
        [KITHI_ENSURE] = "kith_ensure",
        [KITHI_ENSURE_PRESENT] = "kith_ensure",
        [KITHI_REMOVE] = "kith_remove",
        [KITHI_DESTROY] = "kith_destroy",
        [KITHI_CREATE] = "kith_create",
        [KITHI_SPAWN] = "kith_spawn",
        [KITHI_SPAWN_MANY] = "kith_spawn_many",
        [KITHI_ADD_ALL] = "kith_add_all",
        [KITHI_SET_ALL] = "kith_set_all",
        [KITHI_REMOVE_ALL] = "kith_remove_all",
        [KITHI_DESTROY_ALL] = "kith_destroy_all",
    };
    return names[call];
}

void kithi_discard_command(const kithi_types *types, const kithi_command *command) {
    if (command->value) kithi_drop_values(kithi_type_of(types, command->id), command->value, 1);
    if (!kithi_call_spawns(command->call)) return;
    const kithi_spawn *spawn = command->spawn;
    for (size_t i = 0; i < spawn->value_count; i++)
        kithi_discard_values(&spawn->values[i], spawn->count);
}

static void reset_index(kithi_queue_index *index) {
    kithi_map_clear(&index->map);
    index->last_seen = NULL;
}

void kithi_queue_forget_applied(kithi_queue *queue) {
    if (!queue->first) queue->end = &queue->first;
    reset_index(&queue->losers);
    reset_index(&queue->values);
}

void kithi_queue_reset(kithi_queue *queue) {
    queue->first = NULL;
    kithi_queue_forget_applied(queue);
    queue->has_bulk_calls = queue->has_removals = false;
    kithi_arena_rewind(&queue->arena, queue->arena.start);
}

void kithi_queue_free(kithi_store *store, kithi_queue *queue) {
    for (const kithi_command *command = queue->first; command; command = command->next)
        kithi_discard_command(&store->types, command);
    kithi_arena_free(&store->heap, &queue->arena);
    kithi_map_free(&store->heap, &queue->losers.map);
    kithi_map_free(&store->heap, &queue->values.map);
}
