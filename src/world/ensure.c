/* kith_ensure(), which must give out a value even while its arrival is queued. */
#include "query/changed.h"
#include "world/apply.h"
#include "world/execute.h"
#include "world/foresight.h"
#include "world/hold.h"
#include "world/queue.h"
#include "world/vet.h"

#include <kith/entity.h>

static bool ensure_now(kith_world *world, kith_entity entity, kithi_value *value, void **data) {
    kithi_store *store = kithi_store_of(world);
    kithi_single one;
    const bool succeeded =
        (kithi_find_single(store, entity, value->id, &one) &&
         (kithi_locate_single(store, one).column || kithi_try_add(store, one, NULL, false))) ||
        kithi_execute(
            world,
            &(kithi_command){.call = KITHI_ENSURE_PRESENT, .entity = entity, .id = value->id},
            value);
    /* Observers may move the value, or take it away again. */
    if (world->is_queueing) kithi_apply_reactions(world);
    if (succeeded)
        *data = kithi_value_of(kithi_find_if_alive(kithi_store_of(world), entity, value->id));
    return succeeded;
}

/* Queues a value that starts as the initial one, or as what a queued clone is going to copy. */
static bool queue_value(kith_world *world, kith_entity entity, kithi_value *value,
                        kithi_forecast forecast, void **data) {
    kithi_heirloom *heirloom = NULL;
    if (forecast.is_present && forecast.value && !kithi_is_move_only(value->type)) {
        heirloom = kithi_take(world, &world->queue.arena, sizeof *heirloom, KITHI_ALIGN);
        if (!heirloom) return false;
        value->data = forecast.value;
    }
    const kithi_command *command = kithi_queue_command(
        world, &(kithi_command){.call = KITHI_ENSURE, .entity = entity, .id = value->id}, value);
    if (!command) return false;
    *data = command->value;
    if (heirloom) {
        *heirloom = (kithi_heirloom){forecast.through->heirlooms, value->type, command->value};
        forecast.through->heirlooms = heirloom;
    }
    return true;
}

/* Gives the value that the entity will have once the queue is applied. */
static bool ensure_queued(kith_world *world, kith_entity entity, kithi_value *value, void **data) {
    const bool is_shared = value->type->desc.shared;
    kithi_forecast forecast;
    if (!kithi_forecast_for(world, entity, value->id, &forecast)) return false;
    if (forecast.is_present && (is_shared || !forecast.through)) {
        *data = forecast.value;
        return !world->queue.may_remove_anything || is_shared ||
               kithi_queue_command(world,
                                   &(kithi_command){.call = KITHI_ENSURE_PRESENT,
                                                    .entity = entity,
                                                    .id = value->id},
                                   value);
    }
    return is_shared ? KITHI_FAIL(&world->fault, KITHI_FAULT_SHARED, .id = value->id)
                     : queue_value(world, entity, value, forecast, data);
}

void *kith_ensure(kith_world *world, kith_entity entity, kith_id id) {
    if (!kithi_admits(world, __func__)) return NULL;
    kithi_value value;
    void *data = NULL;
    const bool succeeded =
        kithi_vet_not_worker(world) && kithi_vet_addition(world, entity, id, &value) &&
        ((world->is_queueing ? ensure_queued : ensure_now)(world, entity, &value, &data) ||
         kithi_fail_reserving(world, entity, id));
    if (succeeded && data && kithi_is_alive(kithi_store_of(world), entity))
        kithi_note_write(kithi_store_of(world), entity, id);
    if (succeeded) return data;
    kithi_report_on(world, __func__, entity);
    return NULL;
}
