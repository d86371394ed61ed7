/* The comparisons of expect.h, for any runner: each has its own fail_at(). */
#include "support/expect.h"

#include <inttypes.h>
#include <string.h>

void expect_eq_at(const char *place, const char *source, int64_t actual, int64_t expected) {
    if (actual == expected) return;
    fail_at(place, "%s is %" PRId64 ", not %" PRId64, source, actual, expected);
}

void expect_text_at(const char *place, const char *source, const char *actual,
                    const char *expected) {
    if (actual && strcmp(actual, expected) == 0) return;
    fail_at(place, "%s is \"%s\", not \"%s\"", source, actual ? actual : "(null)", expected);
}
