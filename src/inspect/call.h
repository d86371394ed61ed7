/* One JSON-RPC call: its parameters, its limits, and the JSON that all methods share.
 *
 * A call runs inside kith_try(), so the inspector's refusals and kith's own take one way: a
 * function here that is false, NULL or KITH_NULL has reported why, unless jansson ran out of
 * memory. */
#ifndef KITHI_INSPECT_CALL_H
#define KITHI_INSPECT_CALL_H

#include <kith/kith.h>

#include <jansson.h>
#include <stdio.h>

/* The limits on the work of one call, which docs/inspector.md states. */
enum {
    KITHI_RPC_ITEMS = 200,       /* in one page of a list */
    KITHI_RPC_VALUES = 4096,     /* numbers, names and the like in a result */
    KITHI_RPC_TEXT = 4096,       /* bytes of one string */
    KITHI_RPC_CANDIDATES = 32768 /* entities that it tries */
};

typedef struct kithi_rpc {
    kith_world *world;
    bool is_read_only;
    uint32_t run; /* random, so that a client can tell that the game has been restarted */
    struct kithi_history *history;
    struct kithi_timings *timings;

    json_t *params; /* an object, or NULL */
    size_t values_left;
    char refusal[256];
} kithi_rpc;

/* Reports a refusal, and is false: `return KITHI_RPC_FAIL(rpc, TYPE, "%s is a tag", name);` */
#define KITHI_RPC_FAIL(rpc, status, ...) \
    (snprintf((rpc)->refusal, sizeof(rpc)->refusal, __VA_ARGS__), \
     kith_report((rpc)->world, KITH_ERR_##status, "kith_inspector_poll", (rpc)->refusal), false)

/* The name of an id's type as a query's text has it, so "ChildOf" and not "KITH_CHILD_OF". */
const char *kithi_rpc_type_name(const kith_world *world, kith_id id);

/* The message of the latest failure, without the names of the world and the call. */
const char *kithi_rpc_cause(const kith_world *world);

/* ---- Parameters ---- */

/* NULL if it is absent or null. */
json_t *kithi_rpc_param(const kithi_rpc *rpc, const char *key);

/* Whether there is a parameter, of any sort. */
bool kithi_rpc_require(kithi_rpc *rpc, const char *key);

/* False, in silence, unless the JSON is a whole number of 0 or more. */
bool kithi_rpc_whole_number(const json_t *json, uint64_t *out);

/* These three leave `*out` as it is if the parameter is absent. */
bool kithi_rpc_number(kithi_rpc *rpc, const char *key, uint64_t most, uint64_t *out);
bool kithi_rpc_flag(kithi_rpc *rpc, const char *key, bool *out);
bool kithi_rpc_string(kithi_rpc *rpc, const char *key, const char **out);

/* The living entity that JSON names: by its handle, its path, `#3v1` or `#global`. */
kith_entity kithi_rpc_entity_from(kithi_rpc *rpc, const json_t *json);

/* The same, of a parameter that is required. */
kith_entity kithi_rpc_entity(kithi_rpc *rpc, const char *key);

/* The id that the parameters `type` and `target` name. */
kith_id kithi_rpc_id(kithi_rpc *rpc);

/* The part of a list that the parameters `from` and `limit` ask for. */
typedef struct kithi_rpc_page {
    uint64_t from, limit;
    json_t *items; /* NULL once memory has run out */
} kithi_rpc_page;

/* If it is true, the page is to be ended. */
bool kithi_rpc_begin_page(kithi_rpc *rpc, kithi_rpc_page *page);

bool kithi_rpc_has_room(const kithi_rpc *rpc, const kithi_rpc_page *page);

/* Gives `{items, next}`, where `next` is the next page's `from`; 0 if there is none. */
json_t *kithi_rpc_end_page(kithi_rpc_page *page, uint64_t next);

/* ---- Results. The functions that build one take what they are given, even on failure. ---- */

/* If either is NULL, or memory runs out, these free the container and make it NULL. */
void kithi_rpc_append(json_t **array, json_t *item);
void kithi_rpc_put(json_t **object, const char *key, json_t *value);

/* A game's text, cut to KITHI_RPC_TEXT; null for NULL. JSON can hold only UTF-8, so in other text
 * each byte outside ASCII becomes `?`. */
json_t *kithi_rpc_text(kithi_rpc *rpc, const char *text);
json_t *kithi_rpc_chars(kithi_rpc *rpc, const char *chars, size_t size);

/* `{id, name}`, with `dead` if it is; null for KITH_NULL. It takes any number. */
json_t *kithi_rpc_ref(kithi_rpc *rpc, kith_entity entity);

/* `{type, name}`, with `target` for a pair. */
json_t *kithi_rpc_label(kithi_rpc *rpc, kith_id id);

static inline json_int_t kithi_rpc_type_number(kith_id id) {
    return (json_int_t)(id >> 48);
}

/* ---- Listings ---- */

/* Room for `count` items, from malloc; NULL on failure. */
void *kithi_rpc_alloc(kithi_rpc *rpc, size_t count, size_t size);

/* All types, with the built-in ones last. The caller frees them. */
kith_id *kithi_rpc_all_types(kithi_rpc *rpc, size_t *count);

/* A page of those types, each as `describe` gives it. `from` counts types. */
json_t *kithi_rpc_list_types(kithi_rpc *rpc, json_t *(*describe)(kithi_rpc *rpc, kith_id type));

#endif
