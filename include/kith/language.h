/** @file
 * What the shorthands of typed.h and member.h are made of, in C and in C++. It is all private. */
#ifndef KITH_LANGUAGE_H
#define KITH_LANGUAGE_H

/** @cond PRIVATE */
// clang-format off
/* NOLINTBEGIN(bugprone-macro-parentheses): types, braces and designators */

/* The initialiser of a kith_term. C++17 has no designators, so it lists every field in order. */
#define KITH_LANG_TERM(id, match, access, via, from, changed) \
    {id, match, access, via, from, changed}

/* MSVC's old preprocessor passes a list on as one argument, unless it is scanned again. */
#define KITH_LANG_EXPAND(...) __VA_ARGS__

/* `X(T, item)` for each item, with commas between. */
#define KITH_LANG_EACH(X, T, ...) KITH_LANG_EXPAND(KITH_LANG_EXPAND(KITH_LANG_PICK(__VA_ARGS__, \
    12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0))(X, T, __VA_ARGS__))
#define KITH_LANG_PICK(a, b, c, d, e, f, g, h, i, j, k, l, count, ...) KITH_LANG_EACH_##count
#define KITH_LANG_EACH_1(X, T, a) X(T, a)
#define KITH_LANG_EACH_2(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_1(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_3(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_2(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_4(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_3(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_5(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_4(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_6(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_5(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_7(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_6(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_8(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_7(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_9(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_8(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_10(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_9(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_11(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_10(X, T, __VA_ARGS__))
#define KITH_LANG_EACH_12(X, T, a, ...) X(T, a), KITH_LANG_EXPAND(KITH_LANG_EACH_11(X, T, __VA_ARGS__))

#define KITH_LANG_ENUMERATOR(T, name) {#name, KITH_CAST(T, name)}

/* How many elements of a size a field has. It does not compile unless they fill it. */
#define KITH_LANG_LENGTH(field, size) \
    (sizeof(field) / (size) * sizeof(char[sizeof(field) % (size) == 0 ? 1 : -1]))

#ifndef __cplusplus

#define KITH_LANG_LIST(T, ...) (const T[]){__VA_ARGS__}
#define KITH_LANG_COUNT(T, ...) (sizeof((const T[]){__VA_ARGS__}) / sizeof(T))
#define KITH_LANG_FIELD(T, field) (((T *)0)->field)

#define KITH_LANG_TAG_WITH(world, ...) kith_register(world, &(kith_type_desc){__VA_ARGS__})
#define KITH_LANG_COMPONENT_WITH(world, T, ...) \
    KITH_LANG_TAG_WITH(world, .size = sizeof(T), .align = _Alignof(T), __VA_ARGS__)
#define KITH_LANG_TAG(world, text) KITH_LANG_TAG_WITH(world, .name = text)
#define KITH_LANG_COMPONENT(world, T, text) KITH_LANG_COMPONENT_WITH(world, T, .name = text)

#define KITH_LANG_ADD(world, e, id, T, ...) kith_add(world, e, id, &(T)__VA_ARGS__)
#define KITH_LANG_SET(world, e, id, T, ...) kith_set(world, e, id, &(T)__VA_ARGS__)
#define KITH_LANG_VALUE(its_id, T, ...) {.id = its_id, .data = &(T)__VA_ARGS__}
#define KITH_LANG_INITIAL(its_id) {.id = its_id}
#define KITH_LANG_SPAWN(world, ...) kith_spawn(world, \
    KITH_LANG_LIST(kith_value, __VA_ARGS__), KITH_LANG_COUNT(kith_value, __VA_ARGS__))
#define KITH_LANG_QUERY(world, ...) \
    kith_query_new(world, &(kith_query_desc){.terms = {__VA_ARGS__}})

#define KITH_LANG_KIND_FOR(C, kind) \
    C *: (kind), C (*)[]: (kind), const C *: (kind), const C (*)[]: (kind)
/* MSVC refuses `char` and `signed char` in one selection (error C7700). So this one first turns the
 * address of a `char` into that of a `signed char`, and that of text into a `void *`. */
#define KITH_LANG_WITHOUT_CHAR(address) _Generic(address, \
    char *: (signed char *)0, const char *: (signed char *)0, \
    char (*)[]: (void *)0, const char (*)[]: (void *)0, default: address)
