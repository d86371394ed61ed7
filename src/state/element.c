#include "state/element.h"

#include "base/arithmetic.h"
#include "storage/types/members.h"

#include <stdio.h>

KITHI_COLD void kithi_spell_number(kithi_text *text, kith_kind kind, uint64_t bits) {
    if (kind == KITH_BOOL) {
        kithi_text_string(text, bits ? "true" : "false");
    } else if (kithi_is_real(kind)) {
        char digits[64];
        (void)snprintf(digits, sizeof digits, "%.*g", kind == KITH_F32 ? 9 : 17,
                       kithi_real_of(kind, bits));
        kithi_text_string(text, digits);
    } else if (kithi_is_signed(kind) && kithi_widen(kind, bits) > INT64_MAX) {
        kithi_text_char(text, '-');
        kithi_text_number(text, 0 - kithi_widen(kind, bits), 10);
    } else {
        kithi_text_number(text, bits, 10);
    }
}

KITHI_COLD void kithi_spell_chars(kithi_text *text, const char *chars, size_t count) {
    char start[64] = "";
    memcpy(start, chars, kithi_text_length(chars, kithi_min(count, sizeof start - 1)));
    kithi_text_char(text, '"');
    kithi_text_name(text, start);
    kithi_text_char(text, '"');
}

static bool is_little_endian(void) {
    return (kithi_element){.u16 = 1}.u8 == 1;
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

bool kithi_is_saved_flat(const kithi_types *types, const kithi_type *type) {
    return type->desc.id != KITHI_NAME && !type->desc.hooks.save && kithi_is_flat(types, type);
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

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
size_t kithi_encoded_size(const kithi_types *types, const kithi_type *type) {
    size_t size = type->desc.member_count ? 0 : type->desc.size;
    for (size_t i = 0; i < type->desc.member_count; i++) {
        const kith_member *member = &type->desc.members[i];
        size += kithi_length_of(member) *
                (member->kind == KITH_STRUCT
                     ? kithi_encoded_size(types, kithi_known_type(types, member->type))
                     : kithi_element_size(types, member));
    }
    return size;
}
