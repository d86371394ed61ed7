#include "state/save/layout.h"

#include "base/arithmetic.h"
#include "state/element.h"
#include "storage/types/members.h"
#include "storage/types/value.h"

#include <kith/member.h>

#include <string.h>

/* ---- Matching a saved type ---- */

static bool is_integer(kith_kind kind) {
    return kind >= KITH_I8 && kind <= KITH_U64;
}

/* Whether every value of one kind is a value of the other. */
static bool widens(kith_kind from, kith_kind to) {
    if (from == to) return true;
    const bool is_wider = KITH_KIND_SIZE(to) > KITH_KIND_SIZE(from);
    if (kithi_is_real(to)) return is_wider && (is_integer(from) || from == KITH_F32);
    return is_wider && is_integer(from) && is_integer(to) &&
           (kithi_is_signed(to) || !kithi_is_signed(from));
}

static bool fits(const kithi_reader *in, bool holds, const kithi_type *type, const char *or_else) {
    return holds ||
           KITHI_FAIL(in->fault, KITHI_FAULT_TYPE_CHANGED, .id = type->desc.id, .text = or_else);
}

static bool match_member(kithi_reader *in, const kithi_type *type, kithi_field *field) {
    const kith_member *member = field->member;
    const char *flaw = NULL;
    if (field->length != kithi_length_of(member)) flaw = "has another length";
    if (!widens(field->kind, member->kind))
        flaw = "is of a kind whose values today's cannot all hold";
    field->stride = kithi_element_size(&in->store->types, member);
    return !flaw || KITHI_FAIL(in->fault, KITHI_FAULT_MEMBER_CHANGED, .id = type->desc.id,
                               .name = member->name, .text = flaw);
}

static bool read_layout(kithi_reader *in, const kithi_type *type, size_t depth,
                        kithi_layout *layout);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static bool read_field(kithi_reader *in, const kithi_type *type, size_t depth, kithi_field *field) {
    kithi_saved_text name;
    uint32_t kind = 0;
    if (!kithi_read_text(in, &name) || !kithi_read_u8(in, &kind) ||
        !kithi_read_u32(in, &field->length) ||
        !kithi_require(in, kind >= KITH_BOOL && kind <= KITH_STRUCT && field->length,
                       "a member is malformed"))
        return false;
    field->kind = (kith_kind)kind;
    field->element.size = KITH_KIND_SIZE(kind);
    field->member = type ? kithi_member_named(type, name.bytes, name.length) : NULL;
    if (field->member && !match_member(in, type, field)) return false;
    if (kind != KITH_STRUCT) return true;
    const kithi_type *inner =
        field->member ? kithi_known_type(&in->store->types, field->member->type) : NULL;
    return kithi_require(in, depth < KITH_MAX_NESTING, "its structs lie too deep") &&
           read_layout(in, inner, depth + 1, &field->element);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static bool read_fields(kithi_reader *in, const kithi_type *type, size_t depth,
                        kithi_layout *layout) {
    enum { SMALLEST_FIELD = KITHI_U32_SIZE + 1 + KITHI_U8_SIZE + KITHI_U32_SIZE };
    const size_t member_count = type ? type->desc.member_count : 0;
    if (!kithi_read_count(in, SMALLEST_FIELD, &layout->field_count) ||
        !kithi_require(in, layout->field_count, "a list of members is empty") ||
        !fits(in, !type || member_count, type, "has members, and today's has none described"))
        return false;
    layout->fields = kithi_room_for(in, layout->field_count, sizeof(kithi_field));
    bool *is_matched = layout->fields ? kithi_room_for(in, member_count, sizeof(bool)) : NULL;
    if (!is_matched) return false;

    layout->is_flat =
        type && layout->field_count == member_count && kithi_is_flat(&in->store->types, type);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        kithi_field *field = &layout->fields[i];
        if (!read_field(in, type, depth, field)) return false;
        const size_t size = kithi_bytes_for(field->length, field->element.size);
        layout->size += kithi_min(size, SIZE_MAX - layout->size);

        const size_t index =
            field->member ? (size_t)(field->member - type->desc.members) : SIZE_MAX;
        layout->is_flat = layout->is_flat && index == i && field->kind == field->member->kind &&
                          (field->kind != KITH_STRUCT || field->element.is_flat);
        if (!field->member) continue;
        if (!kithi_require(in, !is_matched[index], "a member is listed twice")) return false;
        is_matched[index] = true;
    }
    return true;
}

