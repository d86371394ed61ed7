#include "support/expect.h"

#include <criterion/criterion.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char noted_variant[128];
static char noted[128];

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(noted, sizeof noted, format, arguments);
    va_end(arguments);
}

void note_variant(const char *storage, const char *timing, const char *allocator) {
    (void)snprintf(noted_variant, sizeof noted_variant, "[%s, %s, %s]", storage, timing, allocator);
    noted[0] = '\0';
}

void fail_at(const char *place, const char *format, ...) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    cr_assert_fail("%s: %s %s %s", place, cause, noted_variant, noted);
    abort();
}

void expect_eq_at(const char *place, const char *source, int64_t actual, int64_t expected) {
    if (actual == expected) return;
    fail_at(place, "%s is %" PRId64 ", not %" PRId64, source, actual, expected);
}

void expect_text_at(const char *place, const char *source, const char *actual,
                    const char *expected) {
    if (actual && strcmp(actual, expected) == 0) return;
    fail_at(place, "%s is \"%s\", not \"%s\"", source, actual ? actual : "(null)", expected);
}
