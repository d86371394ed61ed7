#include "world/command.h"

#include "storage/change/mirror.h"
#include "storage/relations/sources.h"

#define NAME_OF(call, name) name,
const char kithi_call_names[][24] = {KITHI_CALLS(NAME_OF)};

enum { FEW_BIRTHS = 256 };

bool kithi_command_may_mirror(const kithi_types *types, const kithi_command *command) {
    if (!types->has_symmetric) return false;
    if (kithi_call_spawns(command->call)) return kithi_spawn_has_mirrors(command->spawn);
    return command->call == KITHI_CLONE || kithi_may_have_mirrors(types, command->id);
}

void kithi_discard_spawn(const kithi_spawn *spawn) {
    for (size_t i = 0; i < spawn->value_count; i++)
        kithi_discard_values(&spawn->values[i], spawn->count);
}

void kithi_discard_command(const kithi_types *types, const kithi_command *command) {
    kithi_value value = kithi_value_of_command(types, command);
    kithi_discard_values(&value, 1);
    if (kithi_call_spawns(command->call)) kithi_discard_spawn(command->spawn);
}

static void discard_commands(const kithi_types *types, const kithi_command *command) {
    for (; command; command = command->next) kithi_discard_command(types, command);
}

static void clear_index(kithi_heap *heap, kithi_queue_index *index) {
    kithi_clear_marks(&index->concerned.entities);
    kithi_clear_marks(&index->concerned.trees);
    kithi_clear_marks(&index->changed.entities);
    kithi_map_clear(heap, &index->values.latest);
    index->changed.births.count = index->changed.born = 0;
    index->concerned.last_seen = index->changed.last_seen = index->values.last_seen = NULL;
    index->is_in_use = false;
}

bool kithi_queue_is_loose(const kithi_queue *queue) {
    const kithi_queue_index *index = &queue->index;
    return kithi_arena_is_loose(&queue->arena) || kithi_map_is_loose(&queue->waiting.subjects) ||
           kithi_marks_are_loose(&index->concerned.entities) ||
           kithi_marks_are_loose(&index->concerned.trees) ||
           kithi_marks_are_loose(&index->changed.entities) ||
           kithi_map_is_loose(&index->values.latest);
}

KITHI_COLD void kithi_trim_queue(kithi_heap *heap, kithi_queue *queue, bool now) {
    kithi_queue_index *index = &queue->index;
    /* An arena that has shrunk has had few spawns. */
    if (now ||
        (!kithi_arena_is_loose(&queue->arena) && index->changed.births.capacity > FEW_BIRTHS))
        KITHI_ARRAY_FREE(heap, &index->changed.births);
    kithi_marks_trim(heap, &index->concerned.entities, now);
    kithi_marks_trim(heap, &index->concerned.trees, now);
    kithi_marks_trim(heap, &index->changed.entities, now);
    kithi_map_trim(heap, &index->values.latest, now);
    kithi_map_trim(heap, &queue->waiting.subjects, now);
}

static void start_afresh(kithi_heap *heap, kithi_queue *queue) {
    queue->first = NULL;
    queue->end = &queue->first;
    queue->concerns_everything = queue->waiting.first != NULL;
    if (KITHI_UNLIKELY(queue->index.is_in_use)) clear_index(heap, &queue->index);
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

KITHI_COLD void kithi_queue_free(kithi_heap *heap, const kithi_types *types, kithi_queue *queue) {
    kithi_discard_values(&queue->in_hand, 1);
    kithi_drop_old_values(queue);
    kithi_queue_make_due(heap, queue, 0);
    discard_commands(types, queue->due);
    discard_commands(types, queue->waiting.first);
    kithi_arena_free(heap, &queue->arena);
    kithi_map_clear(heap, &queue->waiting.subjects);
    kithi_trim_queue(heap, queue, true);
}
