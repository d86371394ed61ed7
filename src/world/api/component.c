/* The calls that add, set and remove one id. Each tries a fast path; the rest is checked, and goes
 * through kithi_submit(). */
#include "query/changes/by_table.h"
#include "storage/change/fast_path.h"
#include "world/change/apply.h"
#include "world/change/execute.h"
#include "world/change/observed.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/events/old_value.h"
#include "world/queue/defer.h"
#include "world/queue/pending.h"
#include "world/queue/queue.h"
#include "world/queue/undo.h"

#include <kith/entity.h>
#include <kith/observer.h>
#include <kith/relation.h>

/* Whether a set of an id that is present must take its turn in the queue. */
KITHI_HOT bool needs_its_turn(kith_world *world, kith_entity entity, kith_id id) {
    return world->queue.concerns_everything ||
           (world->queue.first && kithi_queue_concerns(world, entity, id));
}

/* Overwrites a value, and moves the old one to raw memory in the queue. */
static KITHI_COLD bool overwrite_into(kith_world *world, void *old, kithi_value *value,
                                      void *present) {
    const kith_type_desc *desc = &value->type->desc;
    void *spare = kithi_take(world, &world->queue.arena, desc->size, desc->align);
    if (spare) kithi_exchange_value(value, present, old, spare);
    return spare != NULL;
}

/* Overwrites a value at once. Only its KITH_ON_SET event waits for the queue. */
static bool overwrite_now(kith_world *world, kith_entity entity, kithi_value *value,
                          void *present) {
    if (!present) return true;
    const unsigned wants = kithi_events_of(&kithi_store_of(world)->types, value->type);
    const bool is_observed = wants & KITH_ON_SET;
    const bool keeps_old =
        (wants & KITHI_WANTS_OLD_VALUES) && !(value->is_owned && value->data == present);
    kithi_command *event = is_observed ? kithi_new_command(world, KITHI_ANNOUNCE_SET, value->id,
                                                           keeps_old ? value->type : NULL)
                                       : NULL;
    if ((is_observed && !event) ||
        !(event && event->value ? overwrite_into(world, event->value, value, present)
                                : kithi_apply_overwrite(world, entity, value, present)))
        return kithi_fail_reserving(world, entity, value->id);
    kithi_note_write(kithi_store_of(world), entity, value->id);
    if (!event) return true;
    event->entity = entity;
    kithi_enqueue(&world->queue, event);
    return true;
}

/* Overwrites a value at once, and again at the call's turn. */
static bool overwrite_twice(kith_world *world, kithi_call call, kith_entity entity,
                            kithi_value *value, void *present) {
    if (!kithi_set_undoably(world, call, entity, value, present))
        return kithi_fail_reserving(world, entity, value->id);
    if (present) kithi_note_write(kithi_store_of(world), entity, value->id);
    return true;
}

static KITHI_NOINLINE kith_status put_any(kith_world *world, kith_entity entity, kith_id id,
                                          const void *data, kithi_call call) {
    if (!kithi_admits(world, kithi_call_name(call))) return kithi_refusal(world);
    const bool sets = kithi_call_sets(call);
    if (!world->is_queueing &&
        (kithi_is_pair(id)
             ? kithi_try_add_pair(kithi_store_of(world), entity, id, data, sets)
             : kithi_try_observed_put(world, call, entity, id, data, kithi_call_moves(call))))
        return kithi_conclude_change(world, kithi_call_name(call), false, true);

    kithi_value value;
    if (!kithi_check_addition(world, entity, id, &value) ||
        !kithi_check_data(world, &value, data, kithi_call_moves(call)))
        return kithi_report_on(world, kithi_call_name(call), entity);
    /* Overwriting changes no structure, so only a work item has to leave it to the queue. */
    const kithi_place place = world->is_queueing && sets && world->role == KITHI_OWNER_VIEW
                                  ? kithi_find_if_alive(kithi_store_of(world), entity, id)
                                  : (kithi_place){0};
    if (place.column && !kithi_object_at(place)) {
        void *present = kithi_value_at(place);
        /* A value that is moved onto itself leaves no old one to keep. */
        const bool is_final =
            !needs_its_turn(world, entity, id) || (value.is_owned && value.data == present);
        return kithi_conclude(world, kithi_call_name(call),
                              is_final ? overwrite_now(world, entity, &value, present)
                                       : overwrite_twice(world, call, entity, &value, present));
    }
    return kithi_submit(world, &(kithi_command){.call = call, .entity = entity}, &value);
}

/* Whether a call on a view that is not lent needs no more checks. */
KITHI_HOT bool is_fast_put(const kith_world *world, kith_entity entity, kith_id id,
                           const void *data, kithi_call call, kithi_fast_args *one) {
    return kithi_has_fast_path(kithi_store_of(world), entity, id, one) &&
           kithi_can_make(one->type, data, kithi_call_moves(call));
}

