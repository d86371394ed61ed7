#include "inspect/call.h"

#include "base/address.h"
#include "base/arithmetic.h"
#include "library/number.h"

#include <stdlib.h>

static const kith_id built_in_types[] = {KITH_CHILD_OF, KITH_DISABLED, KITH_PREFAB, KITH_IS_A};
static const char built_in_names[][sizeof "Disabled"] = {"ChildOf", "Disabled", "Prefab", "IsA"};

const char *kithi_rpc_type_name(const kith_world *world, kith_id id) {
    for (size_t i = 0; i < KITHI_COUNT_OF(built_in_types); i++) {
        if (kith_id_type(id) == built_in_types[i] && !kith_find_type(world, built_in_names[i]))
            return built_in_names[i];
    }
    return kith_type_name(world, id);
}

const char *kithi_rpc_cause(const kith_world *world) {
    const char *message = kith_last_message(world);
    const char *call = strstr(message, "\": ");
    const char *cause = call ? strstr(call + 3, ": ") : NULL;
    return cause ? cause + 2 : message;
}

/* ---- Parameters ---- */

json_t *kithi_rpc_param(const kithi_rpc *rpc, const char *key) {
    json_t *json = json_object_get(rpc->params, key);
    return json_is_null(json) ? NULL : json;
}

bool kithi_rpc_require(kithi_rpc *rpc, const char *key) {
    return kithi_rpc_param(rpc, key) || KITHI_RPC_FAIL(rpc, ARGUMENT, "`%s` is missing", key);
}

bool kithi_rpc_whole_number(const json_t *json, uint64_t *out) {
    return kithi_read_number(json, KITH_U64, out, &(kithi_number_misfit){0});
}

bool kithi_rpc_number(kithi_rpc *rpc, const char *key, uint64_t most, uint64_t *out) {
    const json_t *json = kithi_rpc_param(rpc, key);
    return !json || (kithi_rpc_whole_number(json, out) && *out <= most) ||
           KITHI_RPC_FAIL(rpc, ARGUMENT, "`%s` takes a whole number from 0 to %" PRIu64, key, most);
}

bool kithi_rpc_flag(kithi_rpc *rpc, const char *key, bool *out) {
    const json_t *json = kithi_rpc_param(rpc, key);
    if (json) *out = json_is_true(json);
    return !json || json_is_boolean(json) ||
           KITHI_RPC_FAIL(rpc, ARGUMENT, "`%s` takes true or false", key);
}

bool kithi_rpc_string(kithi_rpc *rpc, const char *key, const char **out) {
    const json_t *json = kithi_rpc_param(rpc, key);
    if (json_is_string(json)) *out = json_string_value(json);
    return !json || json_is_string(json) ||
           KITHI_RPC_FAIL(rpc, ARGUMENT, "`%s` takes a string", key);
}

/* The handle that `3v1` spells; KITH_NULL for any other text. */
static kith_entity handle_spelled(const char *text) {
    char *end = NULL;
    const uint64_t slot = strtoull(text, &end, 10);
    const uint64_t generation = end != text && *end == 'v' ? strtoull(end + 1, &end, 10) : 0;
    const bool is_handle = !*end && generation && generation < 1U << 20 && slot < KITH_GLOBAL;
    return is_handle ? generation * KITH_GLOBAL + slot : KITH_NULL;
}

kith_entity kithi_rpc_entity_from(kithi_rpc *rpc, const json_t *json) {
    const char *text = json_string_value(json);
    kith_entity entity = KITH_NULL;
    if (text) {
        /* A `#` makes it a handle even if some root has that for its name. */
        if (*text == '#')
            entity = strcmp(text, "#global") == 0 ? KITH_GLOBAL : handle_spelled(text + 1);
        if (!entity) entity = kith_find(rpc->world, text);
        if (!entity) entity = handle_spelled(text);
        if (!entity) return KITHI_RPC_FAIL(rpc, MISSING, "there is no entity \"%.100s\"", text);
    } else {
        kithi_rpc_whole_number(json, &entity);
    }
    if (entity < KITH_GLOBAL || entity > KITH_ANY)
        return KITHI_RPC_FAIL(rpc, ARGUMENT, "an entity is a handle, a path or such as \"#3v1\"");
    if (kith_alive(rpc->world, entity)) return entity;
    return KITHI_RPC_FAIL(rpc, DEAD, "%" PRIu32 "v%" PRIu64 " is not alive",
                          kith_entity_slot(entity), entity / KITH_GLOBAL);
}

kith_entity kithi_rpc_entity(kithi_rpc *rpc, const char *key) {
    return kithi_rpc_require(rpc, key) ? kithi_rpc_entity_from(rpc, kithi_rpc_param(rpc, key))
                                       : KITH_NULL;
}

static kith_id type_named(kithi_rpc *rpc, const char *name) {
    kith_id type = kith_find_type(rpc->world, name);
    for (size_t i = 0; !type && i < KITHI_COUNT_OF(built_in_types); i++) {
        if (strcmp(built_in_names[i], name) == 0 ||
            strcmp(kith_type_name(rpc->world, built_in_types[i]), name) == 0)
            type = built_in_types[i];
    }
    return type || KITHI_RPC_FAIL(rpc, TYPE, "there is no type \"%.100s\"", name) ? type
                                                                                  : KITH_NULL;
}

