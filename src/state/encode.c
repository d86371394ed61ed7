#include "state/encode.h"

#include "storage/members.h"

#include <kith/member.h>
#include <string.h>

typedef union element_bits {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} element_bits;

uint64_t kithi_load_bits(const void *element, size_t width) {
    element_bits bits;
    switch (width) {
    case 1: return memcpy(&bits, element, 1), bits.u8;
    case 2: return memcpy(&bits, element, 2), bits.u16;
    case 4: return memcpy(&bits, element, 4), bits.u32;
    default: return memcpy(&bits, element, 8), bits.u64;
    }
}

void kithi_store_bits(void *element, uint64_t bits, size_t width) {
    switch (width) {
    case 1: memcpy(element, &(uint8_t){(uint8_t)bits}, 1); break;
    case 2: memcpy(element, &(uint16_t){(uint16_t)bits}, 2); break;
    case 4: memcpy(element, &(uint32_t){(uint32_t)bits}, 4); break;
    default: memcpy(element, &bits, 8); break;
    }
}

double kithi_as_double(kith_kind kind, uint64_t bits) {
    if (kithi_is_signed(kind)) return (double)kithi_extend_sign(bits, KITH_KIND_SIZE(kind));
    if (kind != KITH_F32 && kind != KITH_F64) return (double)bits;
    union {
        float f32;
        double f64;
    } number = {0};
    kithi_store_bits(&number, bits, KITH_KIND_SIZE(kind));
    return kind == KITH_F32 ? (double)number.f32 : number.f64;
}

size_t kithi_text_length(const char *chars, size_t count) {
    const char *end = memchr(chars, '\0', count);
    return end ? (size_t)(end - chars) : count;
}

static bool is_little_endian(void) {
    return (element_bits){.u16 = 1}.u8 == 1;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
bool kithi_is_flat(const kithi_types *types, const kithi_type *type) {
    size_t end = 0;
    for (size_t i = 0; i < type->desc.member_count; i++) {
        const kith_member *member = &type->desc.members[i];
        if (member->offset != end || member->kind == KITH_BOOL || member->kind == KITH_CHARS ||
            !is_little_endian() ||
            (member->kind == KITH_STRUCT &&
             !kithi_is_flat(types, kithi_known_type(types, member->type))))
            return false;
        end += kithi_length_of(member) * kithi_element_size(types, member);
    }
    return end == 0 || end == type->desc.size;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
void kithi_encode(kithi_sink *sink, const kithi_types *types, const kithi_type *type,
                  const char *value) {
    if (type->desc.member_count == 0) kithi_put_bytes(sink, value, type->desc.size);
    for (size_t i = 0; i < type->desc.member_count; i++) {
        const kith_member *member = &type->desc.members[i];
        const size_t size = kithi_element_size(types, member);
        const size_t length = kithi_length_of(member);
        const char *element = value + member->offset;
        const size_t in_use =
            member->kind == KITH_CHARS ? kithi_text_length(element, length) : length;
        for (size_t at = 0; at < length; at++, element += size) {
            if (member->kind == KITH_STRUCT) {
                kithi_encode(sink, types, kithi_known_type(types, member->type), element);
                continue;
            }
            const uint64_t bits = at < in_use ? kithi_load_bits(element, size) : 0;
            kithi_put_number(sink, member->kind == KITH_BOOL ? bits != 0 : bits, size);
        }
    }
}
