#include "state/save/decode.h"

#include "base/arithmetic.h"
#include "state/element.h"
#include "storage/relations/names.h"
#include "storage/types/members.h"
#include "storage/types/value.h"
#include "world/errors/report.h"

#include <float.h>

/* ---- Numbers ---- */

/* Each of these gives a number the bits of another kind, and is false unless that has it exactly.
 */

static bool convert_whole(bool is_negative, uint64_t magnitude, kith_kind to, uint64_t *bits) {
    if (kithi_is_real(to)) {
        const double real = is_negative ? -(double)magnitude : (double)magnitude;
        *bits = to == KITH_F32 ? (kithi_element){.f32 = (float)real}.u32
                               : (kithi_element){.f64 = real}.u64;
        const uint64_t lowest_bit = magnitude & (0 - magnitude);
        return magnitude >> (to == KITH_F32 ? FLT_MANT_DIG : DBL_MANT_DIG) < lowest_bit ||
               magnitude == 0;
    }
    const uint64_t most =
        to == KITH_BOOL ? 1 : UINT64_MAX >> (64 - 8 * KITH_KIND_SIZE(to) + kithi_is_signed(to));
    *bits = is_negative ? 0 - magnitude : magnitude;
    return is_negative ? kithi_is_signed(to) && magnitude - 1 <= most : magnitude <= most;
}

static bool convert_real(double real, kith_kind to, uint64_t *bits) {
    const double size = real < 0 ? -real : real;
    if (to == KITH_F64) {
        *bits = (kithi_element){.f64 = real}.u64;
        return true;
    }
    if (to == KITH_F32) {
        const bool is_finite = size <= DBL_MAX;
        if (is_finite && size > (double)FLT_MAX) return false;
        *bits = (kithi_element){.f32 = (float)real}.u32;
        return !is_finite || kithi_real_of(to, *bits) == real;
    }
    return size < 0x1p64 && (double)(uint64_t)size == size &&
           convert_whole(real < 0, (uint64_t)size, to, bits);
}

static bool convert(kith_kind from, kith_kind to, uint64_t *bits) {
    if (from == KITH_BOOL) *bits = *bits != 0;
    if (from == to) return true;
    if (kithi_is_real(from)) return convert_real(kithi_real_of(from, *bits), to, bits);
    const uint64_t wide = kithi_widen(from, *bits);
    const bool is_negative = kithi_is_signed(from) && wide > INT64_MAX;
    return convert_whole(is_negative, is_negative ? 0 - wide : wide, to, bits);
}

bool kith_convert_number(kith_kind from, kith_kind to, uint64_t *bits) {
    uint64_t converted = bits ? *bits : 0;
    if (!bits || !kithi_is_number(from) || !kithi_is_number(to) || !convert(from, to, &converted))
        return false;
    *bits = converted & UINT64_MAX >> (64 - 8 * KITH_KIND_SIZE(to));
    return true;
}

static bool convert_element(const kithi_field *field, uint64_t *bits) {
    const kith_kind to = field->member->kind;
    const kithi_saved_constant *constant =
        field->constants ? kithi_find_saved_constant(field, *bits) : NULL;
    if (!constant) return convert(field->kind, to, bits);
    if (!constant->today) return false;
    *bits = (uint64_t)constant->today->value;
    return to == KITH_U64 || convert(KITH_I64, to, bits);
}

/* ---- Members ---- */

/* Each assign function writes what was saved over today's value. Without a value, the saved one
 * lies beyond the end of today's array, and fits only if it is zero. They give the saved bytes that
 * do not fit, or NULL. */

