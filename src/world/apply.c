#include "world/apply.h"

#include "storage/removal.h"
#include "storage/rules.h"
#include "world/change.h"
#include "world/select.h"
#include "world/vet.h"

bool kithi_put_on_runs(kith_world *world, kithi_run *runs, kithi_value *value, bool overwrites) {
    kithi_store *store = kithi_store_of(world);
    kithi_put put = {.runs = runs, .value = value, .overwrites = overwrites};
    if (kithi_is_pair(value->id) && !kithi_check_put(store, &put, &world->fault)) return false;
    void *room = NULL;
    if (value->data && !value->is_owned) {
        room = kithi_take(world, &world->scratch, value->type->desc.size, value->type->desc.align);
        if (!room) return false;
    }
    if (!kithi_finish_reserving(world, kithi_reserve_put(store, &put, &world->fault))) return false;
    if (!put.has_takers) return true;
    if (room) kithi_stage_value(value, room);
    kithi_commit_put(store, &put);
    return true;
}

bool kithi_remove_from_runs(kith_world *world, kithi_run *runs, kith_id pattern) {
    kithi_store *store = kithi_store_of(world);
    if (!kithi_check_removal(store, runs, pattern, &world->fault) ||
        !kithi_finish_reserving(world,
                                kithi_reserve_removal(store, runs, pattern, &world->fault))) {
        return false;
    }
    kithi_commit_removal(store, runs, pattern);
    return true;
}

/* Whether the entity can have the id by this call at all. An object has only its own value, and
 * others reach a shared type only by holding an object. */
static bool check_kind(kith_world *world, kithi_call call, kith_entity entity,
                       const kithi_value *value, kithi_place present) {
    const bool holds = call == KITHI_SHARE || call == KITHI_LINK;
    const bool is_own_value = present.column && !kithi_object_at(present);
    if ((holds || !is_own_value) &&
        !kithi_vet_ordinary(world, entity, "have anything but its value"))
        return false;
    return !value->type->desc.shared || holds || is_own_value ||
           (present.column && kithi_call_ensures(call)) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_SHARED, .entity = entity, .id = value->id);
}

bool kithi_put_on_entity(kith_world *world, kithi_call call, kith_entity entity,
                         kithi_value *value) {
    const kith_id id = value->is_share ? kith_id_type(value->id) : value->id;
    const kithi_place present = kithi_find(kithi_store_of(world), entity, id);
    if (!check_kind(world, call, entity, value, present)) return false;
    if (!present.column) {
        kithi_run run = kithi_select_one(world, &entity);
        return kithi_put_on_runs(world, &run, value, kithi_call_sets(call)) ||
               kithi_fail_reserving(world, entity, id);
    }
    if (!kithi_call_sets(call) && !kithi_call_ensures(call)) {
        return KITHI_FAIL(&world->fault, call == KITHI_ADD ? KITHI_FAULT_EXISTS : KITHI_FAULT_HELD,
                          .entity = entity, .id = id);
    }
    return call == KITHI_ENSURE_PRESENT ||
           kithi_apply_overwrite(world, entity, value, kithi_value_at(present));
}

bool kithi_remove_from_entity(kith_world *world, kithi_call call, kith_entity entity,
                              kith_id pattern) {
    if (!kithi_find(kithi_store_of(world), entity, pattern).column) {
        return call == KITHI_DETACH ||
               KITHI_FAIL(&world->fault, KITHI_FAULT_MISSING, .entity = entity, .id = pattern);
    }
    kithi_run run = kithi_select_one(world, &entity);
    return kithi_vet_ordinary(world, entity, "lose its value") &&
           (kithi_remove_from_runs(world, &run, pattern) ||
            kithi_fail_reserving(world, entity, pattern));
}

const kith_entity *kithi_apply_spawn(kith_world *world, kithi_spawn *spawn) {
    kithi_store *store = kithi_store_of(world);
    for (size_t i = 0; i < spawn->value_count; i++) {
        if (kithi_is_pair(spawn->values[i].id) &&
            !kithi_check_target(store, &spawn->values[i], &world->fault))
            return NULL;
    }
    if (!kithi_finish_reserving(world, kithi_reserve_spawn(store, spawn, NULL, &world->fault)))
        return NULL;
    return kithi_commit_spawn(store, spawn);
}
