#include "inspect/rpc.h"

#include "base/address.h"
#include "inspect/methods/methods.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    NO_SUCH_METHOD = -32601,
    INVALID_PARAMS = -32602
};
enum { MOST_IN_A_BATCH = 32 };

/* ---- One call ---- */

static const kithi_method *method_named(const char *name) {
    static const kithi_method *const tables[] = {
        kithi_browse_methods, kithi_edit_methods,   kithi_entity_methods, kithi_memory_methods,
        kithi_query_methods,  kithi_system_methods, kithi_time_methods};
    for (size_t i = 0; i < KITHI_COUNT_OF(tables); i++) {
        for (const kithi_method *method = tables[i]; method->name; method++) {
            if (strcmp(method->name, name) == 0) return method;
        }
    }
    return NULL;
}

static bool check_call(kithi_rpc *rpc, const kithi_method *method) {
    if (method->changes && rpc->is_read_only)
        return KITHI_RPC_FAIL(rpc, BUSY, "the inspector is read-only");
    if (json_array_size(rpc->params))
        return KITHI_RPC_FAIL(rpc, ARGUMENT, "give the parameters by name");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(rpc->params, key, value) {
        const char *const *known = method->params;
        while (*known && strcmp(*known, key) != 0) known++;
        if (!*known)
            return KITHI_RPC_FAIL(rpc, ARGUMENT, "%s has no parameter `%.100s`", method->name, key);
    }
    return true;
}

static json_t *protocol_error(int code, const char *message) {
    return json_pack("{s{si ss}}", "error", "code", code, "message", message);
}

typedef struct attempt {
    kithi_rpc *rpc;
    const kithi_method *method;
    json_t *reply;
} attempt;

static void make_call(kith_world *world, void *ctx) {
    attempt *call = ctx;
    kithi_rpc *rpc = call->rpc;
    json_t *result = check_call(rpc, call->method) ? call->method->answer(rpc) : NULL;
    if (result) {
        call->reply = json_pack("{so}", "result", result);
        return;
    }
    if (kith_last_error(world) == KITH_OK) (void)KITHI_RPC_FAIL(rpc, MEMORY, "out of memory");
    const kith_status status = kith_last_error(world);
    call->reply =
        json_pack("{s{si so ss}}", "error", "code",
                  status == KITH_ERR_ARGUMENT ? INVALID_PARAMS : (int)status, "message",
                  kithi_rpc_text(rpc, kithi_rpc_cause(world)), "data", kith_status_name(status));
}

static bool is_request(const json_t *request) {
    const char *version = json_string_value(json_object_get(request, "jsonrpc"));
    const json_t *params = json_object_get(request, "params");
    const json_t *id = json_object_get(request, "id");
    return version && strcmp(version, "2.0") == 0 &&
           json_is_string(json_object_get(request, "method")) &&
           (!params || json_is_object(params) || json_is_array(params)) &&
           (!id || json_is_string(id) || json_is_number(id) || json_is_null(id));
}

static json_t *addressed(json_t *reply, json_t *id) {
    kithi_rpc_put(&reply, "jsonrpc", json_string("2.0"));
    kithi_rpc_put(&reply, "id", json_incref(id));
    return reply;
}

/* Null for a notification, which gets no reply. */
static json_t *reply_to(kithi_rpc *rpc, const json_t *request) {
    if (!is_request(request))
        return addressed(protocol_error(INVALID_REQUEST, "this is not a request of JSON-RPC 2.0"),
                         json_null());
    attempt call = {rpc,
                    .method = method_named(json_string_value(json_object_get(request, "method")))};
    rpc->params = json_object_get(request, "params");
    rpc->values_left = KITHI_RPC_VALUES;
    if (call.method) {
        kith_try(rpc->world, make_call, &call);
    } else {
        call.reply = protocol_error(NO_SUCH_METHOD, "there is no such method");
    }
    json_t *id = json_object_get(request, "id");
    if (id) return addressed(call.reply, id);
    json_decref(call.reply);
    return json_null();
}

/* ---- A post ---- */

void kithi_exchange_end(kithi_exchange *exchange) {
    json_decref(exchange->calls);
    free(exchange->text);
    *exchange = (kithi_exchange){0};
}

/* A json_dump_callback_t. */
static int write_text(const char *piece, size_t size, void *ctx) {
    kithi_exchange *exchange = ctx;
    const size_t needed = exchange->size + size + 1;
    if (needed > exchange->capacity) {
        char *grown = realloc(exchange->text, 2 * needed);
        exchange->is_out_of_memory |= !grown;
        if (!grown) return -1;
        exchange->text = grown;
        exchange->capacity = 2 * needed;
    }
    memcpy(exchange->text + exchange->size, piece, size);
    exchange->size += size;
    exchange->text[exchange->size] = '\0';
    return 0;
}

/* Takes the reply, which is NULL if memory has run out. */
static void write_reply(kithi_exchange *exchange, json_t *reply) {
    if (json_is_null(reply)) return;
    if (exchange->is_batch) write_text(exchange->size ? "," : "[", 1, exchange);
    if (json_dump_callback(reply, write_text, exchange, JSON_COMPACT) != 0)
        exchange->is_out_of_memory = true;
    json_decref(reply);
}

/* JavaScript writes 1e20 as a row of digits, which is too large for one of jansson's integers. */
static json_t *parse(const char *body, size_t size, json_error_t *error) {
    json_t *json = json_loadb(body, size, JSON_DECODE_ANY, error);
    return json || json_error_code(error) != json_error_numeric_overflow
               ? json
               : json_loadb(body, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, error);
}

/* A post that cannot be read gets its one reply, and has no calls. */
static void begin(kithi_exchange *exchange, const kithi_http *http, kithi_rpc *rpc) {
    size_t size = 0;
    const char *body = kithi_http_body(http, &size);
    json_error_t error = {0};
    json_t *json = parse(body, size, &error);
    json_t *refusal = NULL;
    if (!json) {
        refusal = json_pack("{s{si so}}", "error", "code", PARSE_ERROR, "message",
                            kithi_rpc_text(rpc, error.text));
    } else if (!json_is_array(json)) {
        exchange->calls = json_pack("[O]", json);
    } else if (json_array_size(json) == 0 || json_array_size(json) > MOST_IN_A_BATCH) {
        refusal = protocol_error(INVALID_REQUEST, "a batch has 1 to 32 calls");
    } else {
        exchange->calls = json_incref(json);
        exchange->is_batch = true;
    }
    if (!exchange->calls) write_reply(exchange, addressed(refusal, json_null()));
    json_decref(json);
}

static void finish(kithi_exchange *exchange, kithi_http *http) {
    enum { OK = 200, NO_CONTENT = 204, OUT_OF_MEMORY = 503 };
    if (exchange->is_batch && exchange->size) write_text("]", 1, exchange);
    if (exchange->is_out_of_memory || !exchange->size) {
        kithi_http_answer(http, exchange->is_out_of_memory ? OUT_OF_MEMORY : NO_CONTENT, "");
    } else {
        kithi_http_answer(http, OK, exchange->text);
    }
    kithi_exchange_end(exchange);
}

void kithi_exchange_advance(kithi_exchange *exchange, kithi_http *http, kithi_rpc *rpc) {
    if (!exchange->calls) begin(exchange, http, rpc);
    if (exchange->calls)
        write_reply(exchange, reply_to(rpc, json_array_get(exchange->calls, exchange->next++)));
    if (exchange->is_out_of_memory || exchange->next == json_array_size(exchange->calls))
        finish(exchange, http);
}
