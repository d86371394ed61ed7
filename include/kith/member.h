/** @file
 * Shorthands that describe a struct's members, for saves, scenes, hashes and clones:
 *
 *     KITH_COMPONENT_WITH(world, Gun, KITH_MEMBERS(KITH_FIELDS(Gun, range, damage),
 *                                                  KITH_MEMBER_AS(Gun, target, KITH_ENTITY)));
 */
#ifndef KITH_MEMBER_H
#define KITH_MEMBER_H

#include <kith/language.h>
#include <kith/type.h>

// clang-format off

/** The `members` and `member_count` of a kith_type_desc, from a list of the macros below. */
#define KITH_MEMBERS(...) \
    .members = KITH_LANG_LIST(kith_member, __VA_ARGS__), \
    .member_count = KITH_LANG_COUNT(kith_member, __VA_ARGS__)

/** A field that is a number, a bool, an enum, or an array of them; an array of `char` is text.
 * Any other field does not compile. Two need KITH_MEMBER_AS(): a kith_entity, which would pass for a
 * number, and a plain enum whose saves must cross compilers, which differ on its sign. */
#define KITH_MEMBER(T, field) \
    KITH_MEMBER_AS(T, field, KITH_LANG_KIND_OF(KITH_LANG_FIELD(T, field)))

/** KITH_MEMBER() of each of up to 12 fields. */
#define KITH_FIELDS(T, ...) KITH_LANG_EACH(KITH_MEMBER, T, __VA_ARGS__)

/** A field, or an array of any rank, whose elements have this kind, such as KITH_ENTITY. */
#define KITH_MEMBER_AS(T, field, kind) {#field, kind, offsetof(T, field), \
    KITH_LANG_LENGTH(KITH_LANG_FIELD(T, field), KITH_KIND_SIZE(kind)), KITH_NULL}

/** A field that is a struct `S`, or an array of them, whose id is in `S_id`. */
#define KITH_STRUCT_MEMBER(T, field, S) {#field, KITH_STRUCT, offsetof(T, field), \
    KITH_LANG_LENGTH(KITH_LANG_FIELD(T, field), sizeof(S)), S##_id}

/** A field that is an enum `E` or an integer, or an array of them, whose constants are those of the
 * type in `E_id`. */
#define KITH_ENUM_MEMBER(T, field, E) {#field, KITH_LANG_KIND_OF(KITH_LANG_FIELD(T, field)), \
    offsetof(T, field), KITH_LANG_LENGTH(KITH_LANG_FIELD(T, field), \
    KITH_KIND_SIZE(KITH_LANG_KIND_OF(KITH_LANG_FIELD(T, field)))), E##_id}

/** The `constants` and `constant_count` of a kith_type_desc, from a list of `{"name", value}` and
 * of KITH_ENUMERATORS(). */
#define KITH_CONSTANTS(...) \
    .constants = KITH_LANG_LIST(kith_constant, __VA_ARGS__), \
    .constant_count = KITH_LANG_COUNT(kith_constant, __VA_ARGS__)

/** Up to 12 enumerators, under their own names. */
#define KITH_ENUMERATORS(...) KITH_LANG_EACH(KITH_LANG_ENUMERATOR, int64_t, __VA_ARGS__)

/** The bytes of one element of any kind but KITH_STRUCT. */
#define KITH_KIND_SIZE(kind) KITH_CAST(size_t, 0x0081848421842110U >> 4 * (kind) & 0xF)

// clang-format on

#endif
