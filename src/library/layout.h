/* Where a member's elements lie in a value. */
#ifndef KITHI_SCENE_LAYOUT_H
#define KITHI_SCENE_LAYOUT_H

#include <kith/member.h>

#include <float.h>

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

#endif
