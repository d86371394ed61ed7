#include "inspect/value.h"

#include "base/arithmetic.h"
#include "library/number.h"

typedef kithi_rpc_field field;

/* ---- Fields ---- */

/* A struct without members is shown as an array of its bytes. */
static field or_its_bytes(const kith_world *world, field part) {
    if (part.member.kind != KITH_STRUCT || part.member.count > 1) return part;
    const kith_type_desc *type = kith_type_info(world, part.member.type);
    if (type->member_count) return part;
    return (field){{.kind = KITH_U8, .offset = part.member.offset, .count = type->size}, true};
}

field kithi_rpc_whole(const kith_world *world, kith_id id) {
    return or_its_bytes(world, (field){{.kind = KITH_STRUCT, .type = kith_id_type(id)}, false});
}

static bool is_array(field part) {
    return kithi_is_json_array(&part.member) || (part.is_raw && part.member.count);
}

static field element_of(const kith_world *world, field array, size_t index) {
    array.member.offset = kithi_element_offset(world, &array.member, index);
    array.member.count = 0;
    return or_its_bytes(world, array);
}

static field member_of(const kith_world *world, field owner, const kith_member *member) {
    field part = {*member, false};
    part.member.offset += owner.member.offset;
    return or_its_bytes(world, part);
}

static bool go_to_element(kithi_rpc *rpc, field *part, uint64_t index) {
    if (!is_array(*part) || index >= part->member.count)
        return KITHI_RPC_FAIL(rpc, MISSING, "there is no element %" PRIu64, index);
    *part = element_of(rpc->world, *part, (size_t)index);
    return true;
}

static bool go_to_member(kithi_rpc *rpc, field *part, const char *name) {
    const bool is_struct = part->member.kind == KITH_STRUCT && !is_array(*part);
    const kith_member *member =
        is_struct ? kithi_member_called(kith_type_info(rpc->world, part->member.type), name) : NULL;
    if (!member) return KITHI_RPC_FAIL(rpc, MISSING, "there is no member \"%.100s\"", name);
    *part = member_of(rpc->world, *part, member);
    return true;
}

static bool follow(kithi_rpc *rpc, const json_t *path, field *part) {
    bool is_path = !path || json_is_array(path);
    for (size_t i = 0; is_path && i < json_array_size(path); i++) {
        const json_t *step = json_array_get(path, i);
        uint64_t index = 0;
        is_path = json_is_string(step) || kithi_rpc_whole_number(step, &index);
        if (is_path && !(json_is_string(step) ? go_to_member(rpc, part, json_string_value(step))
                                              : go_to_element(rpc, part, index)))
            return false;
    }
    return is_path || KITHI_RPC_FAIL(rpc, ARGUMENT, "`path` takes an array of names and indexes");
}

bool kithi_rpc_find_place(kithi_rpc *rpc, kithi_rpc_place *place) {
    place->entity = kithi_rpc_entity(rpc, "entity");
    place->id = place->entity ? kithi_rpc_id(rpc) : KITH_NULL;
    if (!place->id) return false;
    const kith_type_desc *type = kith_type_info(rpc->world, place->id);
    if (!type->size)
        return KITHI_RPC_FAIL(rpc, TYPE, "%.100s is a tag, which has no value", type->name);
    place->value = kith_get(rpc->world, place->entity, place->id);
    if (!place->value)
        return KITHI_RPC_FAIL(rpc, MISSING, "the entity has no such %.100s", type->name);
    place->field = kithi_rpc_whole(rpc->world, place->id);
    return follow(rpc, kithi_rpc_param(rpc, "path"), &place->field);
}

/* ---- To JSON ---- */

static json_t *show_real(double real) {
    return kithi_is_finite(real) ? json_real(real) : json_string(kithi_word_for(real));
}

static json_t *show_integer(kithi_rpc *rpc, const kith_member *member, const char *bytes) {
    const kith_type_desc *named_by = kithi_enum_named_by(rpc->world, member);
    const char *name = named_by ? kithi_name_of_number(named_by, member->kind, bytes) : NULL;
    if (name) return kithi_rpc_text(rpc, name);
    const uint64_t bits = kithi_widened(member->kind, bytes);
    const kithi_whole number = kithi_whole_of(member->kind, bits);
    if (number.magnitude < KITHI_FIRST_INEXACT) return json_integer((json_int_t)bits);
    return json_sprintf("%s%" PRIu64, number.is_negative ? "-" : "", number.magnitude);
}

static json_t *show_scalar(kithi_rpc *rpc, const kith_member *member, const char *bytes) {
    kithi_scalar scalar = {0};
    memcpy(&scalar, bytes, KITH_KIND_SIZE(member->kind));
    switch (member->kind) {
    case KITH_BOOL: return json_boolean(*bytes);
    case KITH_CHARS: return kithi_rpc_chars(rpc, bytes, kithi_element_count(member));
    case KITH_ENTITY: return kithi_rpc_ref(rpc, scalar.u64);
    case KITH_F32: return show_real((double)scalar.f32);
    case KITH_F64: return show_real(scalar.f64);
    default: return show_integer(rpc, member, bytes);
    }
}

