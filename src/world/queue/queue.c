#include "world/queue/queue.h"

#include "world/workers.h"

KITHI_NOINLINE kithi_command *kithi_new_command(kith_world *world, kithi_call call, kith_id id,
                                                const kithi_type *type) {
    const kithi_command_layout layout =
        kithi_lay_out_command(type ? type->desc.size : 0, type ? type->desc.align : 1);
    kithi_command *command =
        kithi_take_inline(world, &world->queue.arena, layout.size, layout.align);
    if (command)
        *command = (kithi_command){
            .call = call, .id = id, .value = type ? (char *)command + layout.value_offset : NULL};
    return command;
}

bool kithi_queue_destroy_many(kith_world *world, const kith_entity *entities, size_t count) {
    kithi_command *command = kithi_new_command(world, KITHI_DESTROY_MANY, KITH_NULL, NULL);
    kith_entity *victims =
        command ? kithi_take(world, &world->queue.arena, count * sizeof *victims, KITHI_ALIGN)
                : NULL;
    if (!victims) return false;
    command->victims = memcpy(victims, entities, count * sizeof *victims);
    command->victim_count = count;
    kithi_enqueue(&world->queue, command);
    return true;
}

/* A queued spawn lies in one piece: this, its values, and its handles. */
typedef struct spawn_command {
    kithi_command command;
    kithi_spawn spawn;
    kithi_value values[];
} spawn_command;

KITHI_HOT size_t size_of_spawn(size_t value_count, size_t count) {
    return sizeof(spawn_command) + value_count * sizeof(kithi_value) + count * sizeof(kith_entity);
}

KITHI_HOT kith_entity *handles_of(spawn_command *made, size_t value_count) {
    return (kith_entity *)(made->values + value_count);
}

KITHI_HOT void enqueue_spawn(kith_world *world, spawn_command *made, kithi_call call,
                             size_t value_count, uint32_t count) {
    made->spawn =
        (kithi_spawn){made->values, value_count, count, .claimed = handles_of(made, value_count)};
    made->command = (kithi_command){.call = call, .spawn = &made->spawn};
    kithi_enqueue(&world->queue, &made->command);
}

/* Copies a plain component of plain bytes to the arena. */
KITHI_HOT bool try_value(kith_world *world, const kith_value *given, kithi_value *value) {
    kithi_type *type = kithi_simple_type(kithi_store_of(world), given->id);
    if (!type || type->has_hooks) return false;
    const size_t size = type->desc.size;
    void *room = size ? kithi_arena_try_take(&world->queue.arena, size, type->desc.align) : NULL;
    if (room) kithi_make_value(type, room, given->data, false);
    *value = (kithi_value){given->id, type, room, size, .is_owned = room != NULL};
    return room || !size;
}

kith_entity kithi_try_queue_spawn(kith_world *world, kithi_call call, const kith_value *values,
                                  size_t value_count) {
    kithi_arena *arena = &world->queue.arena;
    const kithi_arena_mark mark = arena->at;
    spawn_command *made =
        value_count <= KITHI_FEW_VALUES
            ? kithi_arena_try_take(arena, size_of_spawn(value_count, 1), KITHI_ALIGN)
            : NULL;
    size_t placed = 0;
    while (made && placed < value_count && try_value(world, &values[placed], &made->values[placed]))
        placed++;
    if (!made || placed < value_count ||
        !kithi_claim_handles(world, handles_of(made, value_count), 1)) {
        arena->at = mark;
        return KITH_NULL;
    }
    kithi_sort_values(made->values, value_count);
    enqueue_spawn(world, made, call, value_count, 1);
    return *made->spawn.claimed;
}

/* A copy of a spawn, whose values have room for one each and are not yet made. */
static spawn_command *room_for_spawn(kith_world *world, const kithi_spawn *spawn) {
    kithi_arena *arena = &world->queue.arena;
    spawn_command *copy =
        kithi_take(world, arena, size_of_spawn(spawn->value_count, spawn->count), KITHI_ALIGN);
    if (!copy) return NULL;
    for (size_t i = 0; i < spawn->value_count; i++) {
        kithi_value *value = &copy->values[i];
        const kith_type_desc *desc = &spawn->values[i].type->desc;
        *value = (kithi_value){.id = spawn->values[i].id,
                               .type = spawn->values[i].type,
                               .turn = spawn->values[i].turn};
        if (desc->size == 0) continue;
        value->data =
            kithi_take(world, arena, kithi_bytes_for(spawn->count, desc->size), desc->align);
        value->stride = desc->size;
        value->is_owned = true;
        if (!value->data) return NULL;
    }
    return copy;
}

bool kithi_queue_spawn(kith_world *world, kithi_call call, const kithi_spawn *spawn,
                       kith_entity *out) {
    size_t capacity = 0; /* asked for only so that the limit is met before memory runs out */
    if (!kithi_capacity_for_handles(&kithi_store_of(world)->entities, spawn->count, &capacity,
                                    &world->fault))
        return false;
    spawn_command *copy = room_for_spawn(world, spawn);
    kith_entity *handles = copy ? handles_of(copy, spawn->value_count) : NULL;
    if (!handles || !kithi_claim_handles(world, handles, spawn->count)) return false;

    for (size_t i = 0; i < spawn->value_count; i++) {
        void *room = kithi_unconst(copy->values[i].data);
        if (room) kithi_place_values(&spawn->values[i], room, spawn->count);
    }
    enqueue_spawn(world, copy, call, spawn->value_count, spawn->count);
    if (out) kithi_copy_bytes(out, handles, spawn->count * sizeof *out);
    return true;
}

bool kithi_queue_clone(kith_world *world, kithi_clone_order *order) {
    kithi_command *command = kithi_new_command(
        world, order->is_instance ? KITHI_INSTANTIATE : KITHI_CLONE, KITH_NULL, NULL);
    kithi_clone_order *clone =
        command ? kithi_take(world, &world->queue.arena, sizeof *clone, KITHI_ALIGN) : NULL;
    if (!clone || !kithi_claim_handles(world, &order->copy, 1)) return false;
    *clone = *order;
    command->clone = clone;
    kithi_enqueue(&world->queue, command);
    return true;
}

static bool keep_name(kith_world *world, kithi_command *command) {
    if (command->call != KITHI_SET_NAME || !command->name) return true;
    const size_t size = strlen(command->name) + 1;
    char *copy = kithi_take(world, &world->queue.arena, size, 1);
    if (copy) command->name = memcpy(copy, command->name, size);
    return copy != NULL;
}

const kithi_command *kithi_queue_command(kith_world *world, const kithi_command *given,
                                         kithi_value *value) {
    const bool has_value =
        value->data || ((kithi_call_brings_a_value(given->call) || kithi_call_emits(given->call)) &&
                        !kithi_is_tag(value->type));
    kithi_command *command =
        kithi_new_command(world, given->call, given->id, has_value ? value->type : NULL);
    if (!command) return NULL;
    void *room = command->value;
    *command = *given;
    if (!keep_name(world, command)) return NULL;
    if (has_value) kithi_place_value(value, command->value = room);
    kithi_enqueue(&world->queue, command);
    return command;
}
