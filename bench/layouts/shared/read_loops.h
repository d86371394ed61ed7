/* A layout's `get`, `run` and `visit`, built from two functions that its file defines. Each layout
 * compiles its own copy, with those functions and the systems inlined. */
#ifndef BENCH_READ_LOOPS_H
#define BENCH_READ_LOOPS_H

#include "model/layout.h"
#include "support/fail.h"

#include <string.h>

/* The entity's value; NULL if it is dead or lacks the type. */
ALWAYS_INLINE const void *find(store *world, handle entity, type_id type);

/* Calls `body` for each batch. `terms` repeats the query's count as a constant, so that loops over
 * the terms unroll as they would in code written for one query. */
ALWAYS_INLINE void each(store *world, const query *matches, size_t terms, system_fn *body,
                        void *context);

static uint64_t get_loop(store *world, const handle *entities, size_t count, type_id type) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const void *value = find(world, entities[i], type);
        if (!value) fail("an entity has lost a component");
        uint32_t bits = 0;
        memcpy(&bits, value, sizeof bits);
        sum += bits;
    }
    return sum;
}

static void push_loop(store *world, const query *matches) {
    switch (matches->terms.count) {
    case 1: each(world, matches, 1, push_system, NULL); break;
    case 2: each(world, matches, 2, push_system, NULL); break;
    case 3: each(world, matches, 3, push_system, NULL); break;
    case 4: each(world, matches, 4, push_system, NULL); break;
    case 5: each(world, matches, 5, push_system, NULL); break;
    case 6: each(world, matches, 6, push_system, NULL); break;
    case 7: each(world, matches, 7, push_system, NULL); break;
    default: each(world, matches, MAX_TERMS, push_system, NULL);
    }
}

/* Flattened: the compiler would otherwise leave some systems as a call for each entity. */
__attribute__((flatten)) static void run_loop(store *world, const query *matches, system_id system,
                                              void *context) {
    switch (system) {
    case SYSTEM_MOVE: each(world, matches, 2, move_system, context); break;
    case SYSTEM_BOOST: each(world, matches, 2, boost_system, context); break;
    case SYSTEM_PUSH: push_loop(world, matches); break;
    case SYSTEM_AGE: each(world, matches, 1, age_system, context); break;
    case SYSTEM_TOUCH: each(world, matches, 2, touch_system, context); break;
    }
}

static void visit_loop(store *world, const query *matches, system_fn *body, void *context) {
    each(world, matches, matches->terms.count, body, context);
}

#define READ_LOOPS .get = get_loop, .run = run_loop, .visit = visit_loop

#endif
