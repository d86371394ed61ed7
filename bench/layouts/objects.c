/* The game object: each entity is a heap block that lists its components, and each value is a heap
 * block too. A query walks all objects and searches each one's list. */
#include "layouts/shared/change_loops.h"
#include "layouts/shared/slots.h"

#include <stdlib.h>

typedef struct component {
    type_id type;
    void *value;
} component;

typedef struct object {
    uint32_t count, capacity;
    component components[];
} object;

struct store {
    slot_table slots;
    object **objects; /* by slot; NULL for a free one */
    size_t capacity;
    size_t sizes[TYPE_COUNT];
};

static object *resize_object(object *old, size_t capacity) {
    object *resized = reallocate(old, 1, sizeof(object) + capacity * sizeof(component));
    resized->capacity = (uint32_t)capacity;
    return resized;
}

static void free_object(object *owner) {
    for (size_t i = 0; owner && i < owner->count; i++) free(owner->components[i].value);
    free(owner);
}

static inline component *component_of(object *owner, type_id type) {
    for (size_t i = 0; i < owner->count; i++)
        if (owner->components[i].type == type) return &owner->components[i];
    return NULL;
}

static inline void *value_of(object *owner, type_id type) {
    const component *found = component_of(owner, type);
    return found ? found->value : NULL;
}

static inline void attach(const store *world, object *owner, change what) {
    void *value = reallocate(NULL, 1, world->sizes[what.type]);
    copy_value(value, what.value, world->sizes[what.type]);
    owner->components[owner->count++] = (component){what.type, value};
}

static store *open_objects(store_options wanted) {
    (void)wanted;
    return allocate_zeroed(1, sizeof(store));
}

static void close_objects(store *world) {
    for (size_t slot = 0; slot < world->slots.count; slot++) free_object(world->objects[slot]);
    free((void *)world->objects);
    free(world->slots.records);
    free(world);
}

static void declare_size(store *world, type_id type, size_t size, bool studied) {
    (void)studied;
    world->sizes[type] = size;
}

ALWAYS_INLINE const void *find(store *world, handle entity, type_id type) {
    return is_alive(&world->slots, entity) ? value_of(world->objects[slot_of(entity)], type) : NULL;
}

ALWAYS_INLINE void each(store *world, const query *matches, size_t terms, system_fn *body,
                        void *context) {
    handle entity = 0;
    batch row = {.count = 1, .terms = terms, .entities = &entity};
    for (uint32_t slot = 0; slot < world->slots.count; slot++) {
        object *owner = world->objects[slot];
        bool has_all = owner != NULL;
        for (size_t term = 0; has_all && term < terms; term++) {
            row.columns[term] = value_of(owner, matches->terms.ids[term]);
            has_all = row.columns[term] != NULL;
        }
        if (!has_all) continue;
        entity = handle_in(&world->slots, slot);
        body(&row, context);
    }
}

ALWAYS_INLINE handle spawn_one(store *world, const cohort *group, size_t index) {
    object *owner = resize_object(NULL, group->types.count);
    owner->count = 0;
    for (size_t i = 0; i < group->types.count; i++)
        attach(world, owner, (change){group->types.ids[i], cohort_value(group, i, index)});

    const uint32_t slot = take_slot(&world->slots);
    if (slot >= world->capacity) {
        world->capacity = world->slots.capacity;
        world->objects =
            (object **)reallocate((void *)world->objects, world->capacity, sizeof(object *));
    }
    world->objects[slot] = owner;
    return handle_in(&world->slots, slot);
}

ALWAYS_INLINE void destroy_one(store *world, handle entity) {
    const uint32_t slot = living_slot(&world->slots, entity);
    free_object(world->objects[slot]);
    world->objects[slot] = NULL;
    free_slot(&world->slots, slot);
}

ALWAYS_INLINE void add_one(store *world, handle entity, change what) {
    object **owner = &world->objects[living_slot(&world->slots, entity)];
    if (component_of(*owner, what.type)) fail("a component was added twice");
    const size_t count = (*owner)->count;
    if (count == (*owner)->capacity) *owner = resize_object(*owner, count + count / 2 + 1);
    attach(world, *owner, what);
}

ALWAYS_INLINE void remove_one(store *world, handle entity, type_id type) {
    object *owner = world->objects[living_slot(&world->slots, entity)];
    component *removed = component_of(owner, type);
    if (!removed) fail("an absent component was removed");
    free(removed->value);
    *removed = owner->components[--owner->count];
}

const layout objects_layouts[] = {
    {.name = "objects",
     .summary = "a heap object with a list of components for each entity",
     .open = open_objects,
     .close = close_objects,
     .declare = declare_size,
     .spawn_many = spawn_loop,
     READ_LOOPS,
     CHANGE_LOOPS,
     BULK_AS_LOOPS},
    {0},
};
