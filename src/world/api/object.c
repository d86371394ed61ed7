/* The calls that make, release, share and link objects. */
#include "world/change/apply.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/queue/defer.h"
#include "world/queue/queue.h"

#include <kith/object.h>

static bool check_shared_type(const kith_world *world, kith_id type) {
    const kithi_store *store = kithi_store_of(world);
    kithi_fault *fault = kithi_fault_of(world);
    return kithi_check_id(store, type, KITHI_PLAIN_IDS, fault) &&
           (kithi_known_type(&store->types, type)->desc.shared ||
            KITHI_FAIL(fault, KITHI_FAULT_NOT_SHARED, .id = type));
}

static kithi_value value_of_id(const kith_world *world, kith_id id) {
    return (kithi_value){.id = id, .type = kithi_known_type(&kithi_store_of(world)->types, id)};
}

static bool new_object(kith_world *world, kithi_call call, kith_id type, const void *data,
                       kith_entity *object) {
    if (!check_shared_type(world, type)) return false;
    kithi_value values[] = {value_of_id(world, type), value_of_id(world, KITHI_IS_OBJECT),
                            value_of_id(world, KITHI_UNRELEASED)};
    kithi_spawn spawn = {.values = values, .value_count = KITHI_COUNT_OF(values), .count = 1};
    if (!kithi_check_data(world, &values[0], data, kithi_call_moves(call))) return false;
    return world->is_queueing ? kithi_queue_spawn(world, call, &spawn, object)
                              : kithi_apply_spawn(world, &spawn, object);
}

static kith_entity object_call(kith_world *world, kithi_call call, kith_id type, const void *data) {
    kith_entity object = KITH_NULL;
    if (kithi_admits(world, kithi_call_name(call)))
        kithi_conclude(world, kithi_call_name(call), new_object(world, call, type, data, &object));
    return object;
}

kith_entity kith_object_new(kith_world *world, kith_id type, const void *value) {
    return object_call(world, KITHI_OBJECT_NEW, type, value);
}

kith_entity kith_object_new_move(kith_world *world, kith_id type, void *value) {
    return object_call(world, KITHI_OBJECT_NEW_MOVE, type, value);
}

kith_status kith_object_release(kith_world *world, kith_entity object) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!kithi_check_entity(world, object)) return kithi_report(world, __func__);
    return kithi_submit(world, &(kithi_command){.call = KITHI_RELEASE, .entity = object}, NULL);
}

static kith_status submit_reference(kith_world *world, kithi_call call, kith_entity entity,
                                    kith_entity object) {
    if (!kithi_admits(world, kithi_call_name(call))) return kithi_refusal(world);
    if (!kithi_check_handle(object, &world->fault) || !kithi_check_entity(world, entity) ||
        !kithi_check_entity(world, object))
        return kithi_report(world, kithi_call_name(call));
    return kithi_submit(world, &(kithi_command){.call = call, .entity = entity, .object = object},
                        NULL);
}

kith_status kith_share(kith_world *world, kith_entity entity, kith_entity object) {
    return submit_reference(world, KITHI_SHARE, entity, object);
}

kith_status kith_link(kith_world *world, kith_entity entity, kith_entity object) {
    return submit_reference(world, KITHI_LINK, entity, object);
}

kith_entity kith_shared_object(const kith_world *world, kith_entity entity, kith_id type) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, check_shared_type(world, type)) ||
        !kithi_can_read(world, entity, __func__))
        return KITH_NULL;
    return kithi_object_at(kithi_find(kithi_store_of(world), entity, type));
}
