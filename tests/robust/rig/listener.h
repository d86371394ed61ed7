/* Hears a world's reports. Unlike the fixture's, it takes any number, and can call back. */
#ifndef KITH_TESTS_ROBUST_LISTENER_H
#define KITH_TESTS_ROBUST_LISTENER_H

#include <kith/error.h>

typedef struct Heard {
    size_t count;
    kith_status status; /* of the first */
    char message[1024];
} Heard;

/* A kith_error_fn, which expects each message to be one line. */
void hear(kith_status status, const char *message, void *ctx);

/* The next report is not counted, and calls this. */
void on_next_report(void (*action)(void));

/* What has been reported since this was last asked. */
Heard take_heard(void);

/* One report came, with this status and these words. */
void expect_heard(kith_status status, const char *call, const char *cause);

void expect_silence(void);

#endif
