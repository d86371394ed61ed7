/* The inspector's life, who it answers, and the rules of JSON-RPC. */
#include "inspect/rig/client.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define HOST "Host: 127.0.0.1:^\r\n"
#define END "Connection: close\r\n\r\n"
#define STATUS_CALL "{'jsonrpc': '2.0', 'id': 1, 'method': 'status'}"

/* ---- Life ---- */

InspectTest(server, a_taken_port_is_named_and_is_free_again_afterwards, 0) {
    const kith_inspector_desc desc = {.port = (uint16_t)port};
    expect_refusal(kith_inspector_new(world, &desc), KITH_ERR_IO, text_of("port %u", port),
                   "in use");
    CALL("status", "");
    char old_token[sizeof token];
    memcpy(old_token, token, sizeof token);
    close_inspector();
    open_inspector(desc);
    expect_eq(port, desc.port);
    expect(strlen(token) == 32 && strcmp(token, old_token) != 0);
}

InspectTest(server, misuse_is_reported, .token = "my-own_0123456789") {
    expect_text(token, "my-own_0123456789");
    const char *const bad_tokens[] = {"", "short", "0123456789abcdef/", text_of("%065d", 0)};
    for (size_t i = 0; i < COUNT_OF(bad_tokens); i++)
        expect_refusal(kith_inspector_new(world, &(kith_inspector_desc){.token = bad_tokens[i]}),
                       KITH_ERR_ARGUMENT, "token");
    expect_refusal(
        kith_inspector_new(world, &(kith_inspector_desc){.history = KITH_INSPECT_MAX_HISTORY + 1}),
        KITH_ERR_LIMIT, "history");
    expect(!kith_inspector_new(NULL, NULL) && kith_inspector_poll(NULL));
    expect_text(kith_inspector_url(NULL), "");
    kith_inspector_free(NULL);
    kith_inspector_free(kith_inspector_new(world, NULL));

    kith_defer_begin(world);
    expect(kith_inspector_poll(inspector));
    expect_report(KITH_ERR_BUSY, "kith_inspector_poll", "between steps");
    expect_ok(kith_defer_end(world));
}

InspectTest(server, it_can_be_freed_in_the_middle_of_a_batch, 0) {
    int connections[3];
    for (size_t i = 0; i < COUNT_OF(connections); i++)
        connections[i] = send_post("[" STATUS_CALL "," STATUS_CALL "," STATUS_CALL "," STATUS_CALL
                                   "," STATUS_CALL "]");
    for (int i = 0; i < 100 && !has_response(connections[0]) && !has_response(connections[2]); i++)
        kith_inspector_poll(inspector);
    expect(!has_response(connections[1]));
    close_inspector();
    inspector = NULL;
    expect_eq(status_of(connections[1]) % 503, 0);
}

/* ---- Who may ask ---- */

InspectTest(server, a_request_needs_the_token_and_no_foreign_host_or_origin, 0) {
    const struct {
        int status;
        const char *text;
    } requests[] = {
        {200, "GET /?token=@ HTTP/1.1\r\n" HOST END},
        {200, "GET /@/main.js HTTP/1.1\r\nHost: localhost:^\r\nOrigin: http://localhost:^\r\n" END},
        {200, "POST /rpc HTTP/1.1\r\nAuthorization: Bearer @\r\n" HOST END},
        {403, "GET / HTTP/1.1\r\n" HOST END},
        {403, "GET /?token= HTTP/1.1\r\n" HOST END},
        {403, "GET /?token=@0 HTTP/1.1\r\n" HOST END},
        {403, "GET /?token=0123456789abcdef0123456789abcdef HTTP/1.1\r\n" HOST END},
        {403, "GET /main.js HTTP/1.1\r\n" HOST END},
        {403, "POST /rpc HTTP/1.1\r\nAuthorization: Bearer 0\r\n" HOST END},
        {403, "GET /?token=@ HTTP/1.0\r\n" END},
        {403, "GET /?token=@ HTTP/1.1\r\nHost: example.test:^\r\n" END},
        {403, "GET /?token=@ HTTP/1.1\r\nHost: 127.0.0.1.example.test:^\r\n" END},
        {403, "GET /?token=@ HTTP/1.1\r\nHost: 127.0.0.1\r\n" END},
        {403, "POST /rpc?token=@ HTTP/1.1\r\nOrigin: http://example.test\r\n" HOST END},
        {403, "POST /rpc?token=@ HTTP/1.1\r\nOrigin: http://127.0.0.1:1\r\n" HOST END},
        {403, "POST /rpc?token=@ HTTP/1.1\r\nOrigin: null\r\n" HOST END},
        {404, "GET /@/../meson.build HTTP/1.1\r\n" HOST END},
        {405, "GET /rpc?token=@ HTTP/1.1\r\n" HOST END},
        {413, "POST /rpc?token=@ HTTP/1.1\r\nContent-Length: 65537\r\n" HOST END},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        note("%s", requests[i].text);
        expect_eq(status_of(send_request(requests[i].text)), requests[i].status);
        expect(strstr(response_text(), "Content-Security-Policy: default-src 'none'"));
        expect(requests[i].status == 200 || !strstr(response_text(), token));
    }
}

