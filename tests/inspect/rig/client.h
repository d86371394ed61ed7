/* An inspector of the zoo, and a client of it. The client polls while it waits, so a test has one
 * thread. The fixture fails a test whose world hears of any of the client's mistakes. */
#ifndef KITH_TESTS_INSPECT_CLIENT_H
#define KITH_TESTS_INSPECT_CLIENT_H

#include "inspect/rig/zoo.h"
#include "support/support.h"

#include <jansson.h>
#include <kith/inspect.h>

/* A WorldTest with the zoo, and an inspector whose descriptor has the last arguments. */
#define InspectTest(suite, name, ...) \
    static void suite##_##name##_body(void); \
    WorldTest(suite, name, ONCE) { \
        make_zoo(world); \
        open_inspector((kith_inspector_desc){__VA_ARGS__}); \
        suite##_##name##_body(); \
        close_inspector(); \
    } \
    static void suite##_##name##_body(void)

extern kith_inspector *inspector;
extern unsigned port;
extern char token[65];
extern bool steps_while_waiting; /* else the world stands still, whatever a poll says */

void open_inspector(kith_inspector_desc desc);
void close_inspector(void);

/* Polls, and steps if the poll says so. Returns what it said. */
bool play_frame(void);

/* ---- HTTP ---- */

/* Connects to the inspector, and sends this text; in it, `@` stands for the token and `^` for the
 * port. */
int send_request(const char *text);

/* Sends a post to /rpc, where `'` stands for `"`. */
int send_post(const char *body);

bool has_response(int connection);

/* Waits for the response, closes the connection, and gives the status. */
int status_of(int connection);

/* Of the latest response: all of it, and its body. */
const char *response_text(void);
const char *response_body(void);

/* ---- JSON-RPC. In its JSON, `'` stands for `"` too. ---- */

/* Makes a call, and gives its reply, which is good until the next. NULL if there is none. */
json_t *reply_to(const char *method, const char *params);

/* The same, of a call that must succeed. */
#define CALL(method, params) result_at(HERE, method, params)

/* The JSON has all that `expected` does. Objects may have more keys; arrays are as long. */
#define expect_json(json, expected) expect_json_at(HERE, json, expected)
#define expect_result(method, params, expected) expect_json(CALL(method, params), expected)

/* The call fails with this status, and these words in its message. */
#define expect_refused(method, params, status, words) \
    expect_refused_at(HERE, method, params, status, words)

json_t *result_at(const char *place, const char *method, const char *params);
void expect_json_at(const char *place, const json_t *json, const char *expected);
void expect_refused_at(const char *place, const char *method, const char *params,
                       kith_status status, const char *words);

/* As printf; good until the next. */
__attribute__((format(printf, 1, 2))) const char *text_of(const char *format, ...);

static inline json_int_t integer_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline size_t length_in(const json_t *object, const char *key) {
    return json_array_size(json_object_get(object, key));
}

#endif
