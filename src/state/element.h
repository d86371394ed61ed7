/* Values as portable bytes, for a save, the hash and a diff.
 *
 * An element is one number, bool, char or handle of a described member. It is 1, 2, 4 or 8 bytes
 * wide, in the machine's byte order, and may be unaligned. */
#ifndef KITHI_STATE_ELEMENT_H
#define KITHI_STATE_ELEMENT_H

#include "base/text.h"
#include "state/sink.h"
#include "storage/types/type.h"

#include <kith/member.h>

#include <string.h>

typedef union kithi_element {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} kithi_element;

static inline uint64_t kithi_load_bits(const void *element, size_t width) {
    kithi_element bits;
    switch (width) {
    case 1: return memcpy(&bits, element, 1), bits.u8;
    case 2: return memcpy(&bits, element, 2), bits.u16;
    case 4: return memcpy(&bits, element, 4), bits.u32;
    default: return memcpy(&bits, element, 8), bits.u64;
    }
}

static inline void kithi_store_bits(void *element, uint64_t bits, size_t width) {
    switch (width) {
    case 1: memcpy(element, &(uint8_t){(uint8_t)bits}, 1); break;
    case 2: memcpy(element, &(uint16_t){(uint16_t)bits}, 2); break;
    case 4: memcpy(element, &(uint32_t){(uint32_t)bits}, 4); break;
    default: memcpy(element, &bits, 8); break;
    }
}

/* A bool counts as one. */
static inline bool kithi_is_number(kith_kind kind) {
    return kind >= KITH_BOOL && kind <= KITH_F64;
}

static inline bool kithi_is_signed(kith_kind kind) {
    return kind >= KITH_I8 && kind <= KITH_I64;
}

/* The bits of a signed integer of this width, as a number. */
static inline int64_t kithi_extend_sign(uint64_t bits, size_t width) {
    const uint64_t sign = (uint64_t)1 << (8 * width - 1);
    return bits & sign ? -(int64_t)(~bits & (sign - 1)) - 1 : (int64_t)bits;
}

/* The bits of an integer of this kind as those of 64, which is how a constant has them. */
static inline uint64_t kithi_widen(kith_kind kind, uint64_t bits) {
    return kithi_is_signed(kind) ? (uint64_t)kithi_extend_sign(bits, KITH_KIND_SIZE(kind)) : bits;
}

static inline bool kithi_is_real(kith_kind kind) {
    return kind == KITH_F32 || kind == KITH_F64;
}

/* The bits of a float or a double, as a number. */
static inline double kithi_real_of(kith_kind kind, uint64_t bits) {
    if (kind == KITH_F32) return (double)(kithi_element){.u32 = (uint32_t)bits}.f32;
    return (kithi_element){.u64 = bits}.f64;
}

/* How much of a KITH_CHARS member is text. */
static inline size_t kithi_text_length(const char *chars, size_t count) {
    const char *end = memchr(chars, '\0', count);
    return end ? (size_t)(end - chars) : count;
}

/* These spell a number or a bool, and the start of a KITH_CHARS member in quotes, for people. */
void kithi_spell_number(kithi_text *text, kith_kind kind, uint64_t bits);
void kithi_spell_chars(kithi_text *text, const char *chars, size_t count);

/* Whether a type's values lie in memory just as kithi_encode() would write them. */
bool kithi_is_flat(const kithi_types *types, const kithi_type *type);

/* Whether a save and the hash can take a type's values straight from their column: they are flat,
 * are not names, and have no `save` hook. */
bool kithi_is_saved_flat(const kithi_types *types, const kithi_type *type);

/* Writes the bytes that stand for a value without a `save` hook: its members in their order,
 * without padding. A value without members stands for itself. */
void kithi_encode(kithi_sink *sink, const kithi_types *types, const kithi_type *type,
                  const char *value);

/* How many bytes that is. */
size_t kithi_encoded_size(const kithi_types *types, const kithi_type *type);

#endif
