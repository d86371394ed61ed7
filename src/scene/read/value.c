#include "scene/read/value.h"

#include "library/number.h"
#include "scene/read/lookup.h"
#include "scene/read/nearest.h"

#include <string.h>

static bool read_bool(kithi_draft *draft, const kithi_where *where, const json_t *json,
                      char *field) {
    *field = (char)json_is_true(json);
    return kithi_expect(draft->mistake, where, json_is_boolean(json), "true or false", json);
}

static bool read_text(kithi_draft *draft, const kithi_where *where, const json_t *json, char *field,
                      size_t room) {
    if (!kithi_expect(draft->mistake, where, json_is_string(json), "a string", json)) return false;
    const size_t length = json_string_length(json);
    if (length >= room) {
        return KITHI_MISTAKE(draft->mistake, FORMAT, where,
                             "the text takes %zu bytes, and only %zu fit", length, room - 1);
    }
    strncpy(field, json_string_value(json), room);
    return true;
}

static bool read_entity(kithi_draft *draft, const kithi_where *where, const json_t *json,
                        char *field) {
    const kithi_ref ref = json_is_null(json) ? KITH_NULL : kithi_look_up_json(draft, where, json);
    memcpy(field, &ref, sizeof ref);
    return ref || json_is_null(json);
}

static bool read_number(kithi_draft *draft, const kithi_where *where, const json_t *json,
                        const kith_member *member, char *field) {
    const kith_type_desc *type = kithi_enum_named_by(draft->world, member);
    if (type && !json_is_string(json) &&
        !kithi_expect(draft->mistake, where, json_is_number(json), "the name of a constant", json))
        return false;
    const char *name = type ? json_string_value(json) : NULL;
    const kith_constant *constant = name ? kithi_constant_called(type, name) : NULL;
    const char *renamed = name && !constant ? kith_find_alias(draft->world, type->id, name) : NULL;
    if (renamed) constant = kithi_constant_called(type, renamed);
    if (constant || !name || kithi_parse_digits(name, &(kithi_whole){0})) {
        kithi_number_misfit misfit = {0};
        if (constant ? kithi_store_constant(constant->value, member->kind, field, &misfit)
                     : kithi_read_number(json, member->kind, field, &misfit))
            return true;
        return kithi_expect(draft->mistake, where, !misfit.expected, misfit.expected, json) &&
               KITHI_MISTAKE(draft->mistake, FORMAT, where, "%s", misfit.text);
    }

    kithi_nearest nearest = {.unknown = name};
    for (size_t i = 0; i < type->constant_count; i++)
        kithi_offer_name(&nearest, type->constants[i].name);
    kithi_note_unknown(draft->mistake, KITH_ERR_FORMAT, where, "constant", &nearest);
    return false;
}

/* Notes that the last key of `where` names no member, and is false. */
static bool refuse_member(kithi_draft *draft, const kithi_where *where,
                          const kith_type_desc *type) {
    if (!type->member_count) {
        kithi_note_mistake(draft->mistake, KITH_ERR_TYPE, where, "%s has no described members",
                           KITHI_BRIEF(type->name));
    }
    kithi_nearest nearest = {.unknown = where->key};
    for (size_t i = 0; i < type->member_count; i++)
        kithi_offer_name(&nearest, type->members[i].name);
    kithi_note_unknown(draft->mistake, KITH_ERR_FORMAT, where, "member", &nearest);
    return false;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than KITH_MAX_NESTING */

static bool read_struct(kithi_draft *draft, const kithi_where *where, json_t *json,
                        const kith_type_desc *type, char *value);

static bool read_element(kithi_draft *draft, const kithi_where *where, json_t *json,
                         const kith_member *member, char *field) {
    const kithi_draft_value *whole = draft->being_read;
    if (whole->is_given && member->kind != KITH_STRUCT)
        memset(whole->is_given + (field - whole->bytes), true,
               member->kind == KITH_CHARS ? kithi_element_count(member)
                                          : KITH_KIND_SIZE(member->kind));
    switch (member->kind) {
    case KITH_BOOL: return read_bool(draft, where, json, field);
    case KITH_CHARS: return read_text(draft, where, json, field, kithi_element_count(member));
    case KITH_ENTITY: return read_entity(draft, where, json, field);
    case KITH_STRUCT:
        return read_struct(draft, where, json, kith_type_info(draft->world, member->type), field);
    default: return read_number(draft, where, json, member, field);
    }
}

static bool read_member(kithi_draft *draft, const kithi_where *where, json_t *json,
                        const kith_member *member, char *value) {
    if (!kithi_is_json_array(member))
        return read_element(draft, where, json, member, value + member->offset);
    if (!kithi_expect(draft->mistake, where, json_is_array(json), "an array", json)) return false;
    if (json_array_size(json) > member->count) {
        return KITHI_MISTAKE(draft->mistake, FORMAT, where,
                             "the array has %zu elements, and only %zu fit", json_array_size(json),
                             member->count);
    }
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (!read_element(draft, KITHI_AT_INDEX(where, i), json_array_get(json, i), member,
                          value + kithi_element_offset(draft->world, member, i)))
            return false;
    }
    return true;
}

static bool read_struct(kithi_draft *draft, const kithi_where *where, json_t *json,
                        const kith_type_desc *type, char *value) {
    if (type->constant_count && !json_is_object(json))
        return read_element(draft, where, json, type->members, value);
    if (!kithi_expect(draft->mistake, where, json_is_object(json), "an object of members", json))
        return false;
    const char *name = NULL;
    json_t *given = NULL;
    json_object_foreach(json, name, given) {
        const kithi_where *at_member = KITHI_AT_KEY(where, name);
        const kith_member *member = kithi_member_called(type, name);
        const char *renamed = member ? NULL : kith_find_alias(draft->world, type->id, name);
        if (renamed && !kithi_check_named_once(draft, at_member, json, type->id, renamed))
            return false;
        if (renamed) member = kithi_member_called(type, renamed);
        if (!member && kithi_is_comment_key(name)) continue;
        if (!member) return refuse_member(draft, at_member, type);
        if (!read_member(draft, at_member, given, member, value)) return false;
    }
    return true;
}

/* NOLINTEND(misc-no-recursion) */

static bool has_only_comments(json_t *json) {
    void *at = json_object_iter(json);
    while (at && kithi_is_comment_key(json_object_iter_key(at)))
        at = json_object_iter_next(json, at);
    return json_is_object(json) && !at;
}

bool kithi_scene_read_value(kithi_draft *draft, const kithi_where *where, json_t *json,
                            const kith_type_desc *type, kithi_item *item) {
    if (!type->size) {
        return kithi_expect(draft->mistake, where, json_is_true(json) || has_only_comments(json),
                            "true, for a tag", json);
    }
    if (!item->value) item->value = kithi_draft_new_value(draft, where, type, NULL);
    draft->being_read = item->value;
    return item->value && read_struct(draft, where, json, type, item->value->bytes);
}
