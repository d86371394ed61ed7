#include "state/decode.h"

#include "base/arithmetic.h"
#include "state/element.h"
#include "storage/value.h"

#include <kith/member.h>
#include <string.h>

/* The bits of a saved element as today's kind, which is the same or holds all its values. */
static uint64_t widen(kith_kind from, kith_kind to, uint64_t bits) {
    if (from == to) return from == KITH_BOOL ? bits != 0 : bits;
    if (from == KITH_F32) return (kithi_element){.f64 = kithi_real_of(from, bits)}.u64;
    const int64_t whole =
        kithi_is_signed(from) ? kithi_extend_sign(bits, KITH_KIND_SIZE(from)) : (int64_t)bits;
    if (to == KITH_F64) return (kithi_element){.f64 = (double)whole}.u64;
    if (to == KITH_F32) return (kithi_element){.f32 = (float)whole}.u32;
    return (uint64_t)whole;
}

/* Writes the saved members over those of a value. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static void assign(const kithi_layout *layout, char *value, const unsigned char *bytes) {
    if (layout->is_flat) {
        memcpy(value, bytes, layout->size);
        return;
    }
    for (const kithi_field *field = layout->fields; field != layout->fields + layout->field_count;
         field++) {
        const size_t size = field->element.size;
        for (size_t at = 0; field->member && at < field->length; at++) {
            char *element = value + field->member->offset + at * field->stride;
            if (field->kind == KITH_STRUCT) {
                assign(&field->element, element, bytes + at * size);
            } else {
                kithi_store_bits(element,
                                 widen(field->kind, field->member->kind,
                                       kithi_number_at(bytes + at * size, size)),
                                 field->stride);
            }
        }
        bytes += field->length * size;
    }
}

/* What a `save` hook wrote of one value. */
typedef struct hooked_value {
    const unsigned char *at;
    size_t left;
} hooked_value;

static size_t read_hooked(void *out, size_t size, void *ctx) {
    hooked_value *value = ctx;
    size = kithi_min(size, value->left);
    if (size) memcpy(out, value->at, size);
    value->at += size;
    value->left -= size;
    return size;
}

static bool load_by_hook(kithi_reader *in, const kithi_type *type, char *out) {
    const unsigned char *header = kithi_read_bytes(in, 1, KITHI_U64_SIZE);
    const uint64_t size = header ? kithi_number_at(header, KITHI_U64_SIZE) : 0;
    hooked_value value = {.left = size < SIZE_MAX ? (size_t)size : SIZE_MAX};
    value.at = header ? kithi_read_bytes(in, value.left, 1) : NULL;
    if (!value.at || !type) return value.at != NULL;

    const kith_hooks *hooks = &type->desc.hooks;
    const bool is_made =
        hooks->load(out, &(kith_stream){.read = read_hooked, .ctx = &value}, hooks->ctx);
    if (is_made && value.left == 0) return true;
    if (is_made) kithi_drop_values(type, out, 1);
    return KITHI_FAIL(in->fault, KITHI_FAULT_BAD_SAVED_TYPE, .id = type->desc.id,
                      .text = is_made ? "has a value of which its load hook read only a part"
                                      : "has a value that its load hook refuses");
}

bool kithi_decode(kithi_reader *in, const kithi_saved_type *saved, char *values, uint32_t count) {
    const kithi_type *type = saved->type;
    const kithi_layout *layout = &saved->layout;
    if (layout->form == KITHI_AS_HOOKED) {
        uint32_t made = 0;
        while (made < count &&
               load_by_hook(in, type, type ? values + made * type->desc.size : NULL))
            made++;
        if (type && made && made < count) kithi_drop_values(type, values, made);
        return made == count;
    }

    const unsigned char *bytes = kithi_read_bytes(in, count, layout->size);
    if (!bytes || !type) return bytes != NULL;
    if (layout->is_flat && !type->desc.hooks.init) {
        memcpy(values, bytes, count * layout->size);
        return true;
    }
    kithi_init_values(type, values, count);
    for (size_t i = 0; i < count; i++)
        assign(layout, values + i * type->desc.size, bytes + i * layout->size);
    return true;
}
