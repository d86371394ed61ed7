#include "world/events/old_value.h"

#include "base/arithmetic.h"
#include "storage/access.h"
#include "world/events/observer.h"

void kithi_exchange_value(kithi_value *value, void *present, void *old, void *spare) {
    /* The caller's value may be the old one, or borrow from it, so it is taken first. */
    kithi_place_value(value, spare);
    kithi_move_values(value->type, old, present, 1);
    kithi_move_values(value->type, present, spare, 1);
}

bool kithi_raise_set(kith_world *world, kith_entity entity, kith_id id, const void *old) {
    kithi_observers *observers = &world->core->observers;
    if (!kithi_keeps_old_values(world, kithi_known_type(&kithi_store_of(world)->types, id)))
        return kithi_raise(world, KITH_ON_SET, entity, id);
    observers->value = old ? old : kithi_value_of(kithi_find(kithi_store_of(world), entity, id));
    observers->value_is_old = true;
    const bool goes_on = kithi_raise(world, KITH_ON_SET, entity, id);
    observers->value = NULL;
    observers->value_is_old = false;
    return goes_on;
}

bool kithi_reserve_old_values(kith_world *world, kithi_type *type, size_t count) {
    const void *room = kithi_take(world, &world->scratch, kithi_bytes_for(count, type->desc.size),
                                  type->desc.align);
    world->queue.old_values = (kithi_value){.type = type, .data = room};
    world->queue.old_value_count = 0;
    return room != NULL;
}

static void *next_old_value(kithi_queue *queue) {
    queue->old_values.is_owned = true;
    return (char *)kithi_unconst(queue->old_values.data) +
           queue->old_value_count++ * queue->old_values.type->desc.size;
}

bool kithi_overwrite_keeping(kith_world *world, kithi_value *value, void *present) {
    if (!kithi_reserve_old_values(world, value->type, 2)) return false;
    char *old = next_old_value(&world->queue);
    kithi_exchange_value(value, present, old, old + value->type->desc.size);
    return true;
}

void kithi_keep_old_value(kithi_queue *queue, void *present) {
    const kithi_type *type = queue->old_values.type;
    kithi_make_any_value(type, next_old_value(queue), present, kithi_is_move_only(type));
    if (kithi_is_move_only(type)) kithi_init_values(type, present, 1);
}
