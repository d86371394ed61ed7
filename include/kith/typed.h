/** @file
 * Typed shorthands, for C11 and C++17. A component struct `T` keeps its id in a name `T_id` of
 * yours: `kith_id Position_id = KITH_COMPONENT(world, Position);` */
#ifndef KITH_TYPED_H
#define KITH_TYPED_H

#include <kith/entity.h>
#include <kith/iter.h>
#include <kith/language.h>
#include <kith/type.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type */

/** Registers the struct `T` under its own name, and gives its id. In C++ a class gets its hooks
 * too: see kith::describe(). */
#define KITH_COMPONENT(world, T) KITH_LANG_COMPONENT(world, T, #T)
/** Registers a tag named `T`, and gives its id. */
#define KITH_TAG(world, T) KITH_LANG_TAG(world, #T)

/** KITH_COMPONENT() with more fields of kith_type_desc:
 * `KITH_COMPONENT_WITH(world, Slowed, .storage = KITH_STORAGE_SPARSE)`. C++ takes no braces here,
 * so name each hook: `.hooks.save = save_text`. */
#define KITH_COMPONENT_WITH(world, T, ...) \
    KITH_LANG_COMPONENT_WITH(world, T, .name = #T, __VA_ARGS__)
/** KITH_TAG() with more fields of kith_type_desc. */
#define KITH_TAG_WITH(world, T, ...) KITH_LANG_TAG_WITH(world, .name = #T, __VA_ARGS__)

/** kith_add() with a value in braces: `KITH_ADD(world, e, Position, {1, 2})`. In C++ it is
 * kith::add(), which moves. */
#define KITH_ADD(world, e, T, ...) KITH_LANG_ADD(world, e, T##_id, T, __VA_ARGS__)
/** kith_set() with a value in braces. In C++ it is kith::set(), which moves. */
#define KITH_SET(world, e, T, ...) KITH_LANG_SET(world, e, T##_id, T, __VA_ARGS__)
/** kith_get(), as a `const T *`. */
#define KITH_GET(world, e, T) KITH_CAST(const T *, kith_get(world, e, T##_id))
/** kith_get_mut(), as a `T *`. */
#define KITH_GET_MUT(world, e, T) KITH_CAST(T *, kith_get_mut(world, e, T##_id))
/** kith_ensure(), as a `T *`. */
#define KITH_ENSURE(world, e, T) KITH_CAST(T *, kith_ensure(world, e, T##_id))

/** KITH_ADD() of the pair (T, target): `KITH_ADD_PAIR(world, bob, Owes, eve, {23})`. */
#define KITH_ADD_PAIR(world, e, T, target, ...) \
    KITH_LANG_ADD(world, e, kith_pair(T##_id, target), T, __VA_ARGS__)
/** KITH_SET() of the pair (T, target). */
#define KITH_SET_PAIR(world, e, T, target, ...) \
    KITH_LANG_SET(world, e, kith_pair(T##_id, target), T, __VA_ARGS__)
/** KITH_GET() of the pair (T, target). */
#define KITH_GET_PAIR(world, e, T, target) \
    KITH_CAST(const T *, kith_get(world, e, kith_pair(T##_id, target)))
/** KITH_GET_MUT() of the pair (T, target). */
#define KITH_GET_PAIR_MUT(world, e, T, target) \
    KITH_CAST(T *, kith_get_mut(world, e, kith_pair(T##_id, target)))

/** kith_spawn() with one or more values:
 * `KITH_SPAWN(world, KITH_VALUE(Position, {1, 2}), KITH_INITIAL(Enemy_id))`. */
#define KITH_SPAWN(world, ...) KITH_LANG_SPAWN(world, __VA_ARGS__)
/** The initialiser of a kith_value, with a value in braces. In C++ only KITH_SPAWN() takes it. */
#define KITH_VALUE(T, ...) KITH_LANG_VALUE(T##_id, T, __VA_ARGS__)
/** The initialiser of a kith_value for a tag, or for any id with its initial value. */
#define KITH_INITIAL(id) KITH_LANG_INITIAL(id)

/** kith_query_new() with one or more terms: `KITH_QUERY(world, KITH_IN(Position))`. */
#define KITH_QUERY(world, ...) KITH_LANG_QUERY(world, __VA_ARGS__)

/** A term that reads `T`. */
#define KITH_IN(T) KITH_TERM(T##_id, KITH_WITH, KITH_READ)
/** A term that reads and writes `T`. */
#define KITH_INOUT(T) KITH_TERM(T##_id, KITH_WITH, KITH_WRITE)
/** A term that reads `T` where it is present, and gives NULL where it is not. */
#define KITH_MAYBE(T) KITH_TERM(T##_id, KITH_OPTIONAL, KITH_READ)
/** A term that needs `T`, but not its value. */
#define KITH_HAS(T) KITH_TERM(T##_id, KITH_WITH, KITH_FILTER)
/** A term that excludes `T`. */
#define KITH_NOT(T) KITH_TERM(T##_id, KITH_WITHOUT, KITH_ACCESS_DEFAULT)
/** A term that reads `T` where it may have changed: see kith_term::changed. */
#define KITH_CHANGED(T) KITH_LANG_TERM(T##_id, KITH_WITH, KITH_READ, KITH_NULL, KITH_NULL, true)
/** A term that reads the single `T` of the entity's target: `KITH_VIA(Position, KITH_CHILD_OF)`. */
#define KITH_VIA(T, relation) \
    KITH_LANG_TERM(T##_id, KITH_WITH, KITH_READ, relation, KITH_NULL, false)
/** KITH_VIA(), to read and write. */
#define KITH_VIA_MUT(T, relation) \
    KITH_LANG_TERM(T##_id, KITH_WITH, KITH_WRITE, relation, KITH_NULL, false)
/** A term that reads the single `T` of one entity: `KITH_FROM(Weather, KITH_GLOBAL)`. */
#define KITH_FROM(T, entity) KITH_LANG_TERM(T##_id, KITH_WITH, KITH_READ, KITH_NULL, entity, false)
/** KITH_FROM(), to read and write. */
#define KITH_FROM_MUT(T, entity) \
    KITH_LANG_TERM(T##_id, KITH_WITH, KITH_WRITE, KITH_NULL, entity, false)
/** A term for any id, such as a pair or a wildcard, with a kith_match and a kith_access. */
#define KITH_TERM(id, match, access) KITH_LANG_TERM(id, match, access, KITH_NULL, KITH_NULL, false)

/** kith_column(), as a `const T *`. */
#define KITH_COLUMN(it, T, term) KITH_CAST(const T *, kith_column(it, term, T##_id))
/** kith_column_mut(), as a `T *`. */
#define KITH_COLUMN_MUT(it, T, term) KITH_CAST(T *, kith_column_mut(it, term, T##_id))
/** kith_single(), as a `const T *`. */
#define KITH_SINGLE(it, T, term) KITH_CAST(const T *, kith_single(it, term, T##_id))
/** kith_single_mut(), as a `T *`. */
#define KITH_SINGLE_MUT(it, T, term) KITH_CAST(T *, kith_single_mut(it, term, T##_id))

/** kith_gathered() for `T`. Each item converts to a `const T *`; in C++, by a cast. */
#define KITH_GATHERED(it, T, term) kith_gathered(it, term, T##_id)

/** kith_gathered_mut() for `T`. Each item converts to a `T *`; in C++, by a cast. */
#define KITH_GATHERED_MUT(it, T, term) kith_gathered_mut(it, term, T##_id)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
