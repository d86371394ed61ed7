/* flecs, through its C interface, once with each storage for the studied types. */
#include "layouts/peers/flecs_store.h"
#include "layouts/shared/read_loops.h"
#include "support/memory.h"

#include <stdlib.h>

/* Without the add-ons, which no workload uses. */
static store *open_world(store_options wanted) {
    store *world = allocate_zeroed(1, sizeof(store));
    world->flecs = ecs_mini();
    world->inherits = wanted.inherits;
    return world;
}

static void close_world(store *world) {
    ecs_fini(world->flecs);
    free(world);
}

static void declare_sparse(store *world, type_id type, size_t size, bool studied) {
    world->ids[type] = new_type(world->flecs, size);
    if (studied) ecs_add_id(world->flecs, world->ids[type], EcsDontFragment);
    if (world->inherits && is_inheritable(type))
        ecs_add_pair(world->flecs, world->ids[type], EcsOnInstantiate, EcsInherit);
    world->sizes[type] = size;
    world->sparse[type] = studied;
}

static void declare_in_tables(store *world, type_id type, size_t size, bool studied) {
    (void)studied;
    declare_sparse(world, type, size, false);
}

static void prepare_query(store *world, query *matches) {
    const ecs_query_desc_t desc = describe_query(world, &matches->terms);
    matches->prepared = new_query(world, &desc);
}

static void release_query(query *matches) {
    ecs_query_fini(matches->prepared);
}

ALWAYS_INLINE const void *find(store *world, handle entity, type_id type) {
    return ecs_get_id(world->flecs, entity, world->ids[type]);
}

/* A sparse field has no array, and is fetched row by row. */
ALWAYS_INLINE void *value_in_row(const ecs_iter_t *it, size_t field, size_t size, int32_t row) {
    if (it->row_fields >> field & 1U) return ecs_field_at_w_size(it, size, (int8_t)field, row);
    return (char *)ecs_field_w_size(it, size, (int8_t)field) + (size_t)row * size;
}

ALWAYS_INLINE void each_row(const store *world, const ecs_iter_t *it, const query *matches,
                            size_t terms, system_fn *body, void *context) {
    batch one = {.count = 1, .terms = terms};
    for (int32_t row = 0; row < it->count; row++) {
        one.entities = &it->entities[row];
        for (size_t term = 0; term < terms; term++)
            one.columns[term] = value_in_row(it, term, world->sizes[matches->terms.ids[term]], row);
        body(&one, context);
    }
}

ALWAYS_INLINE void each(store *world, const query *matches, size_t terms, system_fn *body,
                        void *context) {
    batch rows = {.terms = terms};
    ecs_iter_t it = ecs_query_iter(world->flecs, matches->prepared);
    if (it.row_fields) {
        while (ecs_query_next(&it)) each_row(world, &it, matches, terms, body, context);
        return;
    }
    while (ecs_query_next(&it)) {
        bind_table(&rows, world, &it, matches);
        body(&rows, context);
    }
}

static void spawn(store *world, const cohort *group, handle *out) {
    ecs_table_t *table = table_of(world, group);
    for (size_t i = 0; i < group->count; i++) out[i] = spawn_in(world, table, group, i);
}

static void spawn_many(store *world, const cohort *group, handle *out) {
    void *values[FLECS_ID_DESC_MAX] = {0};
    ecs_bulk_desc_t desc = {.count = (int32_t)group->count, .data = values};
    for (size_t column = 0; column < group->types.count; column++) {
        desc.ids[column] = world->ids[group->types.ids[column]];
        values[column] = group->values[column];
    }
    memcpy(out, ecs_bulk_init(world->flecs, &desc), group->count * sizeof *out);
}

static void destroy(store *world, const handle *entities, size_t count) {
    for (size_t i = 0; i < count; i++) ecs_delete(world->flecs, entities[i]);
}

static void add(store *world, const handle *entities, size_t count, change what) {
    for (size_t i = 0; i < count; i++) put(world, entities[i], what);
}

static void set(store *world, const handle *entities, size_t count, change what) {
    for (size_t i = 0; i < count; i++)
        ecs_set_id(world->flecs, entities[i], world->ids[what.type], world->sizes[what.type],
                   what.value);
}

static void take_off(store *world, const handle *entities, size_t count, change what) {
    for (size_t i = 0; i < count; i++)
        ecs_remove_id(world->flecs, entities[i], world->ids[what.type]);
}

ALWAYS_INLINE void defer_on_matches(store *world, const query *matches, change_listed_fn *apply,
                                    change what) {
    ecs_defer_begin(world->flecs);
    ecs_iter_t it = ecs_query_iter(world->flecs, matches->prepared);
    while (ecs_query_next(&it)) apply(world, it.entities, (size_t)it.count, what);
    ecs_defer_end(world->flecs);
}

static void add_in_loop(store *world, const query *matches, change what) {
    defer_on_matches(world, matches, set, what);
}

static void remove_in_loop(store *world, const query *matches, change what) {
    defer_on_matches(world, matches, take_off, what);
}

/* flecs has no bulk add. Listing the matches spares it the queue, and going backwards takes each
 * from the end of its table, so that no row has to fill a hole. That beats ecs_remove_all() too,
 * which frees the table that the next add has to grow again. */
ALWAYS_INLINE void apply_to_matches(store *world, const query *matches, change_listed_fn *apply,
                                    change what) {
    const size_t count = (size_t)ecs_query_count(matches->prepared).entities;
    handle_list listed = {.items = reallocate(NULL, count, sizeof(handle))};
    ecs_iter_t it = ecs_query_iter(world->flecs, matches->prepared);
    while (ecs_query_next(&it)) {
        memcpy(listed.items + listed.count, it.entities, (size_t)it.count * sizeof(handle));
        listed.count += (size_t)it.count;
    }
    while (listed.count) apply(world, &listed.items[--listed.count], 1, what);
    free(listed.items);
}

static void add_all(store *world, const query *matches, change what) {
    apply_to_matches(world, matches, add, what);
}

static void remove_all(store *world, const query *matches, change what) {
    apply_to_matches(world, matches, take_off, what);
}

#define EITHER_STORAGE \
    .own_allocator = true, .open = open_world, .close = close_world, \
    .prepare_query = prepare_query, .release_query = release_query, .spawn = spawn, \
    .spawn_many = spawn_many, .destroy = destroy, .destroy_visited = destroy, .add = add, \
    .remove = take_off, .add_in_loop = add_in_loop, .remove_in_loop = remove_in_loop, \
    .add_all = add_all, .remove_all = remove_all, READ_LOOPS

const layout flecs_layouts[] = {
    {.name = "flecs",
     .summary = "flecs, with every component in tables",
     .declare = declare_in_tables,
     .relations = &flecs_relations,
     .queries = &flecs_queries,
     .calls = &flecs_calls,
     .graph = &flecs_graph,
     EITHER_STORAGE},
    /* No relations: with a target each, DontFragment pairs are far slower than tables. */
    {.name = "flecs-sparse",
     .summary = "flecs, with DontFragment on the components that the workload studies",
     .declare = declare_sparse,
     EITHER_STORAGE},
    {0},
};
