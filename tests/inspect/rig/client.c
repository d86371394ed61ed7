#include "inspect/rig/client.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 20, MOST_POLLS = 20000 };

kith_inspector *inspector;
unsigned port;
char token[65];
bool steps_while_waiting;

static char response[MOST_BYTES];
static json_t *reply;

void open_inspector(kith_inspector_desc desc) {
    inspector = kith_inspector_new(world, &desc);
    expect_no_reports();
    const char *url = kith_inspector_url(inspector);
    static const char start[] = "http://127.0.0.1:";
    expect(strncmp(url, start, strlen(start)) == 0);
    char *rest = NULL;
    port = (unsigned)strtoul(url + strlen(start), &rest, 10);
    expect(strncmp(rest, "/?token=", strlen("/?token=")) == 0);
    snprintf(token, sizeof token, "%s", rest + strlen("/?token="));
}

void close_inspector(void) {
    kith_inspector_free(inspector);
    json_decref(reply);
    reply = NULL;
}

bool play_frame(void) {
    const bool goes_on = kith_inspector_poll(inspector);
    if (goes_on) expect_ok(kith_step(world, 1.0f / 60));
    return goes_on;
}

const char *text_of(const char *format, ...) {
    static char text[MOST_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

/* ---- HTTP ---- */

static void send_text(int connection, const char *text, size_t size) {
    /* The server may refuse a request, and close, before all of it is sent. */
    (void)send(connection, text, size, MSG_NOSIGNAL);
}

int send_request(const char *text) {
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    expect(connection >= 0 && connect(connection, (void *)&address, sizeof address) == 0);
    static char request[MOST_BYTES];
    char *end = request;
    for (; *text; text++) {
        if (*text == '@') end += sprintf(end, "%s", token);
        if (*text == '^') end += sprintf(end, "%u", port);
        if (*text != '@' && *text != '^') *end++ = *text;
    }
    send_text(connection, request, (size_t)(end - request));
    return connection;
}

/* Good until the next. */
static const char *with_quotes(const char *json) {
    static char text[MOST_BYTES];
    snprintf(text, sizeof text, "%s", json);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return text;
}

int send_post(const char *body) {
    static char request[MOST_BYTES + 256];
    snprintf(request, sizeof request,
             "POST /rpc?token=@ HTTP/1.1\r\nHost: 127.0.0.1:^\r\nConnection: "
             "close\r\nContent-Length: %zu\r\n\r\n%s",
             strlen(body), with_quotes(body));
    return send_request(request);
}

bool has_response(int connection) {
    return poll(&(struct pollfd){connection, POLLIN, 0}, 1, 0) > 0;
}

int status_of(int connection) {
    size_t size = 0;
    for (int polls = 0;; polls++) {
        expect(polls < MOST_POLLS);
        if (has_response(connection)) {
            const ssize_t got = recv(connection, response + size, sizeof response - 1 - size, 0);
            if (got <= 0) break;
            size += (size_t)got;
        } else if (polls > 100) {
            poll(NULL, 0, 1);
        }
        if (!size && steps_while_waiting) play_frame();
        if (size || !steps_while_waiting) kith_inspector_poll(inspector);
    }
    close(connection);
    response[size] = '\0';
    return size ? (int)strtol(response + strlen("HTTP/1.1 "), NULL, 10) : 0;
}

const char *response_text(void) {
    return response;
}

const char *response_body(void) {
    const char *gap = strstr(response, "\r\n\r\n");
    return gap ? gap + strlen("\r\n\r\n") : "";
}

/* ---- JSON-RPC ---- */

json_t *reply_to(const char *method, const char *params) {
    static char body[MOST_BYTES];
    snprintf(body, sizeof body, "{'jsonrpc': '2.0', 'id': 1, 'method': '%s', 'params': {%s}}",
             method, params);
    status_of(send_post(body));
    json_decref(reply);
    return reply = json_loads(response_body(), 0, NULL);
}

json_t *result_at(const char *place, const char *method, const char *params) {
    json_t *result = json_object_get(reply_to(method, params), "result");
    if (!result) fail_at(place, "%s failed: %.500s", method, response_body());
    return result;
}

static bool has_all(const json_t *json, json_t *expected) { /* NOLINT(misc-no-recursion) */
    if (!json || json_typeof(json) != json_typeof(expected)) return false;
    const char *key = NULL;
    json_t *value = NULL;
    bool is_alike = json_array_size(json) == json_array_size(expected);
    json_object_foreach(expected, key, value) is_alike &=
        has_all(json_object_get(json, key), value);
    for (size_t i = 0; i < json_array_size(expected); i++)
        is_alike &= has_all(json_array_get(json, i), json_array_get(expected, i));
    return json_is_object(json) || json_is_array(json) ? is_alike : json_equal(json, expected);
}

void expect_json_at(const char *place, const json_t *json, const char *expected) {
    json_t *wanted = json_loads(with_quotes(expected), JSON_DECODE_ANY, NULL);
    if (!wanted || !has_all(json, wanted))
        fail_at(place, "expected %s in %.1500s", expected, response_body());
    json_decref(wanted);
}

void expect_refused_at(const char *place, const char *method, const char *params,
                       kith_status status, const char *words) {
    const json_t *error = json_object_get(reply_to(method, params), "error");
    if (!error || !strstr(json_string_value(json_object_get(error, "message")), words))
        fail_at(place, "expected \"%s\" in %.500s", words, response_body());
    expect_text_at(place, "data", json_string_value(json_object_get(error, "data")),
                   kith_status_name(status));
    expect_eq_at(place, "code", integer_in(error, "code"),
                 status == KITH_ERR_ARGUMENT ? -32602 : (int)status);
}
