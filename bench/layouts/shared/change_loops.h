/* A layout's operations that change entities one at a time, built as read_loops.h builds those
 * that read. Each of the four functions calls fail() if it is given a dead entity. */
#ifndef BENCH_CHANGE_LOOPS_H
#define BENCH_CHANGE_LOOPS_H

#include "layouts/shared/read_loops.h"

/* Makes the cohort's entity number `index`. */
ALWAYS_INLINE handle spawn_one(store *world, const cohort *group, size_t index);
ALWAYS_INLINE void destroy_one(store *world, handle entity);
/* These two must also work from inside `each`, on a type that the query does not name. */
ALWAYS_INLINE void add_one(store *world, handle entity, change what);
ALWAYS_INLINE void remove_one(store *world, handle entity, type_id type);

static void spawn_loop(store *world, const cohort *group, handle *out) {
    for (size_t i = 0; i < group->count; i++) out[i] = spawn_one(world, group, i);
}

static void destroy_loop(store *world, const handle *entities, size_t count) {
    for (size_t i = 0; i < count; i++) destroy_one(world, entities[i]);
}

static inline void add_loop(store *world, const handle *entities, size_t count, change what) {
    for (size_t i = 0; i < count; i++) add_one(world, entities[i], what);
}

static inline void remove_loop(store *world, const handle *entities, size_t count, change what) {
    for (size_t i = 0; i < count; i++) remove_one(world, entities[i], what.type);
}

typedef struct pending_change {
    store *world;
    change what;
} pending_change;

static inline void add_system(const batch *rows, void *context) {
    const pending_change *pending = context;
    add_loop(pending->world, rows->entities, rows->count, pending->what);
}

static inline void remove_system(const batch *rows, void *context) {
    const pending_change *pending = context;
    remove_loop(pending->world, rows->entities, rows->count, pending->what);
}

__attribute__((flatten)) static void add_to_matches(store *world, const query *matches,
                                                    change what) {
    each(world, matches, matches->terms.count, add_system, &(pending_change){world, what});
}

__attribute__((flatten)) static void remove_from_matches(store *world, const query *matches,
                                                         change what) {
    each(world, matches, matches->terms.count, remove_system, &(pending_change){world, what});
}

#define CHANGE_LOOPS \
    .spawn = spawn_loop, .destroy = destroy_loop, .add = add_loop, .remove = remove_loop, \
    .add_in_loop = add_to_matches, .remove_in_loop = remove_from_matches

/* For a layout that has no quicker way with many entities than with one. */
#define BULK_AS_LOOPS \
    .destroy_visited = destroy_loop, .add_all = add_to_matches, .remove_all = remove_from_matches

#endif
