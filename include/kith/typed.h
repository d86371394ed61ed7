/** @file
 * Typed shorthands. A component struct `T` keeps its id in a name `T_id` of yours:
 * `kith_id Position_id = KITH_COMPONENT(world, Position);` */
#ifndef KITH_TYPED_H
#define KITH_TYPED_H

#include <kith/entity.h>
#include <kith/iter.h>
#include <kith/type.h>

/** Registers the struct `T` under its own name, and gives its id. */
#define KITH_COMPONENT(world, T) \
    kith_register(world, &(kith_type_desc){.name = #T, .size = sizeof(T), .align = _Alignof(T)})
/** Registers a tag named `T`, and gives its id. */
#define KITH_TAG(world, T) kith_register(world, &(kith_type_desc){.name = #T})

/** KITH_COMPONENT() with more fields of kith_type_desc:
 * `KITH_COMPONENT_WITH(world, Slowed, .storage = KITH_STORAGE_SPARSE)`. */
#define KITH_COMPONENT_WITH(world, T, ...) \
    kith_register(world, &(kith_type_desc){ \
                             .name = #T, .size = sizeof(T), .align = _Alignof(T), __VA_ARGS__})

/** KITH_TAG() with more fields of kith_type_desc. */
#define KITH_TAG_WITH(world, T, ...) \
    kith_register(world, &(kith_type_desc){.name = #T, __VA_ARGS__})

/** kith_add() with a value in braces: `KITH_ADD(world, e, Position, {1, 2})`. */
#define KITH_ADD(world, e, T, ...) kith_add(world, e, T##_id, &(T)__VA_ARGS__)
/** kith_set() with a value in braces. */
#define KITH_SET(world, e, T, ...) kith_set(world, e, T##_id, &(T)__VA_ARGS__)
/** kith_get(), as a `const T *`. */
#define KITH_GET(world, e, T) ((const T *)kith_get(world, e, T##_id))
/** kith_get_mut(), as a `T *`. */
#define KITH_GET_MUT(world, e, T) ((T *)kith_get_mut(world, e, T##_id))

/** KITH_ADD() of the pair (T, target): `KITH_ADD_PAIR(world, bob, Owes, eve, {23})`. */
#define KITH_ADD_PAIR(world, e, T, target, ...) \
    kith_add(world, e, kith_pair(T##_id, target), &(T)__VA_ARGS__)
/** KITH_SET() of the pair (T, target). */
#define KITH_SET_PAIR(world, e, T, target, ...) \
    kith_set(world, e, kith_pair(T##_id, target), &(T)__VA_ARGS__)
/** KITH_GET() of the pair (T, target). */
#define KITH_GET_PAIR(world, e, T, target) \
    ((const T *)kith_get(world, e, kith_pair(T##_id, target)))

// clang-format off
/** The initialiser of a kith_value, with a value in braces. */
#define KITH_VALUE(T, ...) {.id = T##_id, .data = &(T)__VA_ARGS__}

/** A term that reads `T`. */
#define KITH_IN(T) {.id = T##_id, .access = KITH_READ}
/** A term that reads and writes `T`. */
#define KITH_INOUT(T) {.id = T##_id, .access = KITH_WRITE}
/** A term that needs `T`, but not its value. */
#define KITH_HAS(T) {.id = T##_id, .access = KITH_FILTER}
/** A term that excludes `T`. */
#define KITH_NOT(T) {.id = T##_id, .match = KITH_WITHOUT}
// clang-format on

/** kith_column(), as a `const T *`. */
#define KITH_COLUMN(it, T, term) ((const T *)kith_column(it, term, T##_id))
/** kith_column_mut(), as a `T *`. */
#define KITH_COLUMN_MUT(it, T, term) ((T *)kith_column_mut(it, term, T##_id))
/** kith_single(), as a `const T *`. */
#define KITH_SINGLE(it, T, term) ((const T *)kith_single(it, term, T##_id))
/** kith_single_mut(), as a `T *`. */
#define KITH_SINGLE_MUT(it, T, term) ((T *)kith_single_mut(it, term, T##_id))

#endif