/* Only a view that is queueing can be lent. */
static KITHI_NOINLINE kith_status add_later(kith_world *world, kith_entity entity, kith_id id,
                                            const void *data, kithi_call call) {
    kithi_fast_args one;
    const bool is_done = world && world->role != KITHI_LENT_VIEW &&
                         is_fast_put(world, entity, id, data, call, &one) &&
                         kithi_try_queue_put(&world->queue, call, one, data);
    return is_done ? KITH_OK : put_any(world, entity, id, data, call);
}

/* This and remove_from_table() stand apart, so that the short ways through a set do not save the
 * registers that they need. */
static KITHI_NOINLINE kith_status add_elsewhere(kith_world *world, kith_entity entity,
                                                kithi_type *type, const void *data, kithi_call call,
                                                kithi_record *record) {
    const kithi_fast_args one = {entity, record, type};
    return kithi_try_add(kithi_store_of(world), one, data, kithi_call_moves(call))
               ? KITH_OK
               : put_any(world, entity, type->desc.id, data, call);
}

KITHI_HOT kith_status add(kith_world *world, kith_entity entity, kith_id id, const void *data,
                          kithi_call call) {
    if (!world || world->is_queueing) return add_later(world, entity, id, data, call);
    kithi_fast_args one;
    if (!is_fast_put(world, entity, id, data, call, &one))
        return put_any(world, entity, id, data, call);
    /* What is moved in has hooks as a rule, beside which the short way would gain little. */
    return call == KITHI_ADD && kithi_try_add_to_whole_page(kithi_store_of(world), one, data, false)
               ? KITH_OK
               : add_elsewhere(world, entity, one.type, data, call, one.record);
}

kith_status kith_add(kith_world *world, kith_entity entity, kith_id id, const void *value) {
    return add(world, entity, id, value, KITHI_ADD);
}

kith_status kith_add_move(kith_world *world, kith_entity entity, kith_id id, void *value) {
    return add(world, entity, id, value, KITHI_ADD_MOVE);
}

KITHI_HOT bool try_set(kith_world *world, kithi_fast_args one, const void *data, kithi_call call) {
    kithi_store *store = kithi_store_of(world);
    const kithi_place place = kithi_fast_locate(store, one);
    if (!world->is_queueing && !place.column)
        return kithi_try_add(store, one, data, kithi_call_moves(call));
    if (world->is_queueing && (!place.column || world->role == KITHI_WORKER_VIEW))
        return kithi_try_queue_put(&world->queue, call, one, data);
    if (one.type->has_hooks || needs_its_turn(world, one.entity, one.type->desc.id)) return false;
    if (!kithi_is_tag(one.type)) kithi_make_value(one.type, kithi_value_at(place), data, false);
    return true;
}

static kith_status set(kith_world *world, kith_entity entity, kith_id id, const void *data,
                       kithi_call call) {
    kithi_fast_args one;
    const bool is_done = world && world->role != KITHI_LENT_VIEW &&
                         is_fast_put(world, entity, id, data, call, &one) &&
                         try_set(world, one, data, call);
    return is_done ? KITH_OK : put_any(world, entity, id, data, call);
}

kith_status kith_set(kith_world *world, kith_entity entity, kith_id id, const void *value) {
    return set(world, entity, id, value, KITHI_SET);
}

kith_status kith_set_move(kith_world *world, kith_entity entity, kith_id id, void *value) {
    return set(world, entity, id, value, KITHI_SET_MOVE);
}

static KITHI_NOINLINE kith_status remove_any(kith_world *world, kith_entity entity, kith_id pattern,
                                             kithi_call call) {
    if (!kithi_admits(world, kithi_call_name(call))) return kithi_refusal(world);
    const kithi_try tried =
        world->is_queueing ? KITHI_NOT_TRIED : kithi_try_observed_remove(world, entity, pattern);
    if (tried)
        return kithi_conclude_change(world, kithi_call_name(call), false, tried == KITHI_DONE);
    if (!kithi_check_removal(world, entity, pattern))
        return kithi_report_on(world, kithi_call_name(call), entity);
    return kithi_submit(world, &(kithi_command){.call = call, .entity = entity, .id = pattern},
                        NULL);
}

static KITHI_NOINLINE kith_status remove_later(kith_world *world, kith_entity entity, kith_id id) {
    kithi_fast_args one;
    const bool is_done = world && world->role != KITHI_LENT_VIEW &&
                         kithi_has_fast_path(kithi_store_of(world), entity, id, &one) &&
                         kithi_try_queue_removal(&world->queue, KITHI_REMOVE, entity, id);
    return is_done ? KITH_OK : remove_any(world, entity, id, KITHI_REMOVE);
}

