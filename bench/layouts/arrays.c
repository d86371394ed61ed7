/* Plain arrays, one for each type: the limit, and no ECS. Every entity has the same components,
 * and its handle is only its row, good until a row is removed. */
#include "layouts/shared/read_loops.h"
#include "model/snapshots.h"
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

static void free_columns(store *world) {
    for (size_t type = 0; type < TYPE_COUNT; type++) free(world->columns[type]);
}

static void close_arrays(store *world) {
    free_columns(world);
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

/* An ECS must also copy each entity's handle and its place. Two blocks stand in for those, so that
 * a snapshot is the memcpy that one could at best achieve: 56 bytes for the usual entity. */
enum { BOOKKEEPING_BYTES = 16 };

typedef struct array_copy {
    store copied;
    char *live_books, *copied_books;
} array_copy;

/* The number of entities may not change while it is open. */
static void *open_copy(store *world) {
    array_copy *copy = allocate_zeroed(1, sizeof *copy);
    copy->copied = *world;
    memset(copy->copied.columns, 0, sizeof world->columns);
    copy->copied.capacity = 0;
    grow(&copy->copied, world->count);
    copy->live_books = reallocate(NULL, world->count, BOOKKEEPING_BYTES);
    copy->copied_books = reallocate(NULL, world->count, BOOKKEEPING_BYTES);
    memset(copy->live_books, 1, world->count * BOOKKEEPING_BYTES); /* or all is one page of zeros */
    return copy;
}

static void close_copy(void *snapshot) {
    array_copy *copy = snapshot;
    free_columns(&copy->copied);
    free(copy->live_books);
    free(copy->copied_books);
    free(copy);
}

static void copy_columns(store *to, const store *from) {
    for (size_t i = 0; i < from->types.count; i++) {
        const type_id type = from->types.ids[i];
        memcpy(to->columns[type], from->columns[type], from->count * from->sizes[type]);
    }
}

static void take_copy(store *world, void *snapshot) {
    array_copy *copy = snapshot;
    copy_columns(&copy->copied, world);
    memcpy(copy->copied_books, copy->live_books, world->count * BOOKKEEPING_BYTES);
}

static void restore_copy(store *world, const void *snapshot) {
    const array_copy *copy = snapshot;
    copy_columns(world, &copy->copied);
    memcpy(copy->live_books, copy->copied_books, world->count * BOOKKEEPING_BYTES);
}

static const snapshot_ops copies = {open_copy, close_copy, take_copy, restore_copy};

const layout arrays_layouts[] = {
    {.name = "arrays",
     .summary = "plain arrays, with no handles and no change of components: the limit",
     .open = open_arrays,
     .close = close_arrays,
     .declare = declare_column,
     .spawn = append_singly,
     .spawn_many = append_all,
     .destroy_visited = remove_rows,
     .snapshots = &copies,
     READ_LOOPS},
    {0},
};
