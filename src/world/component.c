/* The calls that add, set and remove one id. Each vets, then queues or applies. */
#include "world/change.h"
#include "world/foresight.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/vet.h"

#include <kith/entity.h>

/* Where the value is now; nowhere for an entity whose spawn is queued. */
static kithi_place place_now(const kith_world *world, const kithi_change *change) {
    return change->record->table == KITHI_CLAIMED_SLOT ? (kithi_place){0}
                                                       : kithi_locate_change(world, change);
}

KITHI_HOT bool queue_put(kith_world *world, kithi_change *change, kithi_call call) {
    /* Overwriting changes no structure, so it need not wait unless that would put it out of turn.
     */
    const kithi_place place = call == KITHI_ADD ? (kithi_place){0} : place_now(world, change);
    if (place.column && !kithi_queue_may_remove_from(world, change->entity))
        return kithi_apply_overwrite(world, change, kithi_value_at(place));
    return kithi_queue_put(world, call, change->entity, &change->value) ||
           kithi_fail_reserving(world, change);
}

KITHI_HOT kith_status put(kith_world *world, kith_entity entity, kith_id id, const void *data,
                          kithi_call call) {
    if (!world) return KITH_ERR_ARGUMENT;
    kithi_change change;
    const bool succeeded = kithi_vet_change(world, entity, id, &change) &&
                           kithi_vet_data(world, &change.value, data, call == KITHI_SET_MOVE) &&
                           (world->is_queueing ? queue_put(world, &change, call)
                                               : kithi_apply_put(world, &change, call));
    return succeeded ? KITH_OK : kithi_report(world, kithi_call_name(call));
}

kith_status kith_add(kith_world *world, kith_entity entity, kith_id id, const void *value) {
    return put(world, entity, id, value, KITHI_ADD);
}

kith_status kith_set(kith_world *world, kith_entity entity, kith_id id, const void *value) {
    return put(world, entity, id, value, KITHI_SET);
}

kith_status kith_set_move(kith_world *world, kith_entity entity, kith_id id, void *value) {
    return put(world, entity, id, value, KITHI_SET_MOVE);
}

kith_status kith_remove(kith_world *world, kith_entity entity, kith_id id) {
    if (!world) return KITH_ERR_ARGUMENT;
    kithi_change change;
    if (!kithi_vet_change(world, entity, id, &change)) return kithi_report(world, __func__);
    if (!world->is_queueing)
        return kithi_conclude(world, __func__, kithi_apply_remove(world, &change));
    return kithi_conclude(world, __func__,
                          kithi_queue_bare(world, KITHI_REMOVE, entity, id) ||
                              kithi_fail_reserving(world, &change));
}

static bool ensure_now(kith_world *world, kithi_change *change, void **value) {
    if (!kithi_apply_put(world, change, KITHI_ENSURE_PRESENT)) return false;
    *value = kithi_value_at(kithi_locate_change(world, change));
    return true;
}

/* Gives the value that the entity will have once the queue is applied. */
static bool ensure_queued(kith_world *world, kithi_change *change, void **value) {
    const kithi_place place = place_now(world, change);
    const kithi_forecast *forecast = NULL;
    const bool is_settled = place.column && !kithi_queue_may_remove_from(world, change->entity);
    if (!is_settled && !kithi_forecast_for(world, change->entity, change->value.id, &forecast))
        return false;

    if (forecast ? forecast->is_present : place.column != NULL) {
        *value = forecast ? forecast->value : kithi_value_at(place);
        return !world->queue.has_bulk_calls ||
               kithi_queue_bare(world, KITHI_ENSURE_PRESENT, change->entity, change->value.id);
    }
    const kithi_command *command =
        kithi_queue_put(world, KITHI_ENSURE, change->entity, &change->value);
    if (command) *value = command->value;
    return command != NULL;
}

void *kith_ensure(kith_world *world, kith_entity entity, kith_id id) {
    if (!world) return NULL;
    kithi_change change;
    void *value = NULL;
    const bool succeeded = kithi_vet_change(world, entity, id, &change) &&
                           (world->is_queueing ? ensure_queued(world, &change, &value) ||
                                                     kithi_fail_reserving(world, &change)
                                               : ensure_now(world, &change, &value));
    return kithi_conclude(world, __func__, succeeded) == KITH_OK ? value : NULL;
}