/* A member's name as a key, which must be UTF-8 as any text. */
static void put_member(kithi_rpc *rpc, json_t **object, const char *name, json_t *value) {
    json_t *key = kithi_rpc_text(rpc, name);
    kithi_rpc_put(object, json_string_value(key), value);
    json_decref(key);
}

/* NOLINTBEGIN(misc-no-recursion): twice for each level of KITH_MAX_NESTING at most */

json_t *kithi_rpc_show(kithi_rpc *rpc, field part, const char *value, size_t from, size_t most) {
    kithi_spend(&rpc->values_left, 1);
    if (is_array(part)) {
        json_t *array = json_array();
        for (size_t i = from; i < part.member.count && i - from < most && rpc->values_left; i++)
            kithi_rpc_append(&array,
                             kithi_rpc_show(rpc, element_of(rpc->world, part, i), value, 0, most));
        return array;
    }
    if (part.member.kind != KITH_STRUCT)
        return show_scalar(rpc, &part.member, value + part.member.offset);

    const kith_type_desc *type = kith_type_info(rpc->world, part.member.type);
    json_t *object = json_object();
    for (size_t i = 0; i < type->member_count && rpc->values_left; i++) {
        const field member = member_of(rpc->world, part, &type->members[i]);
        put_member(rpc, &object, type->members[i].name,
                   kithi_rpc_show(rpc, member, value, 0, most));
    }
    return object;
}

/* NOLINTEND(misc-no-recursion) */

/* ---- From JSON ---- */

static bool expect(kithi_rpc *rpc, bool holds, const char *what) {
    return holds || KITHI_RPC_FAIL(rpc, ARGUMENT, "expected %s", what);
}

static bool store_text(kithi_rpc *rpc, const json_t *json, char *bytes, size_t room) {
    if (!expect(rpc, json_is_string(json), "a string")) return false;
    if (json_string_length(json) >= room)
        return KITHI_RPC_FAIL(rpc, ARGUMENT,
                              "the text takes %" PRIu64 " bytes, and only %" PRIu64 " fit",
                              (uint64_t)json_string_length(json), (uint64_t)room - 1);
    strncpy(bytes, json_string_value(json), room);
    return true;
}

static bool store_entity(kithi_rpc *rpc, const json_t *json, char *bytes) {
    const json_t *named = json_is_object(json) ? json_object_get(json, "id") : json;
    const kith_entity entity = json_is_null(json) ? KITH_NULL : kithi_rpc_entity_from(rpc, named);
    memcpy(bytes, &entity, sizeof entity);
    return entity || json_is_null(json);
}

static bool store_number(kithi_rpc *rpc, const kith_member *member, const json_t *json,
                         char *bytes) {
    const kith_type_desc *named_by = kithi_enum_named_by(rpc->world, member);
    const char *name = named_by ? json_string_value(json) : NULL;
    const kith_constant *constant = name ? kithi_constant_called(named_by, name) : NULL;
    kithi_number_misfit misfit = {0};
    if (constant ? kithi_store_constant(constant->value, member->kind, bytes, &misfit)
                 : kithi_read_number(json, member->kind, bytes, &misfit))
        return true;
    if (name && misfit.expected)
        return KITHI_RPC_FAIL(rpc, ARGUMENT, "%.100s has no constant \"%.100s\"", named_by->name,
                              name);
    return expect(rpc, !misfit.expected, misfit.expected) &&
           KITHI_RPC_FAIL(rpc, ARGUMENT, "%s", misfit.text);
}

static bool store_scalar(kithi_rpc *rpc, const kith_member *member, const json_t *json,
                         char *bytes) {
    switch (member->kind) {
    case KITH_BOOL:
        *bytes = (char)json_is_true(json);
        return expect(rpc, json_is_boolean(json), "true or false");
    case KITH_CHARS: return store_text(rpc, json, bytes, kithi_element_count(member));
    case KITH_ENTITY: return store_entity(rpc, json, bytes);
    default: return store_number(rpc, member, json, bytes);
    }
}

/* NOLINTBEGIN(misc-no-recursion): likewise */

bool kithi_rpc_store(kithi_rpc *rpc, field part, json_t *json, char *value) {
    if (part.is_raw)
        return KITHI_RPC_FAIL(rpc, TYPE, "bytes that no member describes cannot be edited");
    if (is_array(part)) {
        for (size_t i = 0; i < json_array_size(json); i++) {
            field element = part;
            if (!go_to_element(rpc, &element, i) ||
                !kithi_rpc_store(rpc, element, json_array_get(json, i), value))
                return false;
        }
        return expect(rpc, json_is_array(json), "an array");
    }
    if (part.member.kind != KITH_STRUCT)
        return store_scalar(rpc, &part.member, json, value + part.member.offset);

    const char *name = NULL;
    json_t *given = NULL;
    json_object_foreach(json, name, given) {
        field member = part;
        if (!go_to_member(rpc, &member, name) || !kithi_rpc_store(rpc, member, given, value))
            return false;
    }
    return expect(rpc, json_is_object(json), "an object of members");
}

/* NOLINTEND(misc-no-recursion) */
