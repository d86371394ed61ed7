/* The lists of what a world has: its types, and its entities by parent or by search. */
#include "base/arithmetic.h"
#include "inspect/methods/methods.h"
#include "library/layout.h"

#include <stdlib.h>

/* ---- Types ---- */

static json_t *describe_member(kithi_rpc *rpc, const kith_member *member) {
    static const char kinds[][sizeof "entity"] = {"",    "bool", "i8",    "i16",    "i32",
                                                  "i64", "u8",   "u16",   "u32",    "u64",
                                                  "f32", "f64",  "chars", "entity", "struct"};
    return json_pack("{so ss sI sI}", "name", kithi_rpc_text(rpc, member->name), "kind",
                     kinds[member->kind], "count", (json_int_t)kithi_element_count(member), "type",
                     kithi_rpc_type_number(member->type));
}

static json_t *describe_traits(const kith_type_desc *type) {
    const struct {
        const char *name;
        bool holds;
    } traits[] = {
        {"sparse", type->storage == KITH_STORAGE_SPARSE},
        {"shared", type->shared},
        {"transient", type->transient},
        {"inheritable", type->inheritable},
        {"exclusive", type->exclusive},
        {"acyclic", type->acyclic},
        {"transitive", type->transitive},
        {"symmetric", type->symmetric},
    };
    json_t *names = json_array();
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++) {
        if (traits[i].holds) kithi_rpc_append(&names, json_string(traits[i].name));
    }
    return names;
}

static json_t *describe_type(kithi_rpc *rpc, kith_id id) {
    const kith_type_desc *type = kith_type_info(rpc->world, id);
    json_t *members = json_array();
    json_t *constants = json_array();
    for (size_t i = 0; i < type->member_count; i++)
        kithi_rpc_append(&members, describe_member(rpc, &type->members[i]));
    for (size_t i = 0; i < type->constant_count; i++)
        kithi_rpc_append(&constants, kithi_rpc_text(rpc, type->constants[i].name));
    json_t *json = kithi_rpc_label(rpc, type->id);
    kithi_rpc_put(&json, "size", json_integer((json_int_t)type->size));
    kithi_rpc_put(&json, "traits", describe_traits(type));
    kithi_rpc_put(&json, "members", members);
    kithi_rpc_put(&json, "constants", constants);
    return json;
}

static json_t *list_types(kithi_rpc *rpc) {
    return kithi_rpc_list_types(rpc, describe_type);
}

/* ---- An entity in a list ---- */

/* What kith_find() takes; null unless the entity and all above it have names, and those are short.
 */
static json_t *path_of(kithi_rpc *rpc, kith_entity entity) {
    char path[256];
    size_t start = sizeof path;
    for (char separator = '\0'; entity; entity = kith_parent(rpc->world, entity), separator = '/') {
        const char *name = kith_name(rpc->world, entity);
        if (!name || strlen(name) >= start) return json_null();
        path[--start] = separator;
        for (size_t i = strlen(name); i > 0; i--) path[--start] = name[i - 1];
    }
    return kithi_rpc_text(rpc, path + start);
}

static json_t *summarise(kithi_rpc *rpc, kith_entity entity) {
    enum { MOST_IDS = 16 };
    kith_id ids[MOST_IDS];
    const size_t count = kith_ids(rpc->world, entity, ids, MOST_IDS);
    kithi_spend(&rpc->values_left, count); /* kith_ids() has gone through them all */
    json_t *types = json_array();
    for (size_t i = 0; i < kithi_min(count, MOST_IDS); i++) {
        if (!kith_id_target(ids[i]))
            kithi_rpc_append(&types, json_integer(kithi_rpc_type_number(ids[i])));
    }
    json_t *json = kithi_rpc_ref(rpc, entity);
    kithi_rpc_put(&json, "path", path_of(rpc, entity));
    kithi_rpc_put(&json, "types", types);
    kithi_rpc_put(&json, "has_children",
                  json_boolean(kith_next_child(rpc->world, entity, KITH_NULL)));
    return json;
}

/* ---- The tree ---- */

typedef bool entity_test(const kith_world *world, kith_entity entity, const void *ctx);

