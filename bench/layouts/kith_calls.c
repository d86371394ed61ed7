/* kith's side of model/calls.h. The same loops serve both storages. */
#include "layouts/kith_calls.h"

#include "layouts/shared/kith_terms.h"
#include "support/fail.h"
#include "support/memory.h"

static uint64_t has(store *world, const handle *entities, size_t count, type_id type) {
    const kith_world *kith = kith_world_of(world);
    uint64_t holders = 0;
    for (size_t i = 0; i < count; i++) holders += kith_has(kith, entities[i], kith_id_of(type));
    return holders;
}

static uint64_t get_held(store *world, const handle *entities, size_t count, type_id type) {
    const kith_lookup held = kith_lookup_of(kith_world_of(world), kith_id_of(type));
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const void *value = kith_lookup_get(&held, entities[i]);
        if (!value) fail("an entity has lost a component");
        sum += bits_at(value);
    }
    return sum;
}

static uint64_t has_held(store *world, const handle *entities, size_t count, type_id type) {
    const kith_lookup held = kith_lookup_of(kith_world_of(world), kith_id_of(type));
    uint64_t holders = 0;
    for (size_t i = 0; i < count; i++) holders += kith_lookup_has(&held, entities[i]);
    return holders;
}

static void set(store *world, const handle *entities, size_t count, change what) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < count; i++)
        kith_set(kith, entities[i], kith_id_of(what.type), what.value);
}

static void count_event(kith_world *kith, kith_event event, kith_entity entity, kith_id id,
                        void *context) {
    event_counts *seen = context;
    (void)kith, (void)entity, (void)id;
    if (event == KITH_ON_ADD) seen->added++;
    if (event == KITH_ON_SET) seen->overwritten++;
    if (event == KITH_ON_REMOVE) seen->removed++;
}

static void observe(store *world, event_counts *seen) {
    const kith_observer_desc desc = {.id = kith_id_of(OBSERVED),
                                     .events = KITH_ON_ADD | KITH_ON_SET | KITH_ON_REMOVE,
                                     .fn = count_event,
                                     .ctx = seen};
    kith_observer_new(kith_world_of(world), &desc);
}

static void add_up_event(kith_world *kith, kith_event event, kith_entity entity, kith_id id,
                         void *sum) {
    (void)event, (void)entity, (void)id;
    *(uint64_t *)sum += bits_at(kith_event_value(kith));
}

static void listen_for_events(store *world, event_counts *seen) {
    const kith_observer_desc desc = {.id = kith_id_of(OBSERVED),
                                     .events = KITH_ON_EMIT,
                                     .fn = add_up_event,
                                     .ctx = &seen->emitted};
    kith_observer_new(kith_world_of(world), &desc);
}

static void emit(store *world, const handle *entities, size_t count, const void *value) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < count; i++) kith_emit(kith, entities[i], kith_id_of(OBSERVED), value);
}

static void add_types(store *world, handle_list entities, const type_list *types,
                      const void *value) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < entities.count; i++)
        for (size_t type = 0; type < types->count; type++)
            kith_add(kith, entities.items[i], kith_id_of(types->ids[type]), value);
}

static void remove_types(store *world, handle_list entities, const type_list *types) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < entities.count; i++)
        for (size_t type = 0; type < types->count; type++)
            kith_remove(kith, entities.items[i], kith_id_of(types->ids[type]));
}

static void begin_queue(store *world) {
    kith_defer_begin(kith_world_of(world));
}

static void apply_queue(store *world) {
    kith_defer_end(kith_world_of(world));
}

static void spawn_children(store *world, handle parent, const cohort *children) {
    kith_world *kith = kith_world_of(world);
    const size_t count = children->types.count;
    kith_value values[COUNT_OF(children->values) + 1];
    values[count] = (kith_value){.id = kith_pair(KITH_CHILD_OF, parent)};
    for (size_t i = 0; i < children->count; i++)
        kith_spawn(kith, describe_values(children, i, values), count + 1);
}

static void make_prefab(store *world, handle root) {
    kith_make_prefab(kith_world_of(world), root);
}

static void clone_prefab(store *world, handle prefab, handle_list out) {
    kith_world *kith = kith_world_of(world);
    for (size_t i = 0; i < out.count; i++) out.items[i] = kith_clone(kith, prefab);
}

const call_ops kith_calls = {
    .has = has,
    .set = set,
    .observe = observe,
    .add_types = add_types,
    .remove_types = remove_types,
    .get_held = get_held,
    .has_held = has_held,
    .listen = listen_for_events,
    .emit = emit,
    .begin_queue = begin_queue,
    .apply_queue = apply_queue,
    .spawn_children = spawn_children,
    .make_prefab = make_prefab,
    .clone = clone_prefab,
};
