#include "inspect/http.h"

#include "base/address.h"
#include "inspect/page.h"

#include <kith/inspect.h>

#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <arpa/inet.h>
#include <netinet/in.h>
#endif

enum { IDLE_SECONDS = 10, MOST_HEADER_BYTES = 32 * 1024 };

typedef struct MHD_Connection connection;

typedef struct kithi_post {
    struct kithi_post *next;
    connection *from;
    unsigned status; /* 0 until it has been answered */
    struct MHD_Response *answer;
    size_t size; /* of all that has arrived, even if that did not fit */
    char body[KITH_INSPECT_MAX_REQUEST];
} post;

/* ---- Responses ---- */

/* The page can load only its own files, no other page can frame it, and no string can become
 * markup in it. Its URL has the token, so that goes to nobody else. */
static const char *const common_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

/* NULL if memory runs out. */
static struct MHD_Response *response_of(const char *type, const char *text) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), kithi_unconst(text), MHD_RESPMEM_MUST_COPY);
    bool is_whole = response && MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; is_whole && i < KITHI_COUNT_OF(common_headers); i++)
        is_whole = MHD_add_response_header(response, common_headers[i][0], common_headers[i][1]);
    if (is_whole) return response;
    MHD_destroy_response(response);
    return NULL;
}

static enum MHD_Result respond(connection *to, unsigned status, const char *type,
                               const char *text) {
    struct MHD_Response *response = response_of(type, text);
    const enum MHD_Result result = MHD_queue_response(to, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(connection *to, unsigned status, const char *reason) {
    return respond(to, status, "text/plain; charset=utf-8", reason);
}

/* ---- Who may ask ---- */

static const char *header_of(connection *from, const char *name) {
    return MHD_lookup_connection_value(from, MHD_HEADER_KIND, name);
}

/* What follows a prefix; NULL if the text is NULL, or begins otherwise. */
static const char *after(const char *text, const char *prefix) {
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Another site can make a browser ask here, even under a name of its own that leads to 127.0.0.1.
 * The browser then names that site in one of these two headers. */
static bool is_local(const kithi_http *http, connection *from) {
    const char *host = header_of(from, "Host");
    const char *origin = header_of(from, "Origin");
    const char *port =
        after(host, "127.0.0.1") ? after(host, "127.0.0.1") : after(host, "localhost");
    char own_port[sizeof ":65535"];
    snprintf(own_port, sizeof own_port, ":%u", (unsigned)http->port);
    if (!port || strcmp(*port ? port : ":80", own_port) != 0) return false;
    const char *origin_host = after(origin, "http://");
    return !origin || (origin_host && strcmp(origin_host, host) == 0);
}

/* Whether text begins with the token, and then `end`. Its time tells nothing about a guess. */
static bool has_token(const kithi_http *http, const char *text, char end) {
    const size_t length = strlen(http->token);
    if (!text || strlen(text) < length) return false;
    unsigned difference = (unsigned char)(text[length] ^ end);
    for (size_t i = 0; i < length; i++) difference |= (unsigned char)(text[i] ^ http->token[i]);
    return difference == 0;
}

static bool shows_token(const kithi_http *http, connection *from) {
    return has_token(http, MHD_lookup_connection_value(from, MHD_GET_ARGUMENT_KIND, "token"), 0) ||
           has_token(http, after(header_of(from, "Authorization"), "Bearer "), 0);
}

/* ---- The page ---- */

/* Its files lie under /TOKEN/, so that their relative links carry the token too. */
static enum MHD_Result serve_index(const kithi_http *http, connection *to) {
    char text[512];
    snprintf(
        text, sizeof text,
        "<!doctype html><html lang=en><meta charset=utf-8><title>kith</title>"
        "<meta name=viewport content='width=device-width'><link rel=icon href=data:,>"
        "<link rel=stylesheet href=/%s/style.css><script type=module src=/%s/main.js></script>",
        http->token, http->token);
    return respond(to, MHD_HTTP_OK, "text/html; charset=utf-8", text);
}

static enum MHD_Result serve_file(connection *to, const char *name) {
    const char *type =
        strstr(name, ".css") ? "text/css; charset=utf-8" : "text/javascript; charset=utf-8";
    for (const kithi_page_file *file = kithi_page_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) return respond(to, MHD_HTTP_OK, type, file->text);
    }
    return refuse(to, MHD_HTTP_NOT_FOUND, "there is no such file\n");
}

/* ---- Requests ---- */

static enum MHD_Result refuse_as_too_large(connection *to) {
    return refuse(to, 413, "the request is larger than KITH_INSPECT_MAX_REQUEST\n");
}

/* Once the headers have arrived. Nothing is allocated for a stranger. */
static enum MHD_Result begin(const kithi_http *http, connection *from, const char *path,
                             const char *method, void **state) {
    if (!is_local(http, from))
        return refuse(from, MHD_HTTP_FORBIDDEN, "the Host or the Origin is not the inspector's\n");
    const bool is_file = *path && has_token(http, path + 1, '/');
    if (!is_file && !shows_token(http, from))
        return refuse(from, MHD_HTTP_FORBIDDEN,
                      "the token is missing or wrong; open the URL of kith_inspector_url()\n");

    const bool is_rpc = strcmp(path, "/rpc") == 0;
    if (strcmp(method, is_rpc ? "POST" : "GET") != 0)
        return refuse(from, MHD_HTTP_METHOD_NOT_ALLOWED, "POST to /rpc, and GET all else\n");
    if (strcmp(path, "/") == 0) return serve_index(http, from);
    if (!is_rpc) return serve_file(from, is_file ? path + strlen(http->token) + 2 : "");

    const char *length = header_of(from, "Content-Length");
    if (length && strtoull(length, NULL, 10) > KITH_INSPECT_MAX_REQUEST)
        return refuse_as_too_large(from);
    post *posted = *state = malloc(sizeof *posted);
    if (!posted) return MHD_NO;
    memset(posted, 0, offsetof(post, body));
    posted->from = from;
    return MHD_YES;
}

static void take_piece(post *posted, const char *piece, size_t size) {
    if (posted->size > sizeof posted->body) return;
    if (size <= sizeof posted->body - posted->size)
        memcpy(posted->body + posted->size, piece, size);
    posted->size += size;
}

static void line_up(kithi_http *http, post *posted) {
    post **end = &http->waiting;
    while (*end) end = &(*end)->next;
    *end = posted;
    MHD_suspend_connection(posted->from);
}

/* libmicrohttpd calls it with the headers, with each piece of the body, at the body's end, and once
 * more when the connection is resumed. */
static enum MHD_Result on_request(void *http, connection *from, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *size, void **state) {
    (void)version;
    post *posted = *state;
    if (!posted) return begin(http, from, path, method, state);
    if (*size) {
        take_piece(posted, piece, *size);
        *size = 0;
        return MHD_YES;
    }
    if (posted->size > sizeof posted->body) return refuse_as_too_large(from);
    if (posted->status) return MHD_queue_response(from, posted->status, posted->answer);
    line_up(http, posted);
    return MHD_YES;
}

static void on_request_end(void *http, connection *from, void **state,
                           enum MHD_RequestTerminationCode reason) {
    (void)http, (void)from, (void)reason;
    post *posted = *state;
    if (posted) MHD_destroy_response(posted->answer);
    free(posted);
}

/* ---- The server ---- */

bool kithi_http_start(kithi_http *http) {
    struct sockaddr_in address = {.sin_family = AF_INET};
    address.sin_port = htons(http->port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    // clang-format off
    http->daemon = MHD_start_daemon(
        MHD_USE_AUTO | MHD_ALLOW_SUSPEND_RESUME, http->port, NULL, NULL, on_request, http,
        MHD_OPTION_SOCK_ADDR, &address,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)KITH_INSPECT_MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MOST_HEADER_BYTES,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
        MHD_OPTION_END);
    // clang-format on
    if (!http->daemon) return false;
    http->port = MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    return true;
}

void kithi_http_stop(kithi_http *http) {
    /* libmicrohttpd aborts if it is stopped with a connection suspended. */
    while (http->waiting) kithi_http_answer(http, MHD_HTTP_SERVICE_UNAVAILABLE, "");
    if (http->daemon) MHD_stop_daemon(http->daemon);
}

/* A turn takes each connection one step on, and a response takes up to three. */
void kithi_http_run(kithi_http *http) {
    enum { MOST_TURNS = 3 };
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        MHD_run(http->daemon);
        MHD_UNSIGNED_LONG_LONG milliseconds_to_wait = 0;
        if (!MHD_get_timeout(http->daemon, &milliseconds_to_wait) || milliseconds_to_wait) return;
    }
}

const char *kithi_http_body(const kithi_http *http, size_t *size) {
    *size = http->waiting->size;
    return http->waiting->body;
}

void kithi_http_answer(kithi_http *http, unsigned status, const char *json) {
    post *posted = http->waiting;
    http->waiting = posted->next;
    posted->status = status;
    posted->answer = response_of("application/json", json);
    MHD_resume_connection(posted->from);
}
