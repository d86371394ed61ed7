/* support/expect.h for a program without Criterion, whose runs are processes that may fail. */
#include "support/expect.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
