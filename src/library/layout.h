/* A described value: its members, and where their elements lie. */
#ifndef KITHI_LIBRARY_LAYOUT_H
#define KITHI_LIBRARY_LAYOUT_H

#include <kith/member.h>

#include <float.h>
#include <string.h>

static inline size_t kithi_element_count(const kith_member *member) {
    return member->count ? member->count : 1;
}

static inline size_t kithi_element_offset(const kith_world *world, const kith_member *member,
                                          size_t index) {
    const size_t size = member->kind == KITH_STRUCT ? kith_type_info(world, member->type)->size
                                                    : KITH_KIND_SIZE(member->kind);
    return member->offset + index * size;
}

/* Whether it is an array in JSON too, where text is one string. */
static inline bool kithi_is_json_array(const kith_member *member) {
    return member->count > 1 && member->kind != KITH_CHARS;
}

static inline bool kithi_is_signed_kind(kith_kind kind) {
    return kind >= KITH_I8 && kind <= KITH_I64;
}

/* The enum that a member names; NULL if it names none. */
static inline const kith_type_desc *kithi_enum_named_by(const kith_world *world,
                                                        const kith_member *member) {
    return member->type && member->kind != KITH_STRUCT ? kith_type_info(world, member->type) : NULL;
}

/* NULL if the type has no such member. */
static inline const kith_member *kithi_member_called(const kith_type_desc *type, const char *name) {
    for (size_t i = 0; i < type->member_count; i++) {
        if (strcmp(type->members[i].name, name) == 0) return &type->members[i];
    }
    return NULL;
}

/* NULL if the enum has no such constant. */
static inline const kith_constant *kithi_constant_called(const kith_type_desc *type,
                                                         const char *name) {
    for (size_t i = 0; i < type->constant_count; i++) {
        if (strcmp(type->constants[i].name, name) == 0) return &type->constants[i];
    }
    return NULL;
}

/* Not isfinite(), which is a macro on MinGW that warns of a conversion to float. */
static inline bool kithi_is_finite(double real) {
    return real >= -DBL_MAX && real <= DBL_MAX;
}

/* Any number. A member may be unaligned, so its bytes are copied to and from one of these. */
typedef union kithi_scalar {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} kithi_scalar;

/* An integer of any kind, with its sign extended. */
static inline uint64_t kithi_widened(kith_kind kind, const void *field) {
    kithi_scalar scalar = {0};
    memcpy(&scalar, field, KITH_KIND_SIZE(kind));
    const uint64_t sign_bit = (uint64_t)kithi_is_signed_kind(kind)
                              << (8 * KITH_KIND_SIZE(kind) - 1);
    switch (KITH_KIND_SIZE(kind)) {
    case 1: return (scalar.u8 ^ sign_bit) - sign_bit;
    case 2: return (scalar.u16 ^ sign_bit) - sign_bit;
    case 4: return (scalar.u32 ^ sign_bit) - sign_bit;
    default: return scalar.u64;
    }
}

/* The name of the first constant of an enum that an integer equals; NULL if it equals none. */
static inline const char *kithi_name_of_number(const kith_type_desc *type, kith_kind kind,
                                               const void *field) {
    const uint64_t value = kithi_widened(kind, field);
    for (size_t i = 0; i < type->constant_count; i++) {
        if ((uint64_t)type->constants[i].value == value) return type->constants[i].name;
    }
    return NULL;
}

#endif
