#include "world/command.h"

void kithi_discard_spawn(const kithi_spawn *spawn) {
    for (size_t i = 0; i < spawn->value_count; i++)
        kithi_discard_values(&spawn->values[i], spawn->count);
}

static void reset_index(kithi_heap *heap, kithi_queue_index *index) {
    kithi_map_clear(heap, &index->map);
    index->last_seen = NULL;
}

void kithi_discard_command(const kithi_types *types, const kithi_command *command) {
    kithi_value value = kithi_value_of_command(types, command);
    kithi_discard_values(&value, 1);
    if (kithi_call_spawns(command->call)) kithi_discard_spawn(command->spawn);
}

static void discard_commands(const kithi_types *types, const kithi_command *command) {
    for (; command; command = command->next) kithi_discard_command(types, command);
}

static void start_afresh(kithi_heap *heap, kithi_queue *queue) {
    queue->first = NULL;
    queue->end = &queue->first;
    queue->concerns_everything = queue->waiting.first != NULL;
    reset_index(heap, &queue->concerned);
    reset_index(heap, &queue->values);
}

void kithi_queue_make_due(kithi_heap *heap, kithi_queue *queue, uint32_t depth) {
    for (kithi_command *command = queue->first; depth && command; command = command->next)
        command->depth = (uint16_t)depth;
    *queue->end = queue->due;
    queue->due = queue->first;
    start_afresh(heap, queue);
}

void kithi_queue_reset(kithi_heap *heap, kithi_queue *queue) {
    start_afresh(heap, queue);
    kithi_arena_rewind(&queue->arena, queue->arena.start);
}

void kithi_queue_free(kithi_heap *heap, const kithi_types *types, kithi_queue *queue) {
    kithi_discard_values(&queue->in_hand, 1);
    kithi_queue_make_due(heap, queue, 0);
    discard_commands(types, queue->due);
    discard_commands(types, queue->waiting.first);
    kithi_map_free(heap, &queue->waiting.subjects);
    kithi_arena_free(heap, &queue->arena);
    kithi_map_free(heap, &queue->concerned.map);
    kithi_map_free(heap, &queue->values.map);
}
