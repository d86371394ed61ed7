/* Puts checked calls on the queue. A value is copied or moved there at once, so a call that is
 * queued needs nothing more of its caller. Each fails only for memory, and then queues nothing. */
#ifndef KITHI_WORLD_QUEUE_QUEUE_H
#define KITHI_WORLD_QUEUE_QUEUE_H

#include "base/arithmetic.h"
#include "storage/change/fast_path.h"
#include "world/view.h"

/* A command's value lies behind it, in one piece of the arena. */
typedef struct kithi_command_layout {
    size_t value_offset, size, align;
} kithi_command_layout;

KITHI_HOT kithi_command_layout kithi_lay_out_command(size_t value_size, size_t value_align) {
    const size_t offset = kithi_align_up(sizeof(kithi_command), value_align);
    return (kithi_command_layout){offset, offset + value_size, kithi_max(value_align, KITHI_ALIGN)};
}

/* Makes a command, with room for a value of `type` unless that is NULL. It is not yet queued. */
kithi_command *kithi_new_command(kith_world *world, kithi_call call, kith_id id,
                                 const kithi_type *type);

KITHI_HOT void kithi_enqueue(kithi_queue *queue, kithi_command *command) {
    *queue->end = command;
    queue->end = &command->next;
}

/* The fast paths, for while the arena's chunk has room. False if they have done nothing. */

/* Queues an add or a set. Even an initial value is made now, so that kith_ensure() can give it out.
 */
KITHI_HOT bool kithi_try_queue_put(kithi_queue *queue, kithi_call call, kithi_fast_args one,
                                   const void *data) {
    const kith_type_desc *desc = &one.type->desc;
    const kithi_command_layout layout = kithi_lay_out_command(desc->size, desc->align);
    kithi_command *command = kithi_arena_try_take(&queue->arena, layout.size, layout.align);
    if (!command) return false;
    *command = (kithi_command){.call = call,
                               .entity = one.entity,
                               .id = desc->id,
                               .value = desc->size ? (char *)command + layout.value_offset : NULL};
    kithi_enqueue(queue, command);
    if (desc->size) kithi_make_value(one.type, command->value, data, kithi_call_moves(call));
    return true;
}

/* Queues the removal of an id, or the entity's destruction. */
KITHI_HOT bool kithi_try_queue_removal(kithi_queue *queue, kithi_call call, kith_entity entity,
                                       kith_id id) {
    kithi_command *command = kithi_arena_try_take(&queue->arena, sizeof *command, KITHI_ALIGN);
    if (!command) return false;
    *command = (kithi_command){.call = call, .entity = entity, .id = id};
    kithi_enqueue(queue, command);
    return true;
}

enum { KITHI_FEW_VALUES = 16 };

/* Queues the spawn of one entity with a few plain components, and returns its handle. The values
 * are a caller's, not yet checked. */
kith_entity kithi_try_queue_spawn(kith_world *world, kithi_call call, const kith_value *values,
                                  size_t value_count);

bool kithi_queue_destroy_many(kith_world *world, const kith_entity *entities, size_t count);

/* Queues a spawn. It issues the handles now, and writes them to `out`, unless that is NULL. */
bool kithi_queue_spawn(kith_world *world, kithi_call call, const kithi_spawn *spawn,
                       kith_entity *out);

/* Queues a clone, and issues the copy's handle now. */
bool kithi_queue_clone(kith_world *world, kithi_clone_order *order);

/* Queues any other call. `value` is its id and its data. NULL on failure. */
const kithi_command *kithi_queue_command(kith_world *world, const kithi_command *given,
                                         kithi_value *value);

#endif