kith_id kithi_rpc_id(kithi_rpc *rpc) {
    if (!kithi_rpc_require(rpc, "type")) return KITH_NULL;
    const char *name = json_string_value(kithi_rpc_param(rpc, "type"));
    uint64_t number = 0;
    if (!name && !kithi_rpc_number(rpc, "type", UINT16_MAX, &number)) return KITH_NULL;
    const kith_id type = name ? type_named(rpc, name) : KITH_TYPE_ID(number);
    if ((name && !type) || !kith_type_info(rpc->world, type)) return KITH_NULL;
    if (!kithi_rpc_param(rpc, "target")) return type;
    const kith_entity target = kithi_rpc_entity(rpc, "target");
    return target ? kith_pair(type, target) : KITH_NULL;
}

bool kithi_rpc_begin_page(kithi_rpc *rpc, kithi_rpc_page *page) {
    *page = (kithi_rpc_page){.limit = KITHI_RPC_ITEMS};
    if (!kithi_rpc_number(rpc, "from", KITH_ANY, &page->from) ||
        !kithi_rpc_number(rpc, "limit", KITHI_RPC_ITEMS, &page->limit))
        return false;
    if (page->limit == 0) page->limit = KITHI_RPC_ITEMS;
    page->items = json_array();
    return true;
}

bool kithi_rpc_has_room(const kithi_rpc *rpc, const kithi_rpc_page *page) {
    return page->items && json_array_size(page->items) < page->limit && rpc->values_left;
}

json_t *kithi_rpc_end_page(kithi_rpc_page *page, uint64_t next) {
    json_t *result = json_object();
    kithi_rpc_put(&result, "items", page->items);
    kithi_rpc_put(&result, "next", next ? json_integer((json_int_t)next) : json_null());
    return result;
}

/* ---- Results ---- */

static void abandon(json_t **container) {
    json_decref(*container);
    *container = NULL;
}

void kithi_rpc_append(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) != 0) abandon(array);
}

void kithi_rpc_put(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new(*object, key, value) != 0) abandon(object);
}

json_t *kithi_rpc_chars(kithi_rpc *rpc, const char *chars, size_t size) {
    enum { BYTES_FOR_A_VALUE = 64 };
    size_t length = 0;
    while (length < kithi_min(size, KITHI_RPC_TEXT) && chars[length]) length++;
    /* The cut comes after a character, which has up to three more bytes. */
    const size_t most = kithi_min(size, KITHI_RPC_TEXT + 3);
    while (length < most && (chars[length] & 0xC0) == 0x80) length++;
    kithi_spend(&rpc->values_left, 1 + length / BYTES_FOR_A_VALUE);

    json_t *string = json_stringn(chars, length);
    if (string) return string;
    char ascii[KITHI_RPC_TEXT + 3];
    for (size_t i = 0; i < length; i++) ascii[i] = (char)(chars[i] & 0x80 ? '?' : chars[i]);
    return json_stringn(ascii, length);
}

json_t *kithi_rpc_text(kithi_rpc *rpc, const char *text) {
    return text ? kithi_rpc_chars(rpc, text, SIZE_MAX) : json_null();
}

json_t *kithi_rpc_ref(kithi_rpc *rpc, kith_entity entity) {
    if (!entity) return json_null();
    const bool is_alive = kith_alive(rpc->world, entity);
    kithi_spend(&rpc->values_left, 1);
    return json_pack("{sI so so*}", "id", (json_int_t)entity, "name",
                     kithi_rpc_text(rpc, is_alive ? kith_name(rpc->world, entity) : NULL), "dead",
                     is_alive ? NULL : json_true());
}

json_t *kithi_rpc_label(kithi_rpc *rpc, kith_id id) {
    json_t *label = json_pack("{sI so}", "type", kithi_rpc_type_number(id), "name",
                              kithi_rpc_text(rpc, kithi_rpc_type_name(rpc->world, id)));
    if (kith_id_target(id)) kithi_rpc_put(&label, "target", kithi_rpc_ref(rpc, kith_id_target(id)));
    return label;
}

/* ---- Listings ---- */

void *kithi_rpc_alloc(kithi_rpc *rpc, size_t count, size_t size) {
    void *items = calloc(kithi_max(count, 1), size);
    return items || KITHI_RPC_FAIL(rpc, MEMORY, "out of memory") ? items : NULL;
}

kith_id *kithi_rpc_all_types(kithi_rpc *rpc, size_t *count) {
    const size_t own = kith_types(rpc->world, NULL, 0);
    *count = own + KITHI_COUNT_OF(built_in_types);
    kith_id *types = kithi_rpc_alloc(rpc, *count, sizeof *types);
    if (types)
        memcpy(types + kith_types(rpc->world, types, own), built_in_types, sizeof built_in_types);
    return types;
}

json_t *kithi_rpc_list_types(kithi_rpc *rpc, json_t *(*describe)(kithi_rpc *rpc, kith_id type)) {
    kithi_rpc_page page;
    if (!kithi_rpc_begin_page(rpc, &page)) return NULL;
    size_t count = 0;
    kith_id *types = kithi_rpc_all_types(rpc, &count);
    if (!types) kithi_rpc_append(&page.items, NULL);
    uint64_t at = page.from;
    for (; types && at < count && kithi_rpc_has_room(rpc, &page); at++)
        kithi_rpc_append(&page.items, describe(rpc, types[at]));
    free(types);
    return kithi_rpc_end_page(&page, at < count ? at : 0);
}