InspectTest(server, a_body_is_limited_however_it_is_sent, 0) {
    expect_eq(status_of(send_post(text_of("%*s", KITH_INSPECT_MAX_REQUEST, STATUS_CALL))), 200);
    expect(strstr(response_body(), WORLD_NAME));
    expect_eq(status_of(send_request(
                  text_of("POST /rpc?token=@ HTTP/1.1\r\nTransfer-Encoding: chunked\r\n" HOST END
                          "10001\r\n%65537s\r\n0\r\n\r\n",
                          ""))),
              413);
}

InspectTest(server, clients_that_stall_hold_up_nobody_until_there_are_too_many, 0) {
    int stalled[KITH_INSPECT_MAX_CONNECTIONS];
    for (size_t i = 0; i < COUNT_OF(stalled); i++) {
        CALL("status", "");
        stalled[i] = send_request(
            i % 2 ? "GET /?tok"
                  : "POST /rpc?token=@ HTTP/1.1\r\nContent-Length: 9\r\n" HOST END "{");
    }
    for (int i = 0; i < 10; i++) expect(play_frame());
    const int surplus = send_post(STATUS_CALL);
    for (int i = 0; i < 100; i++) expect(play_frame());
    expect(!has_response(surplus));
    close(stalled[0]);
    expect_eq(status_of(surplus), 200);
}

/* ---- JSON-RPC ---- */

static void expect_reply(const char *body, const char *expected) {
    note("%s", body);
    expect_eq(status_of(send_post(body)), 200);
    json_t *reply = json_loads(response_body(), 0, NULL);
    expect_json(reply, expected);
    json_decref(reply);
}

InspectTest(server, a_malformed_call_gets_the_error_of_the_standard, 0) {
    expect_reply("{'jsonrpc': '2.0', 'id': 'a', 'method': 'status', 'params': []}",
                 "{'jsonrpc': '2.0', 'id': 'a', 'result': {}}");
    expect_reply("{'jsonrpc': ", "{'id': null, 'error': {'code': -32700}}");
    expect_reply("\xFF", "{'error': {'code': -32700}}");
    expect_reply("7", "{'id': null, 'error': {'code': -32600}}");
    expect_reply("[]", "{'error': {'code': -32600}}");
    expect_reply("{'id': 1, 'method': 'status'}", "{'error': {'code': -32600}}");
    expect_reply("{'jsonrpc': '2.0', 'id': 2, 'method': 'fly'}",
                 "{'id': 2, 'error': {'code': -32601}}");
    expect_reply("{'jsonrpc': '2.0', 'id': 2, 'method': 'entity', 'params': [1]}",
                 "{'error': {'code': -32602}}");
    expect_reply("[1, {'jsonrpc': '2.0', 'method': 'pause'}, " STATUS_CALL "]",
                 "[{'error': {'code': -32600}}, {'id': 1, 'result': {'paused': true}}]");
    expect_eq(status_of(send_post("{'jsonrpc': '2.0', 'method': 'resume'}")), 204);
    expect_refused("entity", "'entiy': 'pen'", KITH_ERR_ARGUMENT, "no parameter `entiy`");
    expect_refused("entity", "", KITH_ERR_ARGUMENT, "`entity` is missing");
    expect_refused("types", "'limit': 201", KITH_ERR_ARGUMENT, "0 to 200");
}

InspectTest(server, a_poll_makes_only_so_many_calls, 0) {
#define CREATE "{'jsonrpc': '2.0', 'method': 'create'}"
#define FIVE CREATE "," CREATE "," CREATE "," CREATE "," CREATE
    const int connections[] = {send_post("[" FIVE "," FIVE "]"), send_post("[" FIVE "]")};
    const size_t goal = stats().entities + 15;
    for (int polls = 0; stats().entities < goal; polls++) {
        const size_t before = stats().entities;
        kith_inspector_poll(inspector);
        expect(stats().entities - before <= KITH_INSPECT_MAX_CALLS && polls < 10000);
    }
    expect(status_of(connections[0]) == 204 && status_of(connections[1]) == 204);
    expect_reply("[" FIVE "," FIVE "," FIVE "," FIVE "," FIVE "," FIVE "," FIVE "]",
                 "{'error': {'code': -32600}}");
}

static size_t blocks, most_blocks;

static void *counted_malloc(size_t size) {
    if (++blocks > most_blocks) most_blocks = blocks;
    return malloc(size);
}

static void counted_free(void *block) {
    blocks--;
    free(block);
}

/* Else the poll that ends a batch would have to write out all its replies. */
InspectTest(server, a_batch_holds_one_reply_at_a_time, 0) {
#define TYPES "{'jsonrpc': '2.0', 'id': 1, 'method': 'types'}"
    json_set_alloc_funcs(counted_malloc, counted_free);
    expect_eq(status_of(send_post(TYPES)), 200);
    const size_t for_one = most_blocks;
    expect_eq(status_of(send_post("[" TYPES "," TYPES "," TYPES "]")), 200);
    expect(most_blocks < 2 * for_one);
}
