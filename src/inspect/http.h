/* The HTTP server. It turns strangers away, serves the page, and lines up the bodies that are
 * posted to /rpc. It knows nothing of a world, has no thread, and never waits. */
#ifndef KITHI_INSPECT_HTTP_H
#define KITHI_INSPECT_HTTP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KITHI_SHORTEST_TOKEN = 16, KITHI_LONGEST_TOKEN = 64 };

typedef struct kithi_http {
    struct MHD_Daemon *daemon;
    uint16_t port;
    char token[KITHI_LONGEST_TOKEN + 1];
    struct kithi_post *waiting; /* a list, oldest first; their connections are suspended */
} kithi_http;

/* Listens on 127.0.0.1, and sets `port` if that was 0. False, with errno, on failure. */
bool kithi_http_start(kithi_http *http);

void kithi_http_stop(kithi_http *http);

/* Reads and writes what the sockets are ready for. */
void kithi_http_run(kithi_http *http);

/* The body of the oldest post, of which there is one. */
const char *kithi_http_body(const kithi_http *http, size_t *size);

/* Ends that post with this status and a copy of `json`. */
void kithi_http_answer(kithi_http *http, unsigned status, const char *json);

#endif
