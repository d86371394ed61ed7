/** @file
 * Shorthands that describe a struct's members, for saves, scenes, hashes and clones:
 *
 *     KITH_COMPONENT_WITH(world, Gun, KITH_MEMBERS(KITH_MEMBER(Gun, range),
 *                                                  KITH_MEMBER_AS(Gun, target, KITH_ENTITY)));
 */
#ifndef KITH_MEMBER_H
#define KITH_MEMBER_H

#include <kith/type.h>

// clang-format off

/** The `members` and `member_count` of a kith_type_desc, from a list of the macros below. */
#define KITH_MEMBERS(...) \
    .members = (const kith_member[]){__VA_ARGS__}, \
    .member_count = sizeof((const kith_member[]){__VA_ARGS__}) / sizeof(kith_member)

/** A field that is a number, a bool, an enum, or an array of them; an array of `char` is text.
 * Any other field does not compile. A kith_entity would pass for a number: see KITH_MEMBER_AS(). */
#define KITH_MEMBER(T, field) KITH_MEMBER_AS(T, field, KITH_KIND_OF(&((T *)0)->field))

/** A field, or an array of any rank, whose elements have this kind, such as KITH_ENTITY. */
#define KITH_MEMBER_AS(T, field, kind) \
    {#field, kind, offsetof(T, field), sizeof(((T *)0)->field) / KITH_KIND_SIZE(kind), KITH_NULL}

/** A field that is a struct `S`, or an array of them, whose id is in `S_id`. */
#define KITH_STRUCT_MEMBER(T, field, S) \
    {#field, KITH_STRUCT, offsetof(T, field), sizeof(((T *)0)->field) / (sizeof(S)), S##_id}

/** The bytes of one element of any kind but KITH_STRUCT. */
#define KITH_KIND_SIZE(kind) ((size_t)(0x0081848421842110U >> 4 * (kind) & 0xF))

/** @cond PRIVATE */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type */
#define KITH_KIND_FOR(C, kind) C *: (kind), C (*)[]: (kind)
#define KITH_KIND_OF(pointer) _Generic(pointer, \
    KITH_KIND_FOR(bool, KITH_BOOL), char *: KITH_I8, char (*)[]: KITH_CHARS, \
    KITH_KIND_FOR(signed char, KITH_I8), KITH_KIND_FOR(unsigned char, KITH_U8), \
    KITH_KIND_FOR(short, KITH_I16), KITH_KIND_FOR(unsigned short, KITH_U16), \
    KITH_KIND_FOR(int, KITH_I32), KITH_KIND_FOR(unsigned, KITH_U32), \
    KITH_KIND_FOR(long, sizeof(long) == 8 ? KITH_I64 : KITH_I32), \
    KITH_KIND_FOR(unsigned long, sizeof(long) == 8 ? KITH_U64 : KITH_U32), \
    KITH_KIND_FOR(long long, KITH_I64), KITH_KIND_FOR(unsigned long long, KITH_U64), \
    KITH_KIND_FOR(float, KITH_F32), KITH_KIND_FOR(double, KITH_F64))
/** @endcond */

// clang-format on

#endif
