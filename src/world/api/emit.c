/* The calls that emit an event, and that give an observer the value of one. */
#include "storage/change/fast_path.h"
#include "world/change/execute.h"
#include "world/errors/check_args.h"
#include "world/events/observer.h"
#include "world/queue/defer.h"

/* Gives `value` its type. An event is never stored, so the rules of relations do not apply. */
static KITHI_COLD bool check_names(kith_world *world, kith_entity entity, kithi_value *value) {
    const kithi_store *store = kithi_store_of(world);
    kithi_fault *fault = &world->fault;
    value->type = kithi_type_of(&store->types, value->id);
    return kithi_check_handle(entity, fault) &&
           kithi_check_id_form(value->id, KITHI_EXACT_IDS, fault) &&
           kithi_check_entity(world, entity) && kithi_check_target(world, value->id) &&
           kithi_check_registered(store, value->id, fault) &&
           (world->is_queueing || kithi_check_event(world, entity, value));
}

/* The value is copied since an observer may change its source, and held in case of a longjmp. */
KITHI_HOT bool emit_now(kith_world *world, kith_entity entity, kithi_value *value) {
    const kithi_type *type = value->type;
    if (kithi_is_tag(type)) {
        kithi_raise_emit(world, entity, value->id, NULL);
        return true;
    }
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    void *copy = kithi_take_inline(world, &world->scratch, type->desc.size, type->desc.align);
    if (!copy) return false;
    kithi_make_value(type, copy, value->data, value->is_owned);
    if (KITHI_UNLIKELY(type->has_hooks))
        world->queue.in_hand = (kithi_value){value->id, value->type, copy, .is_owned = true};
    kithi_raise_emit(world, entity, value->id, copy);
    if (KITHI_UNLIKELY(world->queue.in_hand.is_owned))
        kithi_discard_values(&world->queue.in_hand, 1);
    kithi_arena_rewind(&world->scratch, mark);
    return true;
}

static kith_status emit(kith_world *world, kith_entity entity, kith_id id, const void *data,
                        kithi_call call) {
    const char *name = kithi_call_name(call);
    if (!kithi_admits(world, name)) return kithi_refusal(world);
    const kithi_store *store = kithi_store_of(world);
    kithi_value value = {.id = id, .type = kithi_simple_type(store, id)};
    if (KITHI_UNLIKELY(!value.type || !kithi_ordinary_record(store, entity)) &&
        !check_names(world, entity, &value))
        return kithi_report_on(world, name, entity);
    if (!kithi_check_data(world, &value, data, call == KITHI_EMIT_MOVE)) {
        if (data) world->fault.code = KITHI_FAULT_MOVE_ONLY_EVENT;
        return kithi_report_on(world, name, entity);
    }
    if (world->is_queueing)
        return kithi_submit(world, &(kithi_command){.call = call, .entity = entity}, &value);
    return kithi_conclude_change(world, name, false, emit_now(world, entity, &value));
}

kith_status kith_emit(kith_world *world, kith_entity entity, kith_id type, const void *value) {
    return emit(world, entity, type, value, KITHI_EMIT);
}

kith_status kith_emit_move(kith_world *world, kith_entity entity, kith_id type, void *value) {
    return emit(world, entity, type, value, KITHI_EMIT_MOVE);
}

/* An observer that has freed itself is not known any more, and gets the value. */
const void *kith_event_value(const kith_world *world) {
    if (!kithi_admits(world, __func__)) return NULL;
    const kithi_observers *observers = &world->core->observers;
    const kithi_callback *running = world->core->running_observer.callback;
    const bool has_not_asked =
        observers->value_is_old && running && !kithi_observer_at(&running->link)->desc.old_value;
    return has_not_asked ? NULL : observers->value;
}
