/* flecs' side of model/calls.h. */
#include "layouts/peers/flecs_store.h"

static uint64_t has(store *world, const handle *entities, size_t count, type_id type) {
    const ecs_world_t *flecs = world->flecs;
    const ecs_id_t id = world->ids[type];
    uint64_t holders = 0;
    for (size_t i = 0; i < count; i++) holders += ecs_has_id(flecs, entities[i], id);
    return holders;
}

static void set(store *world, const handle *entities, size_t count, change what) {
    const ecs_id_t id = world->ids[what.type];
    const size_t size = world->sizes[what.type];
    for (size_t i = 0; i < count; i++) ecs_set_id(world->flecs, entities[i], id, size, what.value);
}

static void count_events(ecs_iter_t *it) {
    event_counts *seen = it->ctx;
    if (it->event == EcsOnAdd) seen->added += (uint64_t)it->count;
    if (it->event == EcsOnSet) seen->overwritten += (uint64_t)it->count;
    if (it->event == EcsOnRemove) seen->removed += (uint64_t)it->count;
}

static void observe(store *world, event_counts *seen) {
    const ecs_observer_desc_t desc = {.query.terms = {own_term(world->ids[OBSERVED], EcsIn)},
                                      .events = {EcsOnAdd, EcsOnSet, EcsOnRemove},
                                      .callback = count_events,
                                      .ctx = seen};
    if (!ecs_observer_init(world->flecs, &desc)) fail("flecs refused an observer");
}

static void add_types(store *world, handle_list entities, const type_list *types,
                      const void *value) {
    for (size_t i = 0; i < entities.count; i++) {
        for (const type_id *type = types->ids; type < types->ids + types->count; type++) {
            const ecs_id_t id = world->ids[*type];
            if (value) {
                ecs_set_id(world->flecs, entities.items[i], id, world->sizes[*type], value);
            } else {
                ecs_add_id(world->flecs, entities.items[i], id);
            }
        }
    }
}

static void remove_types(store *world, handle_list entities, const type_list *types) {
    for (size_t i = 0; i < entities.count; i++)
        for (size_t type = 0; type < types->count; type++)
            ecs_remove_id(world->flecs, entities.items[i], world->ids[types->ids[type]]);
}

static void begin_queue(store *world) {
    ecs_defer_begin(world->flecs);
}

static void apply_queue(store *world) {
    ecs_defer_end(world->flecs);
}

const call_ops flecs_calls = {
    .has = has,
    .set = set,
    .observe = observe,
    .add_types = add_types,
    .remove_types = remove_types,
    .begin_queue = begin_queue,
    .apply_queue = apply_queue,
};
