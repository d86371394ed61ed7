#include "state/save/layout.h"

#include "base/arithmetic.h"
#include "state/element.h"
#include "storage/types/aliases.h"
#include "storage/types/enums.h"
#include "storage/types/members.h"

#include <stdlib.h>

/* Reads the types of a save. */
typedef struct matcher {
    kithi_reader *in;
    kithi_field **next_field;    /* the end of the list of all fields */
    const kithi_type *component; /* today's type, in which any struct that is being read lies */
} matcher;

/* How a saved type or member has found today's, as bits. */
enum { BY_NAME = 1, BY_ALIAS = 2 };

static bool fits(const kithi_reader *in, bool holds, const kithi_type *type, const char *or_else) {
    return holds ||
           KITHI_FAIL(in->fault, KITHI_FAULT_TYPE_CHANGED, .id = type->desc.id, .text = or_else);
}

/* ---- Members ---- */

bool kithi_note_lost_member(kithi_reader *in, const kithi_type *type, const char *path) {
    if (!in->desc.on_loss && !in->desc.refuse_loss) return true;
    kithi_text line = kithi_begin_line(in);
    kithi_text_name(&line, type->desc.name);
    kithi_text_char(&line, '.');
    line.longest_name = KITHI_PATH_SIZE;
    kithi_text_name(&line, path);
    kithi_text_string(&line, " is no longer a member");
    return kithi_note_loss(in);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static void spell_path(kithi_text *path, const kithi_field *field) {
    if (field->within->outer) {
        spell_path(path, field->within->outer);
        kithi_text_char(path, '.');
    }
    kithi_text_name(path, field->member ? field->member->name : field->name);
}

/* Finds today's member, or notes the loss. `matches` tells how each of today's has been found. */
static bool match_member(const matcher *at, const kithi_type *type, kithi_field *field,
                         uint8_t *matches) {
    kithi_reader *in = at->in;
    const char *name = kithi_current_name(&in->store->types, type, field->name);
    const kith_member *member = field->member = kithi_member_named(type, name, strlen(name));
    if (!member) {
        char path[KITHI_PATH_SIZE];
        spell_path((kithi_text[]){kithi_text_into(path, sizeof path, sizeof path)}, field);
        return kithi_note_lost_member(in, at->component, path);
    }
    const unsigned way = name == field->name ? BY_NAME : BY_ALIAS;
    uint8_t *match = &matches[member - type->desc.members];
    if (!kithi_require(in, !(*match & way & BY_NAME), "a member is listed twice")) return false;
    const char *flaw = *match ? "is there under two of its names" : NULL;
    if (field->kind != member->kind &&
        !(kithi_is_number(field->kind) && kithi_is_number(member->kind)))
        flaw = "is of a kind that today's cannot hold";
    *match = (uint8_t)way;
    field->stride = kithi_element_size(&in->store->types, member);
    return !flaw || KITHI_FAIL(in->fault, KITHI_FAULT_MEMBER_CHANGED, .id = type->desc.id,
                               .name = member->name, .text = flaw);
}

static bool read_layout(matcher *at, const kithi_type *type, size_t depth, kithi_layout *layout);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static bool read_field(matcher *at, const kithi_type *type, size_t depth, kithi_field *field,
                       uint8_t *matches) {
    kithi_reader *in = at->in;
    uint32_t kind = 0;
    field->name = kithi_read_name(in);
    if (!field->name || !kithi_read_u8(in, &kind) || !kithi_read_u32(in, &field->length) ||
        !kithi_require(in, kind >= KITH_BOOL && kind <= KITH_STRUCT && field->length,
                       "a member is malformed"))
        return false;
    field->kind = (kith_kind)kind;
    field->element = (kithi_layout){.size = KITH_KIND_SIZE(kind), .outer = field};
    *at->next_field = field;
    at->next_field = &field->next;
    if (type && !match_member(at, type, field, matches)) return false;
    if (kind != KITH_STRUCT) return true;
    const kithi_type *inner =
        field->member ? kithi_known_type(&in->store->types, field->member->type) : NULL;
    return kithi_require(in, depth < KITH_MAX_NESTING, "its structs lie too deep") &&
           read_layout(at, inner, depth + 1, &field->element);
}

static bool lies_like(const kithi_field *field, const kith_member *member) {
    return field->member == member && field->kind == member->kind &&
           field->length == kithi_length_of(member) &&
           (field->kind != KITH_STRUCT || field->element.is_flat);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static bool read_fields(matcher *at, const kithi_type *type, size_t depth, kithi_layout *layout) {
    enum { SMALLEST_FIELD = KITHI_U32_SIZE + 1 + KITHI_U8_SIZE + KITHI_U32_SIZE };
    kithi_reader *in = at->in;
    const size_t member_count = type ? type->desc.member_count : 0;
    if (!kithi_read_count(in, SMALLEST_FIELD, &layout->field_count) ||
        !kithi_require(in, layout->field_count, "a list of members is empty") ||
        !fits(in, !type || member_count, type, "has members, and today's has none described"))
        return false;
    layout->fields = kithi_scratch_for(in, layout->field_count, sizeof(kithi_field));
    uint8_t *matches = layout->fields ? kithi_scratch_for(in, member_count, 1) : NULL;
    if (!matches) return false;

    layout->is_flat =
        type && layout->field_count == member_count && kithi_is_flat(&in->store->types, type);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        kithi_field *field = &layout->fields[i];
        field->within = layout;
        if (!read_field(at, type, depth, field, matches)) return false;
        const size_t size = kithi_bytes_for(field->length, field->element.size);
        layout->size += kithi_min(size, SIZE_MAX - layout->size);
        layout->is_flat = type && layout->is_flat && lies_like(field, &type->desc.members[i]);
    }
    return true;
}

/* ---- Types ---- */

/* Reads a layout whose size is 0 so far. `type` is NULL if its values are to be skipped. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static bool read_layout(matcher *at, const kithi_type *type, size_t depth, kithi_layout *layout) {
    kithi_reader *in = at->in;
    uint32_t form = 0;
    if (!kithi_read_u8(in, &form) ||
        !kithi_require(in,
                       form == KITHI_AS_BYTES || form == KITHI_AS_MEMBERS ||
                           (depth == 0 && form <= KITHI_AS_HOOKED),
                       "a type's form is unknown"))
        return false;
    layout->form = (kithi_form)form;
    if (type && kithi_is_tag(type) != (form == KITHI_AS_TAG))
        return fits(in, false, type,
                    form == KITHI_AS_TAG ? "is a tag, and today's has values"
                                         : "has values, and today's is a tag");
    if (form == KITHI_AS_TAG) return true;
    if (form == KITHI_AS_MEMBERS)
        return fits(in, !type || depth || !type->desc.hooks.no_initial_value, type,
                    "has members, and today's has no initial value to put them in") &&
               read_fields(at, type, depth, layout);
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

/* Notes the loss of a type that is transient today, or that is not registered; or refuses it. */
static bool skip_type(kithi_reader *in, const char *name, bool is_registered) {
    kithi_text line = kithi_begin_line(in);
    if (!is_registered && !in->desc.skip_unknown_types) {
        line.longest_name = KITHI_PATH_SIZE;
        kithi_text_name(&line, name);
        return KITHI_FAIL(in->fault, KITHI_FAULT_UNKNOWN_TYPE, .name = in->line);
    }
    kithi_text_string(&line, "type \"");
    kithi_text_name(&line, name);
    kithi_text_string(&line, is_registered ? "\" is transient" : "\" is not registered");
    return kithi_note_loss(in);
}

/* `matches` tells how each of today's types has been found, by its place. */
static bool read_type(matcher *at, kithi_saved_type *saved, uint8_t *matches) {
    kithi_reader *in = at->in;
    const char *saved_name = kithi_read_name(in);
    uint32_t rules = 0;
    if (!saved_name || !kithi_read_u8(in, &rules) ||
        !kithi_require(in, rules <= KITHI_EVERY_RULE, "a type's rules are unknown"))
        return false;
    const char *name = kithi_current_name(&in->store->types, NULL, saved_name);
    kithi_type *type = kithi_type_named(&in->store->types, name);
    saved->rules = rules;
    if (type && !fits(in, type->desc.shared == (rules & KITHI_IS_SHARED), type,
                      type->desc.shared ? "is not shared, and today's is"
                                        : "is shared, and today's is not"))
        return false;
    if (!type || type->desc.transient)
        return skip_type(in, name, type != NULL) && read_layout(at, NULL, 0, &saved->layout);

    const unsigned way = name == saved_name ? BY_NAME : BY_ALIAS;
    uint8_t *match = &matches[kithi_type_place(type->desc.id)];
    if (!kithi_require(in, !(*match & way & BY_NAME), "a type is listed twice") ||
        !fits(in, !*match, type, "is there under two of its names"))
        return false;
    *match = (uint8_t)way;
    at->component = saved->type = type;
    return read_layout(at, type, 0, &saved->layout);
}

bool kithi_read_types(kithi_reader *in, kithi_saved_types *types) {
    enum { SMALLEST_TYPE = KITHI_U32_SIZE + 1 + 2 * KITHI_U8_SIZE + 3 * KITHI_U32_SIZE };
    types->items = kithi_read_count(in, SMALLEST_TYPE, &types->count)
                       ? kithi_scratch_for(in, types->count, sizeof *types->items)
                       : NULL;
    uint8_t *matches =
        types->items ? kithi_scratch_for(in, in->store->types.by_place.count, 1) : NULL;
    matcher at = {.in = in, .next_field = &types->first_field};
    for (uint32_t i = 0; matches && i < types->count; i++) {
        if (!read_type(&at, &types->items[i], matches)) return false;
    }
    return matches != NULL;
}

bool kithi_skip_values(kithi_reader *in, const kithi_layout *layout, uint32_t count) {
    if (layout->form != KITHI_AS_HOOKED) return kithi_read_bytes(in, count, layout->size) != NULL;
    size_t size = 0;
    while (count && kithi_read_block(in, &size)) count--;
    return count == 0;
}

/* ---- Enums ---- */

/* Of those with one value, the first that is still known comes first. */
static int by_value(const void *a, const void *b) {
    const kithi_saved_constant *first = a;
    const kithi_saved_constant *second = b;
    int order = kithi_compare(first->value, second->value);
    if (!order) order = kithi_compare(!first->today, !second->today);
    return order ? order : kithi_compare(first->rank, second->rank);
}

static bool read_constants(kithi_reader *in, kithi_field *field) {
    enum { SMALLEST_CONSTANT = KITHI_U32_SIZE + 1 + KITHI_U64_SIZE };
    const kithi_types *types = &in->store->types;
    const kithi_type *today = field->member ? kithi_enum_of(types, field->member) : NULL;
    uint32_t count = 0;
    kithi_saved_constant *constants = kithi_read_count(in, SMALLEST_CONSTANT, &count)
                                          ? kithi_scratch_for(in, count, 2 * sizeof *constants)
                                          : NULL;
    if (!constants) return false;
    bool is_renumbered = false;
    size_t end = count;
    for (uint32_t i = 0; i < count; i++) {
        kithi_saved_constant *saved = &constants[i];
        saved->name = kithi_read_name(in);
        const unsigned char *value = saved->name ? kithi_read_bytes(in, 1, KITHI_U64_SIZE) : NULL;
        if (!value) return false;
        if (!today) continue;
        saved->value = kithi_number_at(value, KITHI_U64_SIZE);
        saved->rank = i;
        saved->today =
            kithi_constant_named(&today->desc, kithi_current_name(types, today, saved->name));
        if (saved->today && (uint64_t)saved->today->value == saved->value) continue;
        is_renumbered = true;
        if (saved->today)
            constants[end++] = (kithi_saved_constant){(uint64_t)saved->today->value, .rank = count};
    }
    if (!is_renumbered) return true;
    qsort(constants, end, sizeof *constants, by_value);
    field->constants = constants;
    field->constant_count = end;
    for (; field; field = field->within->outer) field->within->is_flat = false;
    return true;
}

bool kithi_read_enums(kithi_reader *in, const kithi_saved_types *types) {
    kithi_field *field = types->first_field;
    for (uint32_t position = 0; in->at < in->end; position++, field = field->next) {
        uint32_t wanted = 0;
        if (!kithi_read_u32(in, &wanted)) return false;
        for (; field && position < wanted; position++) field = field->next;
        if (!kithi_require(in, field && position == wanted && kithi_is_integer(field->kind),
                           "an enum is out of order, or is that of no integer") ||
            !read_constants(in, field))
            return false;
    }
    return true;
}

const kithi_saved_constant *kithi_find_saved_constant(const kithi_field *field, uint64_t bits) {
    const uint64_t value = kithi_widen(field->kind, bits);
    size_t first = 0;
    for (size_t end = field->constant_count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (field->constants[middle].value < value) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first < field->constant_count && field->constants[first].value == value
               ? &field->constants[first]
               : NULL;
}