/* Reads a layout. `type` is NULL if its values are to be skipped. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static bool read_layout(kithi_reader *in, const kithi_type *type, size_t depth,
                        kithi_layout *layout) {
    uint32_t form = 0;
    if (!kithi_read_u8(in, &form) ||
        !kithi_require(in,
                       form == KITHI_AS_BYTES || form == KITHI_AS_MEMBERS ||
                           (depth == 0 && form <= KITHI_AS_HOOKED),
                       "a type's form is unknown"))
        return false;
    *layout = (kithi_layout){.form = (kithi_form)form};
    if (type && kithi_is_tag(type) != (form == KITHI_AS_TAG))
        return fits(in, false, type,
                    form == KITHI_AS_TAG ? "is a tag, and today's has values"
                                         : "has values, and today's is a tag");
    if (form == KITHI_AS_TAG) return true;
    if (form == KITHI_AS_MEMBERS)
        return fits(in, !type || depth || !type->desc.hooks.no_initial_value, type,
                    "has members, and today's has no initial value to put them in") &&
               read_fields(in, type, depth, layout);
    if (form == KITHI_AS_HOOKED) {
        layout->size = KITHI_U64_SIZE;
        return fits(in, !type || type->desc.hooks.load, type,
                    "was written by a save hook, and today's has no load hook");
    }

    uint32_t size = 0;
    if (!kithi_read_u32(in, &size) || !kithi_require(in, size, "a type's values have no size"))
        return false;
    layout->size = size;
    layout->is_flat = true;
    return !type ||
           (fits(in, size == type->desc.size, type, "has another size, and no members described") &&
            fits(in, depth || !type->desc.hooks.drop, type,
                 "is plain bytes, and today's has a drop hook"));
}

static kithi_type *find_type(kithi_reader *in, kithi_saved_text name) {
    char *whole = kithi_room_for(in, name.length + 1, 1);
    kithi_type *type =
        whole ? kithi_type_named(&in->store->types, memcpy(whole, name.bytes, name.length)) : NULL;
    if (type || !whole) return type;
    const size_t kept = kithi_min(name.length, KITHI_UNKNOWN_NAME_SIZE - 1);
    in->unknown_name[kept] = '\0';
    KITHI_FAIL(in->fault, KITHI_FAULT_UNKNOWN_TYPE, .name = memcpy(in->unknown_name, whole, kept));
    return NULL;
}

bool kithi_read_type(kithi_reader *in, kithi_saved_type *saved) {
    kithi_saved_text name;
    uint32_t rules = 0;
    if (!kithi_read_text(in, &name) || !kithi_read_u8(in, &rules) ||
        !kithi_require(in, rules <= KITHI_EVERY_RULE, "a type's rules are unknown"))
        return false;
    kithi_type *type = find_type(in, name);
    if (!type || !fits(in, type->desc.shared == (rules & KITHI_IS_SHARED), type,
                       type->desc.shared ? "is not shared, and today's is"
                                         : "is shared, and today's is not"))
        return false;
    saved->type = type->desc.transient ? NULL : type;
    saved->rules = rules;
    return read_layout(in, saved->type, 0, &saved->layout);
}

/* ---- Decoding its values ---- */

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

/* The part of a stream that a `save` hook wrote of one value. */
typedef struct hooked_value {
    const kith_stream *in;
    uint64_t left;
} hooked_value;

static size_t read_hooked(void *out, size_t size, void *ctx) {
    hooked_value *value = ctx;
    if (size > value->left) size = (size_t)value->left;
    if (size) size = kithi_min(size, value->in->read(out, size, value->in->ctx));
    value->left -= size;
    return size;
}

const char *kithi_load_by_hook(const kithi_type *type, void *raw, const kith_stream *in,
                               uint64_t size) {
    const kith_hooks *hooks = &type->desc.hooks;
    hooked_value value = {in, size};
    if (!hooks->load(raw, &(kith_stream){.read = read_hooked, .ctx = &value}, hooks->ctx))
        return "has a value that its load hook refuses";
    if (value.left == 0) return NULL;
    kithi_drop_values(type, raw, 1);
    return "has a value of which its load hook read only a part";
}

static size_t read_on(void *out, size_t size, void *ctx) {
    const unsigned char **at = ctx;
    memcpy(out, *at, size);
    *at += size;
    return size;
}

static bool load_by_hook(kithi_reader *in, const kithi_type *type, char *out) {
    const unsigned char *header = kithi_read_bytes(in, 1, KITHI_U64_SIZE);
    const uint64_t size = header ? kithi_number_at(header, KITHI_U64_SIZE) : 0;
    const unsigned char *at =
        header ? kithi_read_bytes(in, size < SIZE_MAX ? (size_t)size : SIZE_MAX, 1) : NULL;
    if (!at || !type) return at != NULL;
    const char *flaw =
        kithi_load_by_hook(type, out, &(kith_stream){.read = read_on, .ctx = (void *)&at}, size);
    return !flaw ||
           KITHI_FAIL(in->fault, KITHI_FAULT_BAD_SAVED_TYPE, .id = type->desc.id, .text = flaw);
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