#define KITH_LANG_KIND_OF(field) _Generic(KITH_LANG_WITHOUT_CHAR(&field), \
    KITH_LANG_KIND_FOR(bool, KITH_BOOL), void *: KITH_CHARS, \
    KITH_LANG_KIND_FOR(signed char, KITH_I8), KITH_LANG_KIND_FOR(unsigned char, KITH_U8), \
    KITH_LANG_KIND_FOR(short, KITH_I16), KITH_LANG_KIND_FOR(unsigned short, KITH_U16), \
    KITH_LANG_KIND_FOR(int, KITH_I32), KITH_LANG_KIND_FOR(unsigned, KITH_U32), \
    KITH_LANG_KIND_FOR(long, sizeof(long) == 8 ? KITH_I64 : KITH_I32), \
    KITH_LANG_KIND_FOR(unsigned long, sizeof(long) == 8 ? KITH_U64 : KITH_U32), \
    KITH_LANG_KIND_FOR(long long, KITH_I64), KITH_LANG_KIND_FOR(unsigned long long, KITH_U64), \
    KITH_LANG_KIND_FOR(float, KITH_F32), KITH_LANG_KIND_FOR(double, KITH_F64))

#elif __cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)

#include <kith/cpp.hpp>
#include <kith/language.hpp>

#define KITH_LANG_LIST(T, ...) ::kith::detail::list<T>({__VA_ARGS__})
#define KITH_LANG_COUNT(T, ...) ::kith::detail::count_of<T>({__VA_ARGS__})
#define KITH_LANG_FIELD(T, field) \
    (::std::declval<typename ::kith::detail::described<decltype(::std::declval<T &>().field)>::type &>())

/* C++17 has no designators, so each `.field = value` becomes an assignment, and `.none()` pads the
 * list. It is all one expression, which a temporary list of members outlives. */
#define KITH_LANG_ASSIGN(d, a, b, c, e, f, g, h, i, j, k, l, m, n, o, p, q, beyond, ...) \
    static_assert(::std::is_void_v<decltype(d beyond)>, "too many fields"); \
    return d a, d b, d c, d e, d f, d g, d h, d i, d j, d k, d l, d m, d n, d o, d p, d q
#define KITH_LANG_REGISTER(world, desc, ...) \
    [&](kith_world *kith_into, ::kith::detail::type_fields kith_fields) { \
        KITH_LANG_EXPAND(KITH_LANG_ASSIGN(kith_fields, __VA_ARGS__, \
            .none(), .none(), .none(), .none(), .none(), .none(), .none(), .none(), .none(), \
            .none(), .none(), .none(), .none(), .none(), .none(), .none(), .none())), \
        kith_fields.register_in(kith_into); }(world, {desc})
#define KITH_LANG_TAG_WITH(world, ...) KITH_LANG_REGISTER(world, kith_type_desc{}, __VA_ARGS__)
#define KITH_LANG_COMPONENT_WITH(world, T, ...) \
    KITH_LANG_REGISTER(world, ::kith::describe<T>(nullptr), __VA_ARGS__)
#define KITH_LANG_TAG(world, text) KITH_LANG_COMPONENT(world, ::std::true_type, text) /* empty */
#define KITH_LANG_COMPONENT(world, T, text) \
    ::kith::detail::register_type(world, ::kith::describe<T>(text))

#define KITH_LANG_ADD(world, e, id, T, ...) ::kith::add<T>(world, e, id, T __VA_ARGS__)
#define KITH_LANG_SET(world, e, id, T, ...) ::kith::set<T>(world, e, id, T __VA_ARGS__)
#define KITH_LANG_VALUE(id, T, ...) ::kith::detail::held<T>{id, T __VA_ARGS__}
#define KITH_LANG_INITIAL(id) kith_value{id, nullptr, 0}
#define KITH_LANG_SPAWN(world, ...) ::kith::detail::spawn(world, __VA_ARGS__)
#define KITH_LANG_QUERY(world, ...) ::kith::detail::query_new(world, ::kith::terms({__VA_ARGS__}))

#define KITH_LANG_KIND_OF(field) \
    ::kith::detail::kind_of<::std::remove_reference_t<decltype(field)>>()

#else

#define KITH_LANG_TAG(world, text) kith_shorthands_need_cpp17
#define KITH_LANG_COMPONENT(world, T, text) kith_shorthands_need_cpp17

#endif

/* NOLINTEND(bugprone-macro-parentheses) */
// clang-format on
/** @endcond */

#endif
