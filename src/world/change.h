/* The fast path of apply.h, for a simple id on one ordinary entity (see vet.h). It checks what the
 * change meets, reserves, and commits, all inline. */
#ifndef KITHI_WORLD_CHANGE_H
#define KITHI_WORLD_CHANGE_H

#include "storage/commit.h"
#include "world/news.h"

KITHI_HOT kithi_place kithi_locate_change(const kith_world *world, const kithi_change *change) {
    return kithi_locate(kithi_store_of(world), change->record, change->entity, change->value.type,
                        change->value.id);
}

/* Fills in a fault about a change, and is false. */
KITHI_HOT bool kithi_fail_change(kith_world *world, kithi_fault_code code,
                                 const kithi_change *change) {
    return KITHI_FAIL(&world->fault, code, .entity = change->entity, .id = change->value.id);
}

/* Makes a fault that memory ran out say for what, and is false. */
KITHI_HOT bool kithi_fail_reserving(kith_world *world, kith_entity entity, kith_id id) {
    return world->fault.code == KITHI_FAULT_MEMORY &&
           KITHI_FAIL(&world->fault, KITHI_FAULT_MEMORY_FOR_ID, .entity = entity, .id = id);
}

/* For a type with a drop hook. */
bool kithi_overwrite_owning(kith_world *world, kithi_value *value, void *present);

KITHI_HOT bool kithi_apply_overwrite(kith_world *world, kith_entity entity, kithi_value *value,
                                     void *present) {
    if (!present || present == value->data) return true;
    if (KITHI_UNLIKELY(value->type->desc.hooks.drop))
        return kithi_overwrite_owning(world, value, present) ||
               kithi_fail_reserving(world, entity, value->id);
    kithi_place_value(value, present);
    return true;
}

/* The id is absent. */
KITHI_HOT bool kithi_apply_add(kith_world *world, kithi_change *change) {
    kithi_store *store = kithi_store_of(world);
    if (!kithi_finish_reserving(world, kithi_reserve_add(store, change, &world->fault)))
        return kithi_fail_reserving(world, change->entity, change->value.id);
    kithi_commit_add(store, change);
    return true;
}

/* Any of the calls that add an id; they differ in what they do when it is present. */
KITHI_HOT bool kithi_apply_put(kith_world *world, kithi_change *change, kithi_call call) {
    const kithi_place place = kithi_locate_change(world, change);
    if (!place.column) return kithi_apply_add(world, change);
    if (call == KITHI_ADD) return kithi_fail_change(world, KITHI_FAULT_EXISTS, change);
    return call == KITHI_ENSURE_PRESENT ||
           kithi_apply_overwrite(world, change->entity, &change->value, kithi_value_at(place));
}

KITHI_HOT bool kithi_apply_remove(kith_world *world, kithi_change *change) {
    kithi_store *store = kithi_store_of(world);
    const kithi_place place = kithi_locate_change(world, change);
    if (!place.column) return kithi_fail_change(world, KITHI_FAULT_MISSING, change);
    if (!kithi_finish_reserving(world, kithi_reserve_remove(store, change, place, &world->fault)))
        return kithi_fail_reserving(world, change->entity, change->value.id);
    kithi_commit_remove(store, change);
    return true;
}

#endif
