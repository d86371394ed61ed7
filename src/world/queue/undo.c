#include "world/queue/undo.h"

#include "query/changes/by_table.h"
#include "world/events/old_value.h"
#include "world/queue/queue.h"

typedef struct kithi_undo {
    struct kithi_undo *earlier;
    kithi_command *command;
    void *spare; /* raw memory for one value, since hooks cannot swap two */
} kithi_undo;

bool kithi_set_undoably(kith_world *world, kithi_call call, kith_entity entity, kithi_value *value,
                        void *present) {
    kithi_queue *queue = &world->queue;
    const kithi_type *type = value->type;
    kithi_command *command = kithi_new_command(world, call, value->id, present ? type : NULL);
    kithi_undo *undo = command ? kithi_take(world, &queue->arena, sizeof *undo, KITHI_ALIGN) : NULL;
    if (!undo) return false;
    *undo = (kithi_undo){.earlier = queue->undo, .command = command};
    if (present) {
        undo->spare = kithi_take(world, &queue->arena, type->desc.size, type->desc.align);
        if (!undo->spare) return false;
        kithi_exchange_value(value, present, command->value, undo->spare);
    }
    command->entity = entity;
    command->is_undoable = true;
    kithi_enqueue(queue, command);
    queue->undo = undo;
    return true;
}

void kithi_undo_sets(kith_world *world) {
    const kithi_store *store = kithi_store_of(world);
    for (const kithi_undo *undo = world->queue.undo; undo; undo = undo->earlier) {
        kithi_command *command = undo->command;
        const kithi_place place = kithi_find_if_alive(store, command->entity, command->id);
        if (!place.column) {
            /* An observer made the set, and the id has gone with the call that it heard of. Only
             * the set's event is left, with the old value, and a tag has none. */
            if (!command->value) command->entity = KITHI_NOBODY;
            command->call = KITHI_ANNOUNCE_SET;
        } else if (command->value) {
            kithi_make_any_value(place.column->type, undo->spare, kithi_value_at(place), true);
            kithi_make_any_value(place.column->type, kithi_value_at(place), command->value, true);
            command->value = undo->spare;
            kithi_note_write(store, command->entity, command->id); /* a query may have seen it */
        }
    }
    world->queue.undo = NULL;
}