/* Lists the entities that pass a test, from at most `most` slots. `from` is a slot. */
static json_t *scan(kithi_rpc *rpc, size_t most, entity_test *passes, const void *ctx) {
    kithi_rpc_page page;
    if (!kithi_rpc_begin_page(rpc, &page)) return NULL;
    const uint32_t end = kith_slot_count(rpc->world);
    uint64_t slot = page.from;
    for (; slot < end && slot - page.from < most; slot++) {
        const kith_entity entity = kith_entity_in_slot(rpc->world, (uint32_t)slot);
        if (!entity || !passes(rpc->world, entity, ctx)) continue;
        if (!kithi_rpc_has_room(rpc, &page)) break;
        kithi_rpc_append(&page.items, summarise(rpc, entity));
    }
    return kithi_rpc_end_page(&page, slot < end ? slot : 0);
}

static bool is_root(const kith_world *world, kith_entity entity, const void *ctx) {
    (void)ctx;
    return !kith_parent(world, entity);
}

/* With a parent, `from` is a child's handle. */
static json_t *list_children(kithi_rpc *rpc) {
    if (!kithi_rpc_param(rpc, "parent")) return scan(rpc, KITHI_RPC_CANDIDATES, is_root, NULL);
    const kith_entity parent = kithi_rpc_entity(rpc, "parent");
    kithi_rpc_page page;
    if (!parent || !kithi_rpc_begin_page(rpc, &page)) return NULL;
    if (page.from &&
        !(kith_alive(rpc->world, page.from) && kith_parent(rpc->world, page.from) == parent)) {
        json_decref(page.items);
        (void)KITHI_RPC_FAIL(rpc, MISSING, "`from` is no longer a child; start again");
        return NULL;
    }
    kith_entity child = page.from ? page.from : kith_next_child(rpc->world, parent, KITH_NULL);
    for (; child && kithi_rpc_has_room(rpc, &page);
         child = kith_next_child(rpc->world, parent, child))
        kithi_rpc_append(&page.items, summarise(rpc, child));
    return kithi_rpc_end_page(&page, child);
}

/* ---- Searching ---- */

enum { MOST_TYPES = 16 };

typedef struct search {
    const char *text;
    kith_id types[MOST_TYPES]; /* the first whose names hold it, and one whose name it is */
    size_t type_count;
} search;

/* Not tolower(), which would follow the game's locale. */
static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool holds(const char *name, const char *text) {
    for (; name && *name; name++) {
        size_t i = 0;
        while (text[i] && folded(name[i]) == folded(text[i])) i++;
        if (!text[i]) return true;
    }
    return false;
}

static bool is_found(const kith_world *world, kith_entity entity, const void *ctx) {
    const search *wanted = ctx;
    for (size_t i = 0; i < wanted->type_count; i++) {
        if (kith_has(world, entity, wanted->types[i])) return true;
    }
    return holds(kith_name(world, entity), wanted->text);
}

static bool find_types(kithi_rpc *rpc, search *wanted) {
    size_t count = 0;
    kith_id *types = kithi_rpc_all_types(rpc, &count);
    if (!types) return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = kithi_rpc_type_name(rpc->world, types[i]);
        if (!holds(name, wanted->text)) continue;
        if (wanted->type_count < MOST_TYPES) {
            wanted->types[wanted->type_count++] = types[i];
        } else if (strlen(name) == strlen(wanted->text)) {
            wanted->types[MOST_TYPES - 1] = types[i];
        }
    }
    free(types);
    return true;
}

static json_t *search_entities(kithi_rpc *rpc) {
    search wanted = {0};
    bool by_type = false;
    if (!kithi_rpc_require(rpc, "text") || !kithi_rpc_string(rpc, "text", &wanted.text) ||
        !kithi_rpc_flag(rpc, "by_type", &by_type) || (by_type && !find_types(rpc, &wanted)))
        return NULL;
    return scan(rpc, KITHI_RPC_CANDIDATES / (1 + wanted.type_count / 2), is_found, &wanted);
}

const kithi_method kithi_browse_methods[] = {
    {"types", list_types, .params = {"from", "limit"}},
    {"children", list_children, .params = {"parent", "from", "limit"}},
    {"search", search_entities, .params = {"text", "by_type", "from", "limit"}},
    {0},
};
