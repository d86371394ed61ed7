/* Plain arrays, one for each type: the limit, and no ECS. Every entity has the same components,
 * and its handle is only its row, good until a row is removed. */
#include "layouts/shared/read_loops.h"
#include "support/memory.h"

#include <stdlib.h>

struct store {
    size_t count, capacity;
    type_list types; /* those of every entity */
    size_t sizes[TYPE_COUNT];
    char *columns[TYPE_COUNT];
};

static inline char *value_in_row(const store *world, type_id type, size_t row) {
    return world->columns[type] + row * world->sizes[type];
}

static store *open_arrays(store_options wanted) {
    (void)wanted;
    return allocate_zeroed(1, sizeof(store));
}

static void close_arrays(store *world) {
    for (size_t type = 0; type < TYPE_COUNT; type++) free(world->columns[type]);
    free(world);
}

static void declare_column(store *world, type_id type, size_t size, bool studied) {
    (void)studied;
    world->sizes[type] = size;
    world->types.ids[world->types.count++] = type;
}

static void grow(store *world, size_t needed) {
    world->capacity = grown_capacity(world->capacity, needed);
    for (size_t i = 0; i < world->types.count; i++) {
        const type_id type = world->types.ids[i];
        world->columns[type] =
            reallocate(world->columns[type], world->capacity, world->sizes[type]);
    }
}

/* Appends `count` of the cohort's entities, from number `first` on. */
ALWAYS_INLINE void append(store *world, const cohort *group, size_t first, size_t count,
                          handle *out) {
    if (world->count + count > world->capacity) grow(world, world->count + count);
    for (size_t column = 0; column < group->types.count; column++) {
        const size_t size = group->sizes[column];
        copy_value(value_in_row(world, group->types.ids[column], world->count),
                   (const char *)group->values[column] + first * size, count * size);
    }
    for (size_t i = 0; i < count; i++) out[first + i] = world->count + i;
    world->count += count;
}

static void append_singly(store *world, const cohort *group, handle *out) {
    for (size_t i = 0; i < group->count; i++) append(world, group, i, 1, out);
}

static void append_all(store *world, const cohort *group, handle *out) {
    append(world, group, 0, group->count, out);
}

/* Backwards, so that the row which fills a hole is never one that is still to go. */
static void remove_rows(store *world, const handle *rows, size_t count) {
    for (size_t left = count; left > 0; left--) {
        const size_t row = (size_t)rows[left - 1];
        const size_t last = --world->count;
        for (size_t i = 0; row != last && i < world->types.count; i++) {
            const type_id type = world->types.ids[i];
            copy_value(value_in_row(world, type, row), value_in_row(world, type, last),
                       world->sizes[type]);
        }
    }
}

ALWAYS_INLINE const void *find(store *world, handle entity, type_id type) {
    return value_in_row(world, type, (size_t)entity);
}

ALWAYS_INLINE void each(store *world, const query *matches, size_t terms, system_fn *body,
                        void *context) {
    batch all = {.count = world->count, .terms = terms, .entities = NULL};
    for (size_t term = 0; term < terms; term++)
        all.columns[term] = world->columns[matches->terms.ids[term]];
    body(&all, context);
}

const layout arrays_layouts[] = {
    {.name = "arrays",
     .summary = "plain arrays, with no handles and no change of components: the limit",
     .open = open_arrays,
     .close = close_arrays,
     .declare = declare_column,
     .spawn = append_singly,
     .spawn_many = append_all,
     .destroy_visited = remove_rows,
     READ_LOOPS},
    {0},
};