static const unsigned char *assign_text(const kithi_field *field, char *value,
                                        const unsigned char *bytes) {
    const size_t length = kithi_text_length((const char *)bytes, field->length);
    if (!value) return length ? bytes : NULL;
    const size_t room = kithi_length_of(field->member);
    if (room < field->length && length >= room) return bytes;
    memcpy(value + field->member->offset, bytes, length);
    memset(value + field->member->offset + length, 0, room - length);
    return NULL;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than KITH_MAX_NESTING */

static const unsigned char *assign(const kithi_layout *layout, char *value,
                                   const unsigned char *bytes);

static const unsigned char *assign_field(const kithi_field *field, char *value,
                                         const unsigned char *bytes) {
    if (field->kind == KITH_CHARS) return assign_text(field, value, bytes);
    const size_t kept = value ? kithi_length_of(field->member) : 0;
    for (size_t at = 0; at < field->length; at++, bytes += field->element.size) {
        char *element = at < kept ? value + field->member->offset + at * field->stride : NULL;
        if (field->kind == KITH_STRUCT) {
            const unsigned char *misfit = assign(&field->element, element, bytes);
            if (misfit) return misfit;
            continue;
        }
        uint64_t bits = kithi_number_at(bytes, field->element.size);
        if (element ? !convert_element(field, &bits) : bits != 0) return bytes;
        if (element) kithi_store_bits(element, bits, field->stride);
    }
    return NULL;
}

static const unsigned char *assign(const kithi_layout *layout, char *value,
                                   const unsigned char *bytes) {
    if (value && layout->is_flat) {
        memcpy(value, bytes, layout->size);
        return NULL;
    }
    for (size_t i = 0; !layout->fields && i < layout->size; i++) {
        if (bytes[i]) return bytes;
    }
    for (uint32_t i = 0; layout->fields && i < layout->field_count; i++) {
        const kithi_field *field = &layout->fields[i];
        const unsigned char *misfit = field->member ? assign_field(field, value, bytes) : NULL;
        if (misfit) return misfit;
        bytes += field->length * field->element.size;
    }
    return NULL;
}

/* NOLINTEND(misc-no-recursion) */

/* ---- Refusals ---- */

/* A saved value: a row of a list. */
typedef struct place {
    kithi_reader *in;
    const kithi_contents *contents;
    const kithi_saved_list *list;
    uint32_t row;
} place;

/* Spells an entity with the name that it has in the save. */
static void spell_saved_entity(kithi_text *line, const kithi_contents *contents,
                               kith_entity entity) {
    const char *name = NULL;
    const kithi_saved_list *list = contents->lists; /* any names were read last */
    for (uint32_t row = 0; list->part.content == KITHI_NAMES && row < list->owned; row++) {
        const kithi_name *saved = (const void *)kithi_cell(kithi_saved_values(list), row);
        if (saved->owner == entity) name = saved->text;
    }
    if (name) kithi_text_name(line, name);
    if (name) kithi_text_string(line, " (");
    kithi_spell_handle(line, entity);
    if (name) kithi_text_char(line, ')');
}

static const char cannot_hold[] = ", which today's member cannot hold";

/* Refuses the load, and gives the line to go on with the value: `Gun.range of bob (3v1) is `. */
static kithi_text refuse(const place *at, const char *path) {
    const kithi_saved_list *list = at->list;
    const bool is_pair = list->part.content == KITHI_PAIRS;
    kithi_text line = kithi_begin_line(at->in);
    if (is_pair) kithi_text_char(&line, '(');
    kithi_text_name(&line, list->type->desc.name);
    if (is_pair) {
        kithi_text_string(&line, ", ");
        spell_saved_entity(&line, at->contents, kithi_part_nodes(&list->part)[at->row].target);
        kithi_text_char(&line, ')');
    }
    if (*path && *path != '[') kithi_text_char(&line, '.');
    kithi_text_string(&line, path);
    kithi_text_string(&line, list->type->desc.shared ? " of object " : " of ");

    kithi_source_walk walk = {.list = list};
    uint32_t slot = 0;
    for (uint32_t row = 0; row <= at->row; row++)
        slot = kithi_next_saved_source(at->contents, &walk);
    spell_saved_entity(&line, at->contents,
                       kithi_entity_in_slot(&at->contents->image.entities, slot));
    kithi_text_string(&line, " is ");
    KITHI_FAIL(at->in->fault, KITHI_FAULT_MISFIT, .name = at->in->line);
    return line;
}

/* Finds the field of the element at `offset` in a saved value, and spells the path to it. */
static const kithi_field *locate(const kithi_layout *layout, size_t offset, kithi_text *path,
                                 bool *is_cut_off) {
    for (const kithi_field *field = layout->fields;; field = field->element.fields) {
        for (; offset >= field->length * field->element.size; field++)
            offset -= field->length * field->element.size;
        const size_t index = offset / field->element.size;
        offset %= field->element.size;
        *is_cut_off |= index >= kithi_length_of(field->member);
        kithi_text_name(path, field->member->name);
        if (field->length > 1 && field->kind != KITH_CHARS) {
            kithi_text_char(path, '[');
            kithi_text_number(path, index, 10);
            kithi_text_char(path, ']');
        }
        if (!field->element.fields) return field;
        kithi_text_char(path, '.');
    }
}

static void refuse_element(const place *at, size_t offset, const unsigned char *bytes) {
    char path[KITHI_PATH_SIZE];
    bool is_cut_off = false;
    const kithi_field *field =
        locate(at->list->layout, offset,
               (kithi_text[]){kithi_text_into(path, sizeof path, sizeof path)}, &is_cut_off);
    kithi_text line = refuse(at, path);
    const char *reason = cannot_hold;
    const uint64_t bits = kithi_number_at(bytes, KITH_KIND_SIZE(field->kind));
    const kithi_saved_constant *constant = kithi_find_saved_constant(field, bits);
    if (constant && !constant->today)
        reason =
            constant->name ? ", which is no longer a constant" : ", which a constant has moved to";
    if (constant && constant->name) {
        kithi_text_name(&line, constant->name);
    } else if (field->kind == KITH_STRUCT) {
        kithi_text_string(&line, "not zero");
    } else if (field->kind == KITH_CHARS) {
        kithi_spell_chars(&line, (const char *)bytes, field->length);
    } else if (field->kind == KITH_ENTITY) {
        spell_saved_entity(&line, at->contents, bits);
    } else {
        kithi_spell_number(&line, field->kind, bits);
    }
    kithi_text_string(&line, is_cut_off ? ", and lies beyond the end of today's array" : reason);
}

/* ---- Hooks ---- */

/* The part of a stream that a `save` hook wrote of one value. */
typedef struct hooked_value {
    const kith_stream *in;
    uint64_t left;
    const place *at; /* NULL outside a load */
    bool has_fault;  /* from what the hook has noted */
} hooked_value;

static size_t read_hooked(void *out, size_t size, void *ctx) {
    hooked_value *value = ctx;
    if (size > value->left) size = (size_t)value->left;
    if (size) size = kithi_min(size, value->in->read(out, size, value->in->ctx));
    value->left -= size;
    return size;
}

/* The value behind a hook's stream, if that is a load's which has not failed; else NULL. */
static hooked_value *being_loaded(const kith_stream *in) {
    hooked_value *value = in && in->read == read_hooked ? in->ctx : NULL;
    return value && value->at && !value->has_fault ? value : NULL;
}

void kith_note_loss(const kith_stream *in, const char *member) {
    hooked_value *value = member ? being_loaded(in) : NULL;
    if (value)
        value->has_fault = !kithi_note_lost_member(value->at->in, value->at->list->type, member);
}

void kith_note_misfit(const kith_stream *in, const char *member, const char *value) {
    hooked_value *loaded = member && value ? being_loaded(in) : NULL;
    if (!loaded) return;
    char path[KITHI_PATH_SIZE];
    kithi_text_name((kithi_text[]){kithi_text_into(path, sizeof path, sizeof path)}, member);
    kithi_text line = refuse(loaded->at, path);
    kithi_text_name(&line, value);
    kithi_text_string(&line, cannot_hold);
    loaded->has_fault = true;
}

static const char *run_hook(const kithi_type *type, void *raw, hooked_value *value) {
    const kith_hooks *hooks = &type->desc.hooks;
    if (!hooks->load(raw, &(kith_stream){.read = read_hooked, .ctx = value}, hooks->ctx))
        return "has a value that its load hook refuses";
    if (value->left == 0 && !value->has_fault) return NULL;
    kithi_drop_values(type, raw, 1);
    return "has a value of which its load hook read only a part";
}

const char *kithi_load_by_hook(const kithi_type *type, void *raw, const kith_stream *in,
                               uint64_t size) {
    return run_hook(type, raw, &(hooked_value){.in = in, .left = size});
}

/* ---- Lists, whose bytes have been measured ---- */

static size_t read_on(void *out, size_t size, void *ctx) {
    kithi_reader *in = ctx;
    memcpy(out, in->at, size);
    in->at += size;
    return size;
}

static bool decode_by_hook(place *at, kithi_saved_list *list) {
    kithi_reader *in = at->in;
    const kith_stream stream = {.read = read_on, .ctx = in};
    for (in->at = list->bytes; at->row < list->part.count; list->owned = ++at->row) {
        hooked_value value = {&stream, kithi_number_at(in->at, KITHI_U64_SIZE), at, false};
        in->at += KITHI_U64_SIZE;
        const char *flaw =
            run_hook(list->type, kithi_cell(kithi_saved_values(list), at->row), &value);
        if (flaw && !value.has_fault)
            KITHI_FAIL(in->fault, KITHI_FAULT_BAD_SAVED_TYPE, .id = list->type->desc.id,
                       .text = flaw);
        if (flaw) return false;
    }
    return true;
}

static bool decode_by_layout(place *at, kithi_saved_list *list) {
    const kithi_layout *layout = list->layout;
    const kithi_column *values = kithi_saved_values(list);
    list->owned = list->part.count;
    if (layout->is_flat && !list->type->desc.hooks.init) {
        memcpy(values->data, list->bytes, list->owned * layout->size);
        return true;
    }
    kithi_init_values(list->type, values->data, list->owned);
    for (; at->row < list->owned; at->row++) {
        const unsigned char *bytes = list->bytes + at->row * layout->size;
        const unsigned char *misfit = assign(layout, kithi_cell(values, at->row), bytes);
        if (!misfit) continue;
        refuse_element(at, (size_t)(misfit - bytes), misfit);
        return false;
    }
    return true;
}

bool kithi_decode_contents(kithi_reader *in, const kithi_contents *contents) {
    for (kithi_saved_list *list = contents->lists; list; list = list->next) {
        place at = {in, contents, list, 0};
        if (list->bytes && !(list->layout->form == KITHI_AS_HOOKED ? decode_by_hook(&at, list)
                                                                   : decode_by_layout(&at, list)))
            return false;
    }
    return true;
}
