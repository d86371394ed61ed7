/* The calls that make and destroy entities. Each checks its arguments, then queues or applies. */
#include "storage/change/spawn.h"
#include "world/change/apply.h"
#include "world/change/destroy.h"
#include "world/change/observed.h"
#include "world/errors/check_args.h"
#include "world/queue/defer.h"
#include "world/queue/queue.h"

#include <kith/bulk.h>

/* One value has a fault. A fault of form or liveness comes before it, in whichever value. */
static KITHI_COLD void find_first_fault(kith_world *world, const kith_value *given, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!kithi_check_id_form(given[i].id, KITHI_EXACT_IDS, &world->fault) ||
            !kithi_check_target(world, given[i].id))
            return;
    }
}

static bool check_values(kith_world *world, const kith_value *given, kithi_spawn *spawn,
                         kithi_call call) {
    for (size_t i = 0; i < spawn->value_count; i++) {
        kithi_value *value = &spawn->values[i];
        if (!kithi_check_value(world, given[i].id, given[i].data, kithi_call_moves(call), value)) {
            find_first_fault(world, given, spawn->value_count);
            return false;
        }
        if (call != KITHI_SPAWN_MANY || !value->data) continue;
        value->stride = given[i].stride;
        if (value->stride && value->stride < value->type->desc.size)
            return KITHI_FAIL(&world->fault, KITHI_FAULT_SHORT_STRIDE, .number = value->stride,
                              .id = value->id);
    }
    return true;
}

static bool spawn_entities(kith_world *world, kithi_call call, const kith_value *values,
                           size_t value_count, size_t count, kith_entity *out) {
    if (!kithi_check_array(world, values, value_count, "values")) return false;
    kithi_spawn spawn = {.value_count = value_count,
                         .count = (uint32_t)kithi_min(count, KITHI_MAX_SLOTS)};
    if (value_count) {
        spawn.values = kithi_take(world, &world->scratch,
                                  kithi_bytes_for(value_count, sizeof(kithi_value)), KITHI_ALIGN);
        if (!spawn.values || !check_values(world, values, &spawn, call)) return false;
        kithi_sort_values(spawn.values, value_count);
    }
    if (count == 0) return true;
    return world->is_queueing ? kithi_queue_spawn(world, call, &spawn, out)
                              : kithi_apply_spawn(world, &spawn, out);
}

static KITHI_NOINLINE kith_status spawn_call(kith_world *world, kithi_call call,
                                             const kith_value *values, size_t value_count,
                                             size_t count, kith_entity *out) {
    const char *name = kithi_call_name(call);
    if (!kithi_admits(world, name)) return kithi_refusal(world);
    const bool is_queued = world->is_queueing;
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    const bool succeeded = spawn_entities(world, call, values, value_count, count, out);
    kithi_arena_rewind(&world->scratch, mark);
    return kithi_conclude_change(world, name, is_queued, succeeded);
}

KITHI_HOT kith_entity spawn_one(kith_world *world, kithi_call call, const kith_value *values,
                                size_t value_count) {
    kith_entity entity = KITH_NULL;
    if (world && (values || !value_count)) {
        if (!world->is_queueing) {
            entity = kithi_try_spawn(kithi_store_of(world), values, value_count, KITH_NULL);
        } else if (world->role != KITHI_LENT_VIEW) {
            entity = kithi_try_queue_spawn(world, call, values, value_count);
        }
    }
    if (!entity) spawn_call(world, call, values, value_count, 1, &entity);
    return entity;
}

kith_entity kith_create(kith_world *world) {
    return spawn_one(world, KITHI_CREATE, NULL, 0);
}

kith_entity kith_spawn(kith_world *world, const kith_value *values, size_t value_count) {
    return spawn_one(world, KITHI_SPAWN, values, value_count);
}

kith_entity kith_spawn_move(kith_world *world, const kith_value *values, size_t value_count) {
    kith_entity entity = KITH_NULL;
    spawn_call(world, KITHI_SPAWN_MOVE, values, value_count, 1, &entity);
    return entity;
}

kith_status kith_spawn_many(kith_world *world, const kith_value *values, size_t value_count,
                            size_t count, kith_entity *out) {
    return spawn_call(world, KITHI_SPAWN_MANY, values, value_count, count, out);
}

KITHI_HOT bool check_victim(kith_world *world, kith_entity entity) {
    if (entity == KITH_GLOBAL)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_GLOBAL, .text = "destroyed");
    return kithi_check_entity_inline(world, entity);
}

static KITHI_NOINLINE kith_status destroy_any(kith_world *world, kith_entity entity,
                                              const char *call) {
    if (!kithi_admits(world, call)) return kithi_refusal(world);
    const kithi_try tried =
        world->is_queueing ? KITHI_NOT_TRIED : kithi_try_observed_destroy(world, entity);
    if (tried) return kithi_conclude_change(world, call, false, tried == KITHI_DONE);
    if (!check_victim(world, entity)) return kithi_report(world, call);
    if (world->is_queueing &&
        kithi_try_queue_removal(&world->queue, KITHI_DESTROY, entity, KITH_NULL))
        return KITH_OK;
    return kithi_submit(world, &(kithi_command){.call = KITHI_DESTROY, .entity = entity}, NULL);
}

kith_status kith_destroy(kith_world *world, kith_entity entity) {
    if (!world || world->is_queueing) return destroy_any(world, entity, __func__);
    kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_living_record(&store->entities, entity);
    if (KITHI_UNLIKELY(entity == KITH_GLOBAL || !record))
        return destroy_any(world, entity, __func__);
    /* The entity's row is needed last, and can be fetched while its chain is followed. */
    if (kithi_record_chain(record))
        kithi_prefetch_row(&kithi_table_of(store, record)->rows, record->row);
    if (KITHI_UNLIKELY(kithi_death_needs_care(world, entity)))
        return destroy_any(world, entity, __func__);
    kithi_commit_destroy(store, entity);
    return KITH_OK;
}

static bool destroy_many(kith_world *world, const kith_entity *entities, size_t count) {
    if (!kithi_check_array(world, entities, count, "entities")) return false;
    for (size_t i = 0; i < count; i++) {
        if (!check_victim(world, entities[i])) return false;
    }
    if (count == 0) return true;
    if (world->is_queueing) return kithi_queue_destroy_many(world, entities, count);

    /* The list may lie in a value or a table that is about to change. */
    kith_entity *victims = kithi_take(world, &world->scratch, count * sizeof *victims, KITHI_ALIGN);
    return victims &&
           kithi_destroy_entities(world, memcpy(victims, entities, count * sizeof *victims), count);
}

kith_status kith_destroy_many(kith_world *world, const kith_entity *entities, size_t count) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const bool is_queued = world->is_queueing;
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    const bool succeeded = destroy_many(world, entities, count);
    kithi_arena_rewind(&world->scratch, mark);
    return kithi_conclude_change(world, __func__, is_queued, succeeded);
}
