/* The calls that add, set and remove one id. Each vets, then queues or applies. A simple id on an
 * ordinary entity takes a path that is all inline; the rest goes through kithi_submit(). */
#include "query/changed.h"
#include "world/change.h"
#include "world/execute.h"
#include "world/foresight.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/vet.h"

#include <kith/entity.h>
#include <kith/observer.h>
#include <kith/relation.h>

/* Overwriting changes no structure, so it need not wait, unless that would put it out of turn. */
KITHI_HOT bool can_overwrite_now(kith_world *world, kith_entity entity, kithi_place place) {
    return place.column && !kithi_queue_may_remove_from(world, entity);
}

/* Only its event waits for the queue. */
static bool overwrite_now(kith_world *world, kith_entity entity, kithi_value *value,
                          void *present) {
    if (!present) return true;
    const bool is_observed =
        kithi_events_of(&kithi_store_of(world)->types, value->type) & KITH_ON_SET;
    kithi_command *event =
        is_observed ? kithi_new_command(world, KITHI_ANNOUNCE_SET, value->id, NULL) : NULL;
    if ((is_observed && !event) || !kithi_apply_overwrite(world, entity, value, present))
        return kithi_fail_reserving(world, entity, value->id);
    kithi_note_write(kithi_store_of(world), entity, value->id);
    if (!event) return true;
    event->entity = entity;
    kithi_enqueue(&world->queue, event);
    return true;
}

static KITHI_NOINLINE kith_status put_any(kith_world *world, kith_entity entity, kith_id id,
                                          const void *data, kithi_call call) {
    kithi_value value;
    if (!kithi_vet_addition(world, entity, id, &value) ||
        !kithi_vet_data(world, &value, data, call == KITHI_SET_MOVE))
        return kithi_report_on(world, kithi_call_name(call), entity);
    const kithi_place place = world->is_queueing && call != KITHI_ADD
                                  ? kithi_find_if_alive(kithi_store_of(world), entity, id)
                                  : (kithi_place){0};
    if (!kithi_object_at(place) && can_overwrite_now(world, entity, place)) {
        return kithi_conclude(world, kithi_call_name(call),
                              overwrite_now(world, entity, &value, kithi_value_at(place)));
    }
    return kithi_submit(world, (kithi_command){.call = call, .entity = entity}, &value);
}

KITHI_HOT bool queue_simple_put(kith_world *world, kithi_change *change, kithi_call call) {
    const kithi_place place =
        call == KITHI_ADD ? (kithi_place){0} : kithi_locate_change(world, change);
    if (can_overwrite_now(world, change->entity, place))
        return kithi_apply_overwrite(world, change->entity, &change->value, kithi_value_at(place));
    return kithi_queue_put(world, call, change->entity, &change->value) ||
           kithi_fail_reserving(world, change->entity, change->value.id);
}

KITHI_HOT kith_status put(kith_world *world, kith_entity entity, kith_id id, const void *data,
                          kithi_call call) {
    if (!kithi_admits(world, kithi_call_name(call))) return kithi_refusal(world);
    kithi_change change;
    if (!kithi_is_simple_change(world, entity, id, &change))
        return put_any(world, entity, id, data, call);
    const bool succeeded = kithi_vet_data(world, &change.value, data, call == KITHI_SET_MOVE) &&
                           (world->is_queueing ? queue_simple_put(world, &change, call)
                                               : kithi_apply_put(world, &change, call));
    return succeeded ? KITH_OK : kithi_report_on(world, kithi_call_name(call), entity);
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

static KITHI_NOINLINE kith_status remove_any(kith_world *world, kith_entity entity, kith_id pattern,
                                             kithi_call call) {
    if (!kithi_vet_removal(world, entity, pattern))
        return kithi_report_on(world, kithi_call_name(call), entity);
    return kithi_submit(world, (kithi_command){.call = call, .entity = entity, .id = pattern},
                        NULL);
}

kith_status kith_remove(kith_world *world, kith_entity entity, kith_id id) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    kithi_change change;
    if (!kithi_is_simple_change(world, entity, id, &change))
        return remove_any(world, entity, id, KITHI_REMOVE);
    if (!world->is_queueing)
        return kithi_conclude(world, __func__, kithi_apply_remove(world, &change));
    return kithi_conclude(world, __func__,
                          kithi_queue_bare(world, KITHI_REMOVE, entity, id) ||
                              kithi_fail_reserving(world, entity, id));
}

kith_status kith_set_parent(kith_world *world, kith_entity child, kith_entity parent) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!parent)
        return remove_any(world, child, KITH_PAIR(KITH_CHILD_OF, KITH_ANY_TARGET), KITHI_DETACH);
    if (!kithi_vet_handle(parent, &world->fault)) return kithi_report(world, __func__);
    return put_any(world, child, KITH_PAIR(KITH_CHILD_OF, parent), NULL, KITHI_SET_PARENT);
}
