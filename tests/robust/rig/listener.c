#include "robust/rig/listener.h"

#include "support/expect.h"

#include <stdio.h>
#include <string.h>

static Heard heard;
static void (*next_action)(void);

void hear(kith_status status, const char *message, void *ctx) {
    (void)ctx;
    if (strlen(message) >= sizeof heard.message || strpbrk(message, "\n\r\x1B"))
        fail_at(HERE, "not one line: %s", message);
    void (*action)(void) = next_action;
    next_action = NULL;
    if (action) {
        action();
    } else if (heard.count++ == 0) {
        heard.status = status;
        snprintf(heard.message, sizeof heard.message, "%s", message);
    }
}

void on_next_report(void (*action)(void)) {
    next_action = action;
}

Heard take_heard(void) {
    const Heard taken = heard;
    heard = (Heard){0};
    return taken;
}

void expect_heard(kith_status status, const char *call, const char *cause) {
    const Heard taken = take_heard();
    if (taken.count == 1 && taken.status == status && strstr(taken.message, call) &&
        strstr(taken.message, cause))
        return;
    fail_at(HERE, "expected %s of %s with \"%s\"; heard %zu: %s, %s", kith_status_name(status),
            call, cause, taken.count, kith_status_name(taken.status), taken.message);
}

void expect_silence(void) {
    if (heard.count > 0) fail_at(HERE, "unexpected report: %s", heard.message);
}
