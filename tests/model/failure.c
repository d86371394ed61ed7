/* support/expect.h for a program without Criterion, whose runs are processes that may fail. */
#include "support/expect.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *variant[3] = {"", "", ""};

void note(const char *format, ...) {
    (void)format;
}

void note_variant(const char *storage, const char *timing, const char *allocator) {
    variant[0] = storage, variant[1] = timing, variant[2] = allocator;
}

void fail_at(const char *place, const char *format, ...) {
    char cause[2048];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyser misses the line above */
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s [%s, %s]\n", place, cause, variant[0], variant[2]);
    _Exit(EXIT_FAILURE);
}

void expect_eq_at(const char *place, const char *source, int64_t actual, int64_t expected) {
    if (actual != expected)
        fail_at(place, "%s is %" PRId64 ", not %" PRId64, source, actual, expected);
}

void expect_text_at(const char *place, const char *source, const char *actual,
                    const char *expected) {
    if (actual && strcmp(actual, expected) == 0) return;
    fail_at(place, "%s is \"%s\", not \"%s\"", source, actual ? actual : "(null)", expected);
}
