#include "support/expect.h"

#include <criterion/criterion.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
