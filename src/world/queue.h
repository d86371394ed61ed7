/* Puts vetted calls on the queue. A value is copied or moved there at once, so a call that is
 * queued needs nothing more of its caller. Each fails only for memory, and then queues nothing. */
#ifndef KITHI_WORLD_QUEUE_H
#define KITHI_WORLD_QUEUE_H

#include "base/arithmetic.h"
#include "world/view.h"

/* Room for a command and, behind it, a value of this type if it is not NULL. */
KITHI_HOT kithi_command *kithi_new_command(kith_world *world, kithi_call call, kith_id id,
                                           const kithi_type *type) {
    const size_t align = type ? kithi_max(type->desc.align, KITHI_ALIGN) : KITHI_ALIGN;
    const size_t offset = kithi_align_up(sizeof(kithi_command), align);
    char *room =
        kithi_take(world, &world->queue.arena, offset + (type ? type->desc.size : 0), align);
    if (!room) return NULL;
    kithi_command *command = (kithi_command *)(void *)room;
    *command = (kithi_command){.call = call, .id = id, .value = type ? room + offset : NULL};
    return command;
}

KITHI_HOT void kithi_enqueue(kithi_queue *queue, kithi_command *command) {
    *queue->end = command;
    queue->end = &command->next;
}

/* A call that adds or sets. Even an initial value is made now, so that kith_ensure() can give it
 * out. */
KITHI_HOT kithi_command *kithi_queue_put(kith_world *world, kithi_call call, kith_entity entity,
                                         kithi_value *value) {
    kithi_command *command =
        kithi_new_command(world, call, value->id, kithi_is_tag(value->type) ? NULL : value->type);
    if (!command) return NULL;
    command->entity = entity;
    if (command->value) kithi_place_value(value, command->value);
    kithi_enqueue(&world->queue, command);
    return command;
}

/* A call on one entity that has no value. */
KITHI_HOT bool kithi_queue_bare(kith_world *world, kithi_call call, kith_entity entity,
                                kith_id id) {
    kithi_command *command = kithi_new_command(world, call, id, NULL);
    if (!command) return false;
    command->entity = entity;
    world->queue.has_removals |= call != KITHI_ENSURE_PRESENT;
    kithi_enqueue(&world->queue, command);
    return true;
}

bool kithi_queue_destroy_many(kith_world *world, const kith_entity *entities, size_t count);

/* Issues the handles now, and returns them; NULL on failure. */
const kith_entity *kithi_queue_spawn(kith_world *world, kithi_call call, const kithi_spawn *spawn);

/* Issues the copy's handle now. */
bool kithi_queue_clone(kith_world *world, kith_entity original, kith_entity *copy);

/* Any other call. */
bool kithi_queue_command(kith_world *world, const kithi_command *given, kithi_value *value);

#endif
