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

static void add_up_events(ecs_iter_t *it) {
    *(uint64_t *)it->ctx += bits_at(it->param) * (uint64_t)it->count;
}

/* An event needs an id that its entity has. A term without data spares the observer the field. */
static void listen_for_events(store *world, event_counts *seen) {
    const ecs_observer_desc_t desc = {.query.terms = {own_term(world->ids[POSITION], EcsInOutNone)},
                                      .events = {world->ids[OBSERVED]},
                                      .callback = add_up_events,
                                      .ctx = &seen->emitted};
    if (!ecs_observer_init(world->flecs, &desc)) fail("flecs refused an observer");
}

static void emit(store *world, const handle *entities, size_t count, const void *value) {
    const ecs_type_t ids = {.array = &world->ids[POSITION], .count = 1};
    for (size_t i = 0; i < count; i++) {
        ecs_emit(world->flecs, &(ecs_event_desc_t){.event = world->ids[OBSERVED],
                                                   .ids = &ids,
                                                   .entity = entities[i],
                                                   .const_param = value});
    }
}

/* In a queue, ecs_ensure_id() is as quick as ecs_set_id(), and quicker than ecs_emplace_id(). */
static void add_types(store *world, handle_list entities, const type_list *types,
                      const void *value) {
    for (size_t i = 0; i < entities.count; i++) {
        for (const type_id *type = types->ids; type < types->ids + types->count; type++) {
            const ecs_id_t id = world->ids[*type];
            if (value) {
                const size_t size = world->sizes[*type];
                copy_value(ecs_ensure_id(world->flecs, entities.items[i], id, size), value, size);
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

/* Like siblings are quickest in a `ChildOf` table, which flecs clones and clears whole. A child
 * that would have such a table to itself is quickest in the `Parent` storage. */
static void spawn_children(store *world, handle parent, const cohort *children) {
    if (children->count > 1) {
        ecs_table_t *table =
            ecs_table_add_id(world->flecs, table_of(world, children), ecs_childof(parent));
        for (size_t i = 0; i < children->count; i++) spawn_in(world, table, children, i);
    } else if (children->count == 1) {
        const handle child = ecs_new_w_parent(world->flecs, parent, NULL);
        for (size_t column = 0; column < children->types.count; column++)
            put(world, child, (change){children->types.ids[column], children->values[column]});
    }
}

static void make_prefab(store *world, handle root) {
    ecs_defer_begin(world->flecs);
    ecs_add_id(world->flecs, root, EcsPrefab);
    ecs_iter_t it = ecs_children(world->flecs, root);
    while (ecs_children_next(&it))
        for (int32_t i = 0; i < it.count; i++) ecs_add_id(world->flecs, it.entities[i], EcsPrefab);
    ecs_defer_end(world->flecs);
}

/* An instance overrides each component unless the type says otherwise. ecs_clone() copies no
 * children, and its copy is a prefab too until a second move, which makes it the slower way. */
static void clone_prefab(store *world, handle prefab, handle_list out) {
    for (size_t i = 0; i < out.count; i++)
        out.items[i] = ecs_new_w_id(world->flecs, ecs_isa(prefab));
}

const call_ops flecs_calls = {
    .has = has,
    .set = set,
    .observe = observe,
    .add_types = add_types,
    .remove_types = remove_types,
    .listen = listen_for_events,
    .emit = emit,
    .begin_queue = begin_queue,
    .apply_queue = apply_queue,
    .spawn_children = spawn_children,
    .make_prefab = make_prefab,
    .clone = clone_prefab,
};