static KITHI_NOINLINE kith_status remove_from_table(kith_world *world, kith_entity entity,
                                                    kith_id id, kithi_record *record) {
    return kithi_try_remove_from_table(kithi_store_of(world), record, entity, id)
               ? KITH_OK
               : remove_any(world, entity, id, KITHI_REMOVE);
}

kith_status kith_remove(kith_world *world, kith_entity entity, kith_id id) {
    if (!world || world->is_queueing) return remove_later(world, entity, id);
    kithi_store *store = kithi_store_of(world);
    kithi_fast_args one;
    if (!kithi_has_fast_path(store, entity, id, &one))
        return remove_any(world, entity, id, KITHI_REMOVE);
    if (!one.type->set) return remove_from_table(world, entity, id, one.record);
    return kithi_try_remove(store, one) ? KITH_OK : remove_any(world, entity, id, KITHI_REMOVE);
}

kith_status kith_set_parent(kith_world *world, kith_entity child, kith_entity parent) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!parent)
        return remove_any(world, child, KITH_PAIR(KITH_CHILD_OF, KITH_ANY_TARGET), KITHI_DETACH);
    if (!kithi_check_handle(parent, &world->fault) ||
        (parent < KITH_GLOBAL && !kithi_check_entity(world, parent)))
        return kithi_report(world, __func__);
    return put_any(world, child, KITH_PAIR(KITH_CHILD_OF, parent), NULL, KITHI_SET_PARENT);
}

/* ---- kith_ensure(), which must give out a value even while its arrival is queued ---- */

static bool ensure_now(kith_world *world, kith_entity entity, kithi_value *value, void **data) {
    kithi_store *store = kithi_store_of(world);
    kithi_fast_args one;
    const bool succeeded =
        (is_fast_put(world, entity, value->id, NULL, KITHI_ENSURE, &one) &&
         (kithi_fast_locate(store, one).column ||
          (!one.type->desc.inheritable && kithi_try_add(store, one, NULL, false)))) ||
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

/* Queues a value that starts as the initial one, as what a queued clone is going to copy, or as
 * what the entity is going to inherit. */
static bool queue_value(kith_world *world, kith_entity entity, kithi_value *value,
                        kithi_pending_value pending, void **data) {
    kithi_clone_override *override = NULL;
    if (!pending.is_present && kithi_is_inheritable(value->type, value->id)) {
        if (!kithi_pending_inherited_value(world, entity, value->id, &pending)) return false;
        value->data = pending.is_present ? pending.value : NULL;
    } else if (pending.is_present && !kithi_is_move_only(value->type)) {
        value->data = pending.value;
    }
    if (value->data && pending.through) {
        override = kithi_take(world, &world->queue.arena, sizeof *override, KITHI_ALIGN);
        if (!override) return false;
    }
    if (!kithi_check_making(value->type, value->data, false, &world->fault)) return false;
    const kithi_command *command = kithi_queue_command(
        world, &(kithi_command){.call = KITHI_ENSURE, .entity = entity, .id = value->id}, value);
    if (!command) return false;
    *data = command->value;
    if (override) {
        *override = (kithi_clone_override){pending.through->overrides, value->type, command->value};
        pending.through->overrides = override;
    }
    return true;
}

/* Gives the value that the entity will have once the queue is applied. */
static bool ensure_queued(kith_world *world, kith_entity entity, kithi_value *value, void **data) {
    const bool is_shared = value->type->desc.shared;
    kithi_pending_value pending;
    if (!kithi_pending_value_of(world, entity, value->id, &pending)) return false;
    if (pending.is_present && (is_shared || !pending.through)) {
        *data = pending.value;
        const bool may_go_unforeseen = kithi_queue_concerns_everything(world) ||
                                       value->id == KITH_DISABLED || value->type->desc.symmetric;
        return !may_go_unforeseen || is_shared ||
               kithi_queue_command(world,
                                   &(kithi_command){.call = KITHI_ENSURE_PRESENT,
                                                    .entity = entity,
                                                    .id = value->id},
                                   value);
    }
    return is_shared ? KITHI_FAIL(&world->fault, KITHI_FAULT_SHARED, .id = value->id)
                     : queue_value(world, entity, value, pending, data);
}

void *kith_ensure(kith_world *world, kith_entity entity, kith_id id) {
    if (!kithi_admits(world, __func__)) return NULL;
    kithi_value value;
    void *data = NULL;
    const bool succeeded =
        kithi_check_not_worker(world) && kithi_check_addition(world, entity, id, &value) &&
        ((world->is_queueing ? ensure_queued : ensure_now)(world, entity, &value, &data) ||
         kithi_fail_reserving(world, entity, id));
    if (succeeded && data && kithi_is_alive(kithi_store_of(world), entity))
        kithi_note_write(kithi_store_of(world), entity, id);
    if (succeeded) return data;
    kithi_report_on(world, __func__, entity);
    return NULL;
}
